/* Where a profile lacks names, and what would give them. */
#ifndef SYMBOL_NATIVE_MISSING_H
#define SYMBOL_NATIVE_MISSING_H

#include "profile/profile.h"

/* What kept a mapping's binary from giving names. */
struct obstacle {
    char *text;    /* or NULL */
    bool is_major; /* worth telling however few samples lack names for it */
};

/* Also if a stand-in takes its place: an address, alone or after a binary, [unknown], or a binary in
 * brackets. */
bool missing_name(const struct profile *profile, const struct location *location);
/*
 * Adds to `wanted` a sentence for each binary, or other cause, that leaves a good part of the samples without
 * names, the binary with the largest part first. `obstacles` has one for each mapping.
 */
void missing_explain(const struct profile *profile, const struct obstacle *obstacles,
                     struct interner *wanted);

#endif
