#include "query/calltree.h"

#define LOOK_AHEAD 12

/* The node that many steps from the tree's root end of the path. */
static uint32_t node_at(const struct calltree *tree, uint32_t path, uint32_t steps)
{
    return paths_nodes(tree->paths,
                       path)[tree->inverted ? paths_depth(tree->paths, path) - 1 - steps : steps];
}

void calltree_init(struct calltree *tree, const struct paths *paths, bool inverted)
{
    uint32_t count = (uint32_t)paths->items.count;
    struct branch root = {
        .node = NONE, .parent = NONE, .count = count, .first_child = NONE, .has_children = count > 0};

    *tree = (struct calltree){.paths = paths,
                              .inverted = inverted,
                              .order = indices_new(count),
                              .slots = indices_new(paths->result->nodes.count)};
    for (uint32_t path = 0; path < count; path++) {
        tree->order[path] = path;
        amount_add(&root.cum, paths->items.items[path].amount);
    }
    array_push(&tree->branches, root);
}

void calltree_free(struct calltree *tree)
{
    free(tree->order);
    free(tree->slots);
    array_free(&tree->branches);
    array_free(&tree->targets);
    array_free(&tree->moved);
    *tree = (struct calltree){0};
}

/* Each path is a miss in the processor's cache, so those to come are asked for early: first where, then what.
 */
static void prefetch(const struct calltree *tree, uint32_t at, uint32_t steps)
{
    uint32_t far = tree->order[at + 2 * LOOK_AHEAD], near = tree->order[at + LOOK_AHEAD];
    uint32_t depth = paths_depth(tree->paths, near);

    __builtin_prefetch(&tree->paths->stacks.ends.items[far]);
    __builtin_prefetch(&tree->paths->items.items[near]);
    __builtin_prefetch(paths_nodes(tree->paths, near) +
                       (tree->inverted ? depth - MIN(depth, steps + 1) : steps));
}

