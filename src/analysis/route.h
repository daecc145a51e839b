/* Names a branch of a call tree by the rank of each step to it: 1x3.2 is the heaviest child three times,
 * then the second. It holds for the same query of the same profile. */
#ifndef ANALYSIS_ROUTE_H
#define ANALYSIS_ROUTE_H

#include "analysis/calltree.h"

/* A new string; empty for the root. */
char *route_spell(const struct calltree *tree, uint32_t branch);
/* NONE if it leads nowhere, or is NULL. */
uint32_t route_follow(struct calltree *tree, const char *route);

#endif
