#include "analysis/calltree_search.h"

#include <math.h>

#include "base/thread.h"

/* The trunk goes on while one child has this much of its parent. */
#define TRUNK_SHARE 0.9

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

    for (uint32_t i = 0; i < branch->count; i++) {
        const struct row_bundle *bundle = calltree_bundle(tree, branch, i);

        for (uint32_t at = bundle->first; at < bundle->first + bundle->count; at++)
            if (reaches[tree->order[at]].depth >= branch->depth)
                weight += reaches[tree->order[at]].weight;
    }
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
                                       TRUNK_SHARE * (double)pair_size(branch->cum.value)))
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