/* Makes a child for each next frame, and notes in `targets` where each path of the slice goes. */
static void tally_children(struct calltree *tree, uint32_t index)
{
    const struct branch parent = tree->branches.items[index];

    tree->targets.count = 0;
    for (uint32_t at = parent.first; at < parent.first + parent.count; at++) {
        uint32_t path = tree->order[at], depth = paths_depth(tree->paths, path);
        struct amount amount = tree->paths->items.items[path].amount;

        if (at + 2 * LOOK_AHEAD < parent.first + parent.count)
            prefetch(tree, at, parent.depth);
        if (depth == parent.depth) {
            array_push(&tree->targets, NONE);
            continue;
        }

        uint32_t node = node_at(tree, path, parent.depth);

        if (tree->slots[node] == NONE) {
            tree->slots[node] = (uint32_t)tree->branches.count;
            array_push(&tree->branches,
                       (struct branch){
                           .node = node,
                           .parent = index,
                           .depth = parent.depth + 1,
                           .first_child = NONE,
                           .key = paths_extend_key(parent.key, result_label(tree->paths->result, node))});
        }

        struct branch *child = &tree->branches.items[tree->slots[node]];

        child->count++;
        child->has_children |= depth > child->depth;
        amount_add(&child->cum, amount);
        if (child->depth == (tree->inverted ? 1 : depth))
            amount_add(&child->flat, amount);
        array_push(&tree->targets, tree->slots[node]);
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
    uint32_t first_child = (uint32_t)tree->branches.count;

    if (tree->branches.items[index].first_child != NONE)
        return calltree_at(tree, index);
    tally_children(tree, index);

    struct branch *branches = tree->branches.items, *parent = &branches[index];
    uint32_t end = parent->first + parent->count;

    /* Each child's slice is filled from its end, and the paths that stop here come before them all. */
    for (size_t child = first_child; child < tree->branches.count; child++) {
        tree->slots[branches[child].node] = NONE;
        branches[child].first = end;
        end -= branches[child].count;
    }
    tree->moved.count = 0;
    for (uint32_t i = 0; i < parent->count; i++)
        array_push(&tree->moved, tree->order[parent->first + i]);
    for (size_t i = 0; i < tree->targets.count && i < tree->moved.count; i++)
        tree->order[tree->targets.items[i] == NONE ? --end : --branches[tree->targets.items[i]].first] =
            tree->moved.items[i];
    parent->first_child = first_child;
    parent->child_count = (uint32_t)tree->branches.count - first_child;
    sort_items(branches + first_child, parent->child_count, sizeof *branches, compare_branches,
               tree->paths->result);
    return parent;
}

enum verdict calltree_judge(struct calltree *tree, uint32_t index)
{
    struct branch *branch = &tree->branches.items[index];

    if (!branch->is_judged)
        branch->verdict = (uint8_t)paths_judge(tree->paths, tree->order + branch->first, branch->count);
    branch->is_judged = true;
    return branch->verdict;
}

/* For each path, the depth of its deepest marked node; 0 if it has none. */
static uint32_t *marked_depths(const struct calltree *tree, const bool *marked)
{
    uint32_t *depths = xcalloc(tree->paths->items.count, sizeof *depths);

    for (uint32_t path = 0; path < tree->paths->items.count; path++) {
        const uint32_t *nodes = paths_nodes(tree->paths, path);
        uint32_t length = paths_depth(tree->paths, path), depth = length;

        while (depth && !marked[nodes[tree->inverted ? length - depth : depth - 1]])
            depth--;
        depths[path] = depth;
    }
    return depths;
}

/* The weight of the paths that meet a marked node at the branch or below it. */
static int64_t weight_towards(const struct calltree *tree, const struct branch *branch,
                              const uint32_t *depths)
{
    int64_t weight = 0;

    for (uint32_t at = branch->first; at < branch->first + branch->count; at++)
        if (depths[tree->order[at]] >= branch->depth)
            weight += pair_size(tree->paths->items.items[tree->order[at]].amount.value);
    return weight;
}

uint32_t calltree_find_node(struct calltree *tree, uint32_t node)
{
    bool *marked = xcalloc(tree->paths->result->nodes.count, sizeof *marked);

    marked[node] = true;

    uint32_t *depths = marked_depths(tree, marked);
    uint32_t index = TREE_ROOT;

    while (index != NONE && calltree_at(tree, index)->node != node) {
        const struct branch *parent = calltree_expand(tree, index);
        int64_t most = 0;

        index = NONE;
        for (uint32_t child = parent->first_child; child < parent->first_child + parent->child_count;
             child++) {
            const struct branch *branch = calltree_at(tree, child);
            /* Bottom-up, a function's place is at the top if it has any cost of its own. */
            int64_t weight =
                tree->inverted && branch->node == node ? INT64_MAX : weight_towards(tree, branch, depths);

            if (weight > most) {
                most = weight;
                index = child;
            }
        }
    }
    free(depths);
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
                                const uint32_t *depths)
{
    const struct branch *branch = calltree_expand(tree, parent);
    uint32_t first = branch->first_child, count = branch->child_count;

    if (start == NONE)
        start = backwards ? first + count - 1 : first;
    for (uint32_t child = start; child - first < count; child = backwards ? child - 1 : child + 1)
        if (weight_towards(tree, calltree_at(tree, child), depths))
            return child;
    return NONE;
}

static uint32_t last_below(struct calltree *tree, uint32_t index, const uint32_t *depths)
{
    for (uint32_t child; (child = promising_child(tree, index, NONE, true, depths)) != NONE;)
        index = child;
    return index;
}

static uint32_t step_back(struct calltree *tree, uint32_t index, const uint32_t *depths)
{
    if (index == TREE_ROOT)
        return last_below(tree, TREE_ROOT, depths);

    uint32_t parent = calltree_at(tree, index)->parent;
    uint32_t sibling = promising_child(tree, parent, index - 1, true, depths);

    return sibling == NONE ? parent : last_below(tree, sibling, depths);
}

static uint32_t step_on(struct calltree *tree, uint32_t index, const uint32_t *depths)
{
    uint32_t next = promising_child(tree, index, NONE, false, depths);

    for (; next == NONE && index != TREE_ROOT; index = calltree_at(tree, index)->parent)
        next = promising_child(tree, calltree_at(tree, index)->parent, index + 1, false, depths);
    return next == NONE ? TREE_ROOT : next;
}

uint32_t calltree_next_marked(struct calltree *tree, uint32_t from, const bool *marked, bool backwards)
{
    uint32_t *depths = marked_depths(tree, marked);
    uint32_t index = promising_child(tree, TREE_ROOT, NONE, false, depths) == NONE ? NONE : from;

    while (index != NONE) {
        index = backwards ? step_back(tree, index, depths) : step_on(tree, index, depths);
        if (index != TREE_ROOT && marked[calltree_at(tree, index)->node])
            break;
    }
    free(depths);
    return index;
}
