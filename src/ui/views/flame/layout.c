#include "ui/views/flame/layout.h"

#include <math.h>

double flame_weigh(const double weights[SIDE_COUNT], struct pair value)
{
    return fabs((double)value.of[SIDE_NEW]) * weights[SIDE_NEW] +
           fabs((double)value.of[SIDE_BASE]) * weights[SIDE_BASE];
}

uint32_t spot_level(const struct calltree *tree, struct spot spot)
{
    return calltree_at(tree, spot.branch)->depth + spot.is_group;
}

struct amount spot_amount(const struct calltree *tree, struct spot spot)
{
    const struct branch *branch = calltree_at(tree, spot.branch);
    struct amount sum = {0};

    if (!spot.is_group)
        return branch->cum;
    for (uint32_t i = spot.skipped; i < branch->child_count; i++)
        amount_add(&sum, calltree_at(tree, branch->first_child + i)->cum);
    return sum;
}

void flame_layout_start(struct flame_layout *layout, struct calltree *tree, struct spot zoom,
                        const double weights[SIDE_COUNT], int width, double filled)
{
    uint32_t depth = calltree_at(tree, zoom.branch)->depth;

    layout->tree = tree;
    layout->zoom = zoom;
    layout->width = width;
    memcpy(layout->weights, weights, sizeof layout->weights);
    layout->blocks.count = layout->level_ends.count = 0;
    for (uint32_t level = 0; level <= depth; level++) {
        array_push(
            &layout->blocks,
            (struct flame_block){.width = (int)lround(filled), .exact_width = filled, .parent = level - 1});
        array_push(&layout->level_ends, level + 1);
    }
    for (uint32_t index = zoom.branch; index != NONE; index = calltree_at(tree, index)->parent)
        layout->blocks.items[calltree_at(tree, index)->depth].spot.branch = index;
}

void flame_layout_free(struct flame_layout *layout)
{
    array_free(&layout->blocks);
    array_free(&layout->level_ends);
}

static void add_children(struct flame_layout *layout, uint32_t parent_index)
{
    const struct flame_block parent = layout->blocks.items[parent_index];
    const struct branch *branch = calltree_expand(layout->tree, parent.spot.branch);
    bool in_zoomed_group = layout->zoom.is_group && layout->zoom.branch == parent.spot.branch;
    uint32_t first = in_zoomed_group ? layout->zoom.skipped : 0, first_narrow = NONE;
    double children = 0, x = parent.exact_x, narrow = 0;
    int end = parent.x + parent.width;

    /* With negative values among them, the children can outweigh their parent. */
    for (uint32_t i = first; i < branch->child_count; i++)
        children +=
            flame_weigh(layout->weights, calltree_at(layout->tree, branch->first_child + i)->cum.value);

    double whole =
        in_zoomed_group ? children : fmax(children, flame_weigh(layout->weights, branch->cum.value));

    for (uint32_t i = first; i < branch->child_count && whole > 0; i++) {
        double width =
            parent.exact_width *
            flame_weigh(layout->weights, calltree_at(layout->tree, branch->first_child + i)->cum.value) /
            whole;

        /* Zooming into a group must show something, however many it holds. */
        if (in_zoomed_group && width > 0 && width < 1 && x + 2 <= end)
            width = 1;

        int left = (int)lround(x), right = MIN((int)lround(x + width), end);

        if (width >= 1 && right > left) {
            array_push(&layout->blocks,
                       (struct flame_block){
                           {.branch = branch->first_child + i}, left, right - left, x, width, parent_index});
            x += width;
        } else if (width > 0) {
            first_narrow = MIN(first_narrow, i);
            narrow += width;
        }
    }

    int left = (int)lround(x), width = MIN(MAX((int)lround(narrow), 1), end - left);

    if (first_narrow != NONE && width > 0)
        array_push(&layout->blocks,
                   (struct flame_block){
                       {parent.spot.branch, first_narrow, true}, left, width, x, narrow, parent_index});
}

static struct block_range range_of(const struct flame_layout *layout, size_t level)
{
    return (struct block_range){level ? layout->level_ends.items[level - 1] : 0,
                                layout->level_ends.items[level]};
}

struct block_range flame_layout_level(struct flame_layout *layout, uint32_t level)
{
    while (level >= layout->level_ends.count) {
        struct block_range above = range_of(layout, layout->level_ends.count - 1);

        if (above.first == above.end)
            return above;
        for (uint32_t block = above.first; block < above.end; block++)
            if (!layout->blocks.items[block].spot.is_group)
                add_children(layout, block);
        array_push(&layout->level_ends, (uint32_t)layout->blocks.count);
    }
    return range_of(layout, level);
}

uint32_t flame_layout_find(struct flame_layout *layout, struct spot spot)
{
    struct block_range range = flame_layout_level(layout, spot_level(layout->tree, spot));

    for (uint32_t block = range.first; block < range.end; block++)
        if (spot_equal(layout->blocks.items[block].spot, spot))
            return block;
    return NONE;
}
