/* The functions that a misspelt name may stand for. */
#ifndef QUERY_NEAREST_H
#define QUERY_NEAREST_H

#include "profile/profile.h"

/* A new string, such as "; did you mean main.parse or main.pause?". Empty if nothing is near. */
char *nearest_suggest(const struct profile *profile, const char *pattern);

#endif
