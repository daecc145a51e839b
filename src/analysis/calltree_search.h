/* Finds branches in a call tree, and expands no more of it than that takes. */
#ifndef ANALYSIS_CALLTREE_SEARCH_H
#define ANALYSIS_CALLTREE_SEARCH_H

#include "analysis/calltree.h"

/* The heaviest branch of that node; NONE if there is none. */
uint32_t calltree_find_node(struct calltree *tree, uint32_t node);
/* Follows the heaviest children, for as long as they outweigh their parent's own cost. */
uint32_t calltree_hottest(struct calltree *tree, uint32_t from);

/* Where the heaviest root first forks in earnest: the frames above are the same in nearly all its samples. */
uint32_t calltree_end_of_trunk(struct calltree *tree);

/* The keys from the root down to a branch. */
typedef ARRAY(uint64_t) tree_address;

void calltree_address(const struct calltree *tree, uint32_t index, tree_address *address);
/* The deepest branch along the address that this tree has. */
uint32_t calltree_resolve(struct calltree *tree, const tree_address *address);

/*
 * The next branch after `from`, in the order of a fully unfolded tree, whose node is marked. It goes round
 * at the end, and gives NONE if there is none. Only branches that lead to a marked node are expanded.
 */
uint32_t calltree_next_marked(struct calltree *tree, uint32_t from, const bool *marked, bool backwards);

#endif
