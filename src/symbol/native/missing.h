/* Where a profile lacks names, and what would give them. */
#ifndef SYMBOL_NATIVE_MISSING_H
#define SYMBOL_NATIVE_MISSING_H

#include "profile/profile.h"

/* Also if a stand-in takes its place: an address, [unknown], or the binary's name in brackets. */
bool missing_name(const struct profile *profile, const struct location *location);
/*
 * Adds to `wanted` a sentence for each binary, or other cause, that leaves a good part of the samples without
 * names. `obstacles` has, for each mapping, what kept its binary from giving them, or NULL.
 */
void missing_explain(const struct profile *profile, char *const *obstacles, struct interner *wanted);

#endif
