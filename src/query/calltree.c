#include "query/calltree.h"

#include <math.h>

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

/* Levels run from 0 to WINDOW; the last tells which branches have children, and is the next window's first.
 */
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
        branch->verdict = (uint8_t)comparison_judge(result->comparison, by_run);
        branch->is_judged = true;
        free(by_run);
    }
    return branch->verdict;
}

/* Of a row, for a search. */
struct reach {
    uint32_t depth; /* of its deepest marked node; 0 if it has none */
    float weight;   /* small, so that all rows stay in the cache */
};

struct marking {
    const struct calltree *tree;
    const bool *marked;
    struct reach *reaches;
};

static bool mark_half(void *context, int half, size_t begin, size_t end, const struct progress *progress,
                      struct error *err)
{
    const struct marking *marking = context;
    const struct result *result = marking->tree->result;
    struct walk walk = {0};
    bool ok = true;

    for (size_t row = begin; ok && row < end; row++) {
        ok = progress_step(progress, "Searching", row, end, err);
        result_walk(result, &result->rows.items[row], &walk);

        size_t length = walk.frames.count, depth = length;

        while (depth && !marking->marked[frame_node(
                            walk.frames.items[marking->tree->inverted ? length - depth : depth - 1])])
            depth--;
        marking->reaches[row] =
            (struct reach){(uint32_t)depth, (float)pair_size(result->rows.items[row].value)};
    }
    walk_free(&walk);
    return ok;
}

static struct reach *find_reaches(const struct calltree *tree, const bool *marked)
{
    struct marking marking = {tree, marked, xcalloc(tree->result->rows.count, sizeof(struct reach))};

    if (!thread_split(tree->result->rows.count, mark_half, &marking, tree->progress, &(struct error){0}))
        memset(marking.reaches, 0, tree->result->rows.count * sizeof *marking.reaches);
    return marking.reaches;
}

static bool is_cancelled(const struct calltree *tree)
{
    return !progress_report(tree->progress, "Searching", -1, &(struct error){0});
}

/* The weight of the rows that meet a marked node at the branch or below it. */
static double weight_towards(const struct calltree *tree, const struct branch *branch,
                             const struct reach *reaches)
{
    double weight = 0;

    for (uint32_t at = branch->first; at < branch->first + branch->count; at++)
        if (reaches[tree->order[at]].depth >= branch->depth)
            weight += reaches[tree->order[at]].weight;
    return weight;
}

uint32_t calltree_find_node(struct calltree *tree, uint32_t node)
{
    bool *marked = xcalloc(tree->result->nodes.count, sizeof *marked);

    marked[node] = true;

    struct reach *reaches = find_reaches(tree, marked);
    uint32_t index = TREE_ROOT;

    while (index != NONE && calltree_at(tree, index)->node != node) {
        const struct branch *parent = calltree_expand(tree, index);
        double most = 0;

        index = NONE;
        for (uint32_t child = parent->first_child; child < parent->first_child + parent->child_count;
             child++) {
            const struct branch *branch = calltree_at(tree, child);
            /* Bottom-up, a function's place is at the top if it has any cost of its own. */
            double weight =
                tree->inverted && branch->node == node ? HUGE_VAL : weight_towards(tree, branch, reaches);

            if (weight > most) {
                most = weight;
                index = child;
            }
        }
        index = is_cancelled(tree) ? NONE : index;
    }
    free(reaches);
    free(marked);
    return index;
}

uint32_t calltree_hottest(struct calltree *tree, uint32_t from)
{
    for (;;) {
        const struct branch *branch = calltree_expand(tree, from);

        if (!branch->child_count ||
            (!tree->inverted &&
             pair_size(branch->flat.value) > pair_size(calltree_at(tree, branch->first_child)->cum.value)))
            return from;
        from = branch->first_child;
    }
}

uint32_t calltree_end_of_trunk(struct calltree *tree)
{
    for (uint32_t index = TREE_ROOT;;) {
        const struct branch *branch = calltree_expand(tree, index);

        if (!branch->child_count ||
            (index != TREE_ROOT && (double)pair_size(calltree_at(tree, branch->first_child)->cum.value) <
                                       0.9 * (double)pair_size(branch->cum.value)))
            return index;
        index = branch->first_child;
    }
}

void calltree_address(const struct calltree *tree, uint32_t index, tree_address *address)
{
    address->count = 0;
    array_reserve(address, calltree_at(tree, index)->depth);
    address->count = calltree_at(tree, index)->depth;
    for (; index != TREE_ROOT; index = calltree_at(tree, index)->parent)
        address->items[calltree_at(tree, index)->depth - 1] = calltree_at(tree, index)->key;
}

uint32_t calltree_resolve(struct calltree *tree, const tree_address *address)
{
    uint32_t index = TREE_ROOT;

    array_each (key, address) {
        const struct branch *parent = calltree_expand(tree, index);
        uint32_t child = parent->first_child, end = child + parent->child_count;

        while (child < end && calltree_at(tree, child)->key != *key)
            child++;
        if (child == end)
            break;
        index = child;
    }
    return index;
}

/* Among the parent's children, from `start` on in that direction, the first that leads to a mark. */
static uint32_t promising_child(struct calltree *tree, uint32_t parent, uint32_t start, bool backwards,
                                const struct reach *reaches)
{
    const struct branch *branch = calltree_expand(tree, parent);
    uint32_t first = branch->first_child, count = branch->child_count;

    if (start == NONE)
        start = backwards ? first + count - 1 : first;
    for (uint32_t child = start; child - first < count; child = backwards ? child - 1 : child + 1)
        if (weight_towards(tree, calltree_at(tree, child), reaches) > 0)
            return child;
    return NONE;
}

static uint32_t last_below(struct calltree *tree, uint32_t index, const struct reach *reaches)
{
    for (uint32_t child; (child = promising_child(tree, index, NONE, true, reaches)) != NONE;)
        index = child;
    return index;
}

static uint32_t step_back(struct calltree *tree, uint32_t index, const struct reach *reaches)
{
    if (index == TREE_ROOT)
        return last_below(tree, TREE_ROOT, reaches);

    uint32_t parent = calltree_at(tree, index)->parent;
    uint32_t sibling = promising_child(tree, parent, index - 1, true, reaches);

    return sibling == NONE ? parent : last_below(tree, sibling, reaches);
}

static uint32_t step_on(struct calltree *tree, uint32_t index, const struct reach *reaches)
{
    uint32_t next = promising_child(tree, index, NONE, false, reaches);

    for (; next == NONE && index != TREE_ROOT; index = calltree_at(tree, index)->parent)
        next = promising_child(tree, calltree_at(tree, index)->parent, index + 1, false, reaches);
    return next == NONE ? TREE_ROOT : next;
}

uint32_t calltree_next_marked(struct calltree *tree, uint32_t from, const bool *marked, bool backwards)
{
    struct reach *reaches = find_reaches(tree, marked);
    uint32_t index = promising_child(tree, TREE_ROOT, NONE, false, reaches) == NONE ? NONE : from;

    while (index != NONE) {
        index = backwards ? step_back(tree, index, reaches) : step_on(tree, index, reaches);
        if (index != TREE_ROOT && marked[calltree_at(tree, index)->node])
            break;
        index = is_cancelled(tree) ? NONE : index;
    }
    free(reaches);
    return index;
}
