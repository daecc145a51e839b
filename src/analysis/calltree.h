/*
 * A call tree that grows only where it is looked at. Rows that have the same frames for the next few levels
 * are a bundle. A branch is a slice of a list of bundles, and expanding it partitions that slice by the next
 * frame.
 */
#ifndef ANALYSIS_CALLTREE_H
#define ANALYSIS_CALLTREE_H

#include "analysis/paths.h"

/* The root stands for all samples, and has no node. */
#define TREE_ROOT 0

/* Each visit to a row misses the processor's cache, so one visit reads its frames for this many levels. */
#define TREE_WINDOW 11

struct bundle_key {
    uint32_t nodes[TREE_WINDOW + 1]; /* NONE past the end; the last only tells whether the rows go on */
};

struct row_bundle {
    struct bundle_key key;
    uint32_t first, count; /* its slice of the rows */
    uint32_t parts;        /* where the bundles that it was split into are listed, or NONE */
    struct amount amount;
};

typedef ARRAY(struct row_bundle) bundle_list;

struct branch {
    uint32_t node, parent, depth;
    uint32_t first, count;             /* its slice of `listed` */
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
    bundle_list bundles;
    index_list listed;             /* of bundles */
    struct paths collapsed;        /* only where frames merge, which cannot be done one at a time */
    uint32_t *path_of_row;         /* likewise */
    ARRAY(struct branch) branches; /* they move when one is expanded */
    uint32_t *slots;               /* scratch, for each node */
    index_list moved;              /* scratch */
};

/* Leaves nothing to free if it fails. */
bool calltree_init(struct calltree *tree, const struct result *result, bool inverted,
                   const struct progress *progress, struct error *err);
void calltree_free(struct calltree *tree);

/* Returns the branch, with its children in place. Valid until the next expansion. */
const struct branch *calltree_expand(struct calltree *tree, uint32_t index);
enum verdict calltree_judge(struct calltree *tree, uint32_t index);

/* One that passes through the branch. */
const struct row *calltree_some_row(const struct calltree *tree, const struct branch *branch);

/* Where the rows of a branch's bundle are in `order`. */
static inline const struct row_bundle *calltree_bundle(const struct calltree *tree,
                                                       const struct branch *branch, uint32_t index)
{
    return &tree->bundles.items[tree->listed.items[branch->first + index]];
}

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
