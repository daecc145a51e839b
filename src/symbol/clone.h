/* C compilers name the copies that they make of a function f.isra.0 and so on. */
#ifndef SYMBOL_CLONE_H
#define SYMBOL_CLONE_H

#include <stdbool.h>

/* Where the run of suffixes such as .isra.0.cold begins, or the end of the name. */
const char *clone_find_suffix(const char *name);
/* Whether the first dot begins a common suffix, and so does not end a package. */
bool clone_follows_first_dot(const char *name);

#endif
