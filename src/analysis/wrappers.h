/* Finds the rows of a comparison that only hand one change on to each other, as wrappers do. */
#ifndef ANALYSIS_WRAPPERS_H
#define ANALYSIS_WRAPPERS_H

#include "compare/comparison.h"

/*
 * A new array that gives each node the one that stands for its chain, which may be itself. That is one of
 * the `causes`, else the innermost own function, else the outermost. `ranked` has the rows that matter first.
 * The array is made even if this fails.
 */
bool wrappers_fold(const struct result *result, const index_list *ranked, const index_list *causes,
                   const struct progress *progress, uint32_t **heads, struct error *err);

#endif
