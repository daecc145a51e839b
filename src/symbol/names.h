/* The parts of a function's name, in the languages that profilers report. */
#ifndef SYMBOL_NAMES_H
#define SYMBOL_NAMES_H

#include "base/text.h"

/* Each level also takes out what those before it do. */
enum shortening {
    SHORTEN_NOTHING,
    SHORTEN_PATH,
    SHORTEN_TYPES,
    SHORTEN_PARAMETERS,
    SHORTEN_SCOPES,
    SHORTEN_LEVELS
};

/* A new string. */
char *name_shorten(const char *name, enum shortening level);
/* A new string: the name as code spells it, without an import path, Java package, outer namespaces or
 * folders. */
char *name_unqualified(const char *name);
/* A new string: the Go package, Java package, Rust crate, or C++ or .NET namespace. May be empty. */
char *name_package(const char *name);

struct name_part {
    size_t start, length;
};

/* Where the package is in the name; of length 0 without one. The file, if known, settles the language. */
struct name_part name_find_package(const char *name, const char *file);

/* The last parts of a name: "store", "." and "Put" of mvcc.(*store).Put. All but `joint` are new strings. */
struct method {
    char *receiver; /* "" if there is only a package */
    const char *joint;
    char *name; /* with any closures in it, but without the place that follows in Python */
};

struct method name_split_method(const char *name);
void method_free(struct method *method);

/* Such as /books/:id, whose last part says least, so that it is not shortened as a function is. */
bool name_is_route(const char *name);

#endif
