#include "analysis/calltree.h"

#include "base/thread.h"

/* Each visit to a row misses the processor's cache, so one visit reads its frames for this many levels. */
#define WINDOW 7
#define LOOK_AHEAD 12

/* As result_next_frames. */
static size_t next_frames(const struct calltree *tree, uint32_t row, frame *out, size_t wanted)
{
    struct frame_cursor *cursor = &tree->cursors[row];

    if (!tree->path_of_row)
        return result_next_frames(tree->result, &tree->result->rows.items[row], cursor, tree->inverted, out,
                                  wanted);

    uint32_t path = tree->path_of_row[row], depth = path == NONE ? 0 : paths_depth(&tree->collapsed, path);
    size_t count = 0;

    for (; count < wanted && cursor->frame < depth; cursor->frame++)
        out[count++] = 2 * paths_nodes(&tree->collapsed,
                                       path)[tree->inverted ? depth - 1 - cursor->frame : cursor->frame];
    return count;
}

/* Levels run from 0 to WINDOW. The last tells who has children, and is the next window's first. */
static uint32_t *window_level(const struct calltree *tree, size_t level)
{
    return tree->window + level * tree->result->rows.count;
}

static bool collapse(struct calltree *tree, const struct progress *progress, struct error *err)
{
    if (!paths_gather(&tree->collapsed, tree->result, progress, err))
        return false;
    tree->path_of_row = indices_new(tree->result->rows.count);
    for (uint32_t path = 0; path < tree->collapsed.items.count; path++)
        for (uint32_t row = tree->collapsed.items.items[path].first_row; row != NONE;
             row = tree->collapsed.next_row[row])
            tree->path_of_row[row] = path;
    return true;
}

bool calltree_init(struct calltree *tree, const struct result *result, bool inverted,
                   const struct progress *progress, struct error *err)
{
    struct branch root = {.node = NONE, .parent = NONE, .first_child = NONE};

    *tree = (struct calltree){.result = result, .inverted = inverted, .progress = progress};
    if ((result->query.collapse_recursion || result->query.granularity == BY_PACKAGES) &&
        !collapse(tree, progress, err))
        return false;
    tree->order = xreallocarray(NULL, result->rows.count, sizeof *tree->order);
    tree->cursors = xcalloc(result->rows.count, sizeof *tree->cursors);
    tree->window = array_grow(NULL, &(size_t){0}, result->rows.count * (WINDOW + 1), sizeof *tree->window);
    tree->slots = indices_new(result->nodes.count);
    for (uint32_t index = 0; index < result->rows.count; index++) {
        const struct row *row = &result->rows.items[index];
        frame first[1 + SPAN_STRIDE];

        row_prefetch_next(row);
        if (!pair_is_zero(row->value) && next_frames(tree, index, first, 1)) {
            window_level(tree, WINDOW)[index] = frame_node(*first);
            tree->order[root.count++] = index;
            amount_add(&root.cum, (struct amount){row->value, row->count});
        }
    }
    root.has_children = root.count > 0;
    array_push(&tree->branches, root);
    return true;
}

void calltree_free(struct calltree *tree)
{
    free(tree->order);
    free(tree->slots);
    free(tree->path_of_row);
    paths_free(&tree->collapsed);
    array_free(&tree->branches);
    free(tree->cursors);
    free(tree->window);
    array_free(&tree->moved);
    *tree = (struct calltree){0};
}

struct slice {
    const struct calltree *tree;
    const uint32_t *rows;
};

static bool move_window_half(void *context, int half, size_t begin, size_t end,
                             const struct progress *progress, struct error *err)
{
    const struct slice *slice = context;
    const struct calltree tree = *slice->tree; /* a copy, which no store below can be taken to change */

    for (size_t i = begin; i < end; i++) {
        uint32_t row = slice->rows[i];
        frame frames[WINDOW + SPAN_STRIDE];

        if (i + 2 * (size_t)LOOK_AHEAD < end) { /* first where the stack is, then the stack */
            const struct row *soon = &tree.result->rows.items[slice->rows[i + LOOK_AHEAD]];
            uint32_t from = tree.cursors[slice->rows[i + LOOK_AHEAD]].location,
                     to = MIN(from + WINDOW, soon->depth);

            __builtin_prefetch(&tree.result->rows.items[slice->rows[i + 2 * (size_t)LOOK_AHEAD]]);
            __builtin_prefetch(soon->locations + (tree.inverted ? from : soon->depth - from));
            __builtin_prefetch(soon->locations + (tree.inverted ? to : soon->depth - to));
        }

        size_t count = next_frames(&tree, row, frames, WINDOW);

        window_level(&tree, 0)[row] = window_level(&tree, WINDOW)[row];
        for (size_t step = 0; step < WINDOW; step++)
            window_level(&tree, step + 1)[row] = step < count ? frame_node(frames[step]) : NONE;
    }
    return true;
}

