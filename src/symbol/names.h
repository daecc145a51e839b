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
/* A new string: the Go package, Java package, Rust crate or C++ namespace. Empty if the name has none. */
char *name_package(const char *name);

#endif
