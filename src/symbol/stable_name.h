/* The parts of a function's name that change from one build to the next, though the function does not. */
#ifndef SYMBOL_STABLE_NAME_H
#define SYMBOL_STABLE_NAME_H

#include "base/text.h"

/* A new string, without generic shapes, hashes, lambda addresses or compiler suffixes. The file may be empty.
 */
char *name_stable(const char *name, const char *file);

struct closure_name {
    char *family;     /* the name with # for each closure's number; the caller's to free */
    size_t parent;    /* the length of the name of the function that it is written in */
    size_t enclosing; /* that of the closure that it is written in, or 0 */
};

/* Takes a stable name, and returns whether it is a closure's. */
bool name_parse_closure(const char *name, struct closure_name *closure);

#endif
