/*
 * A call tree that grows only where it is looked at. A branch is a slice of a permutation of the rows, with a
 * position in each; expanding it partitions that slice by the next frame.
 */
#ifndef QUERY_CALLTREE_H
#define QUERY_CALLTREE_H

#include "query/paths.h"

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