/* Makes a child for each next frame, and counts its rows. Returns the one with the most, or NONE. */
static uint32_t make_children(struct calltree *tree, uint32_t index)
{
    const struct branch parent = tree->branches.items[index];
    const uint32_t *nodes = window_level(tree, parent.depth % WINDOW), *rows = tree->order + parent.first;
    uint32_t first_child = (uint32_t)tree->branches.count, fullest = NONE;

    for (uint32_t i = 0; i < parent.count; i++) {
        uint32_t node = nodes[rows[i]];

        if (node == NONE)
            continue;
        if (tree->slots[node] == NONE) {
            tree->slots[node] = (uint32_t)tree->branches.count;
            array_push(&tree->branches, (struct branch){.node = node,
                                                        .parent = index,
                                                        .depth = parent.depth + 1,
                                                        .first_child = NONE,
                                                        .key = paths_extend_key(
                                                            parent.key, result_label(tree->result, node))});
        }
        tree->branches.items[tree->slots[node]].count++;
    }
    for (uint32_t child = first_child; child < tree->branches.count; child++)
        if (fullest == NONE || tree->branches.items[child].count > tree->branches.items[fullest].count)
            fullest = child;
    return fullest;
}

static struct amount amount_of_row(const struct calltree *tree, uint32_t row)
{
    return (struct amount){tree->result->rows.items[row].value, tree->result->rows.items[row].count};
}

/*
 * Sorts the parent's rows into its children, whose `first` is still the end of their slice. The fullest gets
 * the amount that the others leave, which spares a visit to most rows.
 */
static void share_out(struct calltree *tree, const struct branch *parent, struct branch *fullest,
                      uint32_t end)
{
    const uint32_t *nodes = window_level(tree, parent->depth % WINDOW);
    const uint32_t *next_nodes = window_level(tree, parent->depth % WINDOW + 1);
    struct amount others = {0};

    tree->moved.count = 0;
    array_reserve(&tree->moved, parent->count);
    memcpy(tree->moved.items, tree->order + parent->first, parent->count * sizeof *tree->order);
    for (size_t i = parent->count; i-- > 0;) { /* backwards, so that the rows stay in the order of memory */
        uint32_t row = tree->moved.items[i];
        struct branch *child = nodes[row] == NONE ? NULL : &tree->branches.items[tree->slots[nodes[row]]];
        uint32_t soon = tree->moved.items[i - MIN(i, 2 * (size_t)LOOK_AHEAD)];

        __builtin_prefetch(&tree->result->rows.items[nodes[soon] == fullest->node ? 0 : soon].count);
        tree->order[child ? --child->first : --end] = row;
        if (child != fullest)
            amount_add(&others, amount_of_row(tree, row));
        if (!child)
            continue;
        if (child != fullest)
            amount_add(&child->cum, amount_of_row(tree, row));
        child->has_children |= next_nodes[row] != NONE;
        if (tree->inverted ? child->depth == 1 : next_nodes[row] == NONE)
            amount_add(&child->flat, amount_of_row(tree, row));
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        fullest->cum.value.of[side] = parent->cum.value.of[side] - others.value.of[side];
        fullest->cum.count.of[side] = parent->cum.count.of[side] - others.count.of[side];
    }
}

static int compare_branches(const void *left, const void *right, void *context)
{
    const struct branch *a = left, *b = right;
    int order = ORDER(pair_size(b->cum.value), pair_size(a->cum.value));

    return order ? order : strcmp(result_label(context, a->node), result_label(context, b->node));
}

const struct branch *calltree_expand(struct calltree *tree, uint32_t index)
{
    struct branch *parent = &tree->branches.items[index];

    if (parent->first_child != NONE)
        return parent;
    if (parent->depth % WINDOW == 0)
        thread_split(parent->count, move_window_half, &(struct slice){tree, tree->order + parent->first},
                     NULL, NULL);

    uint32_t first_child = (uint32_t)tree->branches.count, fullest = make_children(tree, index);
    struct branch *branches = tree->branches.items;
    uint32_t end = branches[index].first + branches[index].count;

    parent = &branches[index];
    parent->first_child = first_child;
    parent->child_count = (uint32_t)tree->branches.count - first_child;
    /* Each child's slice is filled from its end, and the rows that stop here come before them all. */
    for (size_t child = first_child; child < tree->branches.count; child++) {
        branches[child].first = end;
        end -= branches[child].count;
    }
    if (fullest != NONE)
        share_out(tree, parent, &branches[fullest], end);
    for (size_t child = first_child; child < tree->branches.count; child++)
        tree->slots[branches[child].node] = NONE;
    sort_items(branches + first_child, parent->child_count, sizeof *branches, compare_branches, tree->result);
    return parent;
}

enum verdict calltree_judge(struct calltree *tree, uint32_t index)
{
    const struct result *result = tree->result;
    struct branch *branch = &tree->branches.items[index];

    if (result->comparison && !branch->is_judged) {
        int64_t *by_run = xcalloc(result->profile->inputs.count, sizeof *by_run);

        for (uint32_t at = branch->first; at < branch->first + branch->count; at++)
            by_run[result->rows.items[tree->order[at]].input] +=
                pair_either(result->rows.items[tree->order[at]].value);
        branch->verdict = (uint8_t)comparison_judge(
            result->comparison, by_run, branch->node != NONE && result->nodes.items[branch->node].is_own);
        branch->is_judged = true;
        free(by_run);
    }
    return branch->verdict;
}
