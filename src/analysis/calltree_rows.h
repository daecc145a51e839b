/* Which branches of a call tree are on show, as the rows of an outline. */
#ifndef ANALYSIS_CALLTREE_ROWS_H
#define ANALYSIS_CALLTREE_ROWS_H

#include "analysis/calltree.h"

/* How many of its children each branch shows, by keys that outlive any result. All zeros has none open. */
struct unfolding {
    struct interner keys;
    index_list shown;
};

struct tree_row {
    uint32_t branch;
    bool is_rest; /* the row stands for this branch and its later siblings */
};

typedef ARRAY(struct tree_row) tree_rows;

/* 0 for a branch that is folded. */
uint32_t unfolding_shown(const struct unfolding *unfolding, struct calltree *tree, uint32_t index);
void unfolding_set(struct unfolding *unfolding, const struct calltree *tree, uint32_t index, uint32_t shown);
/* Shows the children, but for the tiny ones. */
void unfolding_open(struct unfolding *unfolding, struct calltree *tree, uint32_t index);
/* Unfolds what it takes for the branch to have a row. */
void unfolding_reveal(struct unfolding *unfolding, struct calltree *tree, uint32_t index);
/*
 * Starts afresh, and shows the heaviest branches that fit in so many rows. Of a long trunk, which all samples
 * share, only the end counts; it returns how many rows come before that.
 */
size_t unfolding_fill(struct unfolding *unfolding, struct calltree *tree, size_t height);
void unfolding_list(const struct unfolding *unfolding, struct calltree *tree, tree_rows *rows);
void unfolding_free(struct unfolding *unfolding);

/* The sum of a row's branches. */
struct amount tree_row_amount(const struct calltree *tree, struct tree_row row, bool cum);
uint32_t tree_row_branch_count(const struct calltree *tree, struct tree_row row);

#endif
