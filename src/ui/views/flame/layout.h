/* Where the blocks of a flame graph go. Only branches that get at least one cell are expanded. */
#ifndef UI_VIEWS_FLAME_LAYOUT_H
#define UI_VIEWS_FLAME_LAYOUT_H

#include "analysis/calltree.h"

/* A branch; or, as a group, its children from the one at `skipped` on. */
struct spot {
    uint32_t branch;
    uint32_t skipped;
    bool is_group;
};

struct flame_block {
    struct spot spot;
    int x, width;
    double exact_x, exact_width;
    uint32_t parent; /* a block; NONE at the top */
};

struct flame_layout {
    struct calltree *tree;
    struct spot zoom;
    double weights[SIDE_COUNT]; /* what each side's value counts for in a width */
    int width;
    ARRAY(struct flame_block) blocks; /* level by level, left to right; they move as levels are added */
    index_list level_ends;
};

/* The zoom fills `filled` of the `width` columns, and its callers lie above it. */
void flame_layout_start(struct flame_layout *layout, struct calltree *tree, struct spot zoom,
                        const double weights[SIDE_COUNT], int width, double filled);
void flame_layout_free(struct flame_layout *layout);

struct block_range {
    uint32_t first, end;
};

/* The blocks of a level, which are laid out on demand. Empty past the last level. */
struct block_range flame_layout_level(struct flame_layout *layout, uint32_t level);
/* The block, or NONE if the spot is too narrow or outside the zoom. */
uint32_t flame_layout_find(struct flame_layout *layout, struct spot spot);

uint32_t spot_level(const struct calltree *tree, struct spot spot);
struct amount spot_amount(const struct calltree *tree, struct spot spot);
double flame_weigh(const double weights[SIDE_COUNT], struct pair value);

static inline bool spot_equal(struct spot left, struct spot right)
{
    return left.branch == right.branch && left.is_group == right.is_group;
}

#endif
