/* The one name that all instantiations of a generic function share. */
#ifndef SYMBOL_GENERIC_H
#define SYMBOL_GENERIC_H

#include "base/text.h"

/* A new string, with ... for type arguments and without Rust's hash. NULL if the name has neither. */
char *generic_name(const char *name);

#endif
