/* From the linker's names for C++ and Rust functions to the programmer's. */
#ifndef SYMBOL_DEMANGLE_H
#define SYMBOL_DEMANGLE_H

#include "base/text.h"

enum demangling {
    DEMANGLE_SIMPLE,    /* without parameters and template arguments */
    DEMANGLE_TEMPLATES, /* without parameters */
    DEMANGLE_FULL,
    DEMANGLE_NONE,
};

/* Judges by the first letters alone. */
bool demangle_is_mangled(const char *name);
/*
 * A new string, or NULL if the name stays as it is. A name that a profiler has already demangled is
 * simplified if it is known to be C++. The source file, which may be "", helps to tell other languages apart.
 */
char *demangle(const char *name, const char *file, enum demangling level);

#endif
