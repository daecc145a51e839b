/* The filter for a node at package granularity. */
#ifndef QUERY_PACKAGE_PATTERN_H
#define QUERY_PACKAGE_PATTERN_H

#include "profile/profile.h"

/* A new string, which matches the package's frames in this profile and no others. NULL if it has none. */
char *package_pattern(const struct profile *profile, const char *package);

#endif
