/* The package that a frame counts towards, with a stand-in where its name holds none. */
#ifndef SYMBOL_PACKAGE_H
#define SYMBOL_PACKAGE_H

struct package {
    char *name; /* the caller's to free; never empty */
    enum { PACKAGE_BY_NAME, PACKAGE_BY_FOLDER, PACKAGE_BY_FILE, PACKAGE_BY_BINARY, PACKAGE_UNKNOWN } basis;
};

/* Any of these may be empty. */
struct package package_of(const char *name, const char *file, const char *binary);

#endif
