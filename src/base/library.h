/* Optional libraries are loaded when first needed: linking them would slow every start. */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#include "base/error.h"

struct library_symbol {
    const char *name;
    void *slot; /* the address of a function pointer */
};

/*
 * A module lists the functions that it needs in a macro, and has them as the members of a struct:
 *
 *     #define CURL_FUNCTIONS(X) X(curl_easy_init) X(curl_easy_cleanup)
 *     static struct { CURL_FUNCTIONS(LIBRARY_MEMBER) } lib;
 *     static const struct library_symbol symbols[] = {CURL_FUNCTIONS(LIBRARY_SYMBOL)};
 */
#define LIBRARY_MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses): a declaration */
#define LIBRARY_SYMBOL(name) {#name, &lib.name},
/* Initializes the struct in a build that links the library after all. */
#define LIBRARY_LINKED(name) name,

/* configure defines FILE_OF_CURL, PACKAGE_OF_CURL, HEADERS_OF_CURL and their like, as this system names them.
 */
struct library {
    const char *file;    /* such as libcurl.so.4 */
    const char *package; /* to name when it is missing */
    const struct library_symbol *symbols;
    size_t symbol_count;
    void *handle;
};

/* Any thread may call it, any number of times. */
bool library_load(struct library *library, struct error *err);
/* Fails with the message of a build that was configured without the library. */
bool library_absent(const char *feature, const char *package, struct error *err);

#endif
