/*
 * A call tree that grows only where it is looked at. A branch is a slice of a permutation of the rows, with a
 * position in each; expanding it partitions that slice by the next frame.
 */
#ifndef ANALYSIS_CALLTREE_H
#define ANALYSIS_CALLTREE_H

#include "analysis/paths.h"

/* The root stands for all samples, and has no node. */
#define TREE_ROOT 0

struct branch {
    uint32_t node, parent, depth;
    uint32_t first, count;             /* its slice */
    uint32_t first_child, child_count; /* adjacent, heaviest first; first_child is NONE until expanded */
    bool has_children;
    bool is_judged;
    uint8_t verdict; /* see calltree_judge */
    struct amount cum, flat;
    uint64_t key; /* see paths_extend_key */
};

struct calltree {
    const struct result *result; /* must outlive the tree, unless it is only freed */
    bool inverted;
    const struct progress *progress; /* for the searches too, which find nothing when cancelled */
    uint32_t *order;                 /* of the rows */
    struct frame_cursor *cursors;    /* for each row */
    uint32_t *window;                /* for each of the next few levels, each row's node there, or NONE */
    struct paths collapsed;          /* only where frames merge, which cannot be done one at a time */
    uint32_t *path_of_row;           /* likewise */
    ARRAY(struct branch) branches;   /* they move when one is expanded */
    uint32_t *slots;                 /* scratch, for each node */
    index_list moved;                /* scratch */
};

/* Leaves nothing to free if it fails. */
bool calltree_init(struct calltree *tree, const struct result *result, bool inverted,
                   const struct progress *progress, struct error *err);
void calltree_free(struct calltree *tree);

/* Returns the branch, with its children in place. Valid until the next expansion. */
const struct branch *calltree_expand(struct calltree *tree, uint32_t index);
enum verdict calltree_judge(struct calltree *tree, uint32_t index);

static inline const struct branch *calltree_at(const struct calltree *tree, uint32_t index)
{
    return &tree->branches.items[index];
}

static inline bool calltree_is_last_child(const struct calltree *tree, uint32_t index)
{
    const struct branch *parent = calltree_at(tree, calltree_at(tree, index)->parent);

    return index + 1 == parent->first_child + parent->child_count;
}

#endif
