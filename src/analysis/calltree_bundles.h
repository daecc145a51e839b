/* The one step of a call tree that visits rows. */
#ifndef ANALYSIS_CALLTREE_BUNDLES_H
#define ANALYSIS_CALLTREE_BUNDLES_H

#include "analysis/calltree.h"

/*
 * Reads on in a slice of the tree's rows, and sorts it into new bundles. Those that have a frame are appended
 * to the list, in the order of their first rows.
 */
void calltree_bundle_rows(struct calltree *tree, uint32_t first, uint32_t count);

#endif
