#include "analysis/calltree.h"

#include "analysis/calltree_bundles.h"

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
    tree->slots = indices_new(result->nodes.count);

    uint32_t count = 0;

    for (uint32_t row = 0; row < result->rows.count; row++)
        if (!pair_is_zero(result->rows.items[row].value))
            tree->order[count++] = row;
    calltree_bundle_rows(tree, 0, count);
    root.count = (uint32_t)tree->listed.count;
    array_each (index, &tree->listed)
        amount_add(&root.cum, tree->bundles.items[*index].amount);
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
    array_free(&tree->bundles);
    array_free(&tree->listed);
    array_free(&tree->moved);
    *tree = (struct calltree){0};
}

/* A slice of the list of bundles. */
struct listing {
    uint32_t first, count;
};

/* Where its window ends, a branch has at most two bundles: the rows that stop there, and the others. */
static struct listing split_bundle(struct calltree *tree, const struct branch *parent)
{
    uint32_t *own = tree->listed.items + parent->first, first = (uint32_t)tree->listed.count;
    uint32_t index = own[0];

    if (!parent->has_children)
        return (struct listing){first, 0};
    if (tree->bundles.items[index].key.nodes[TREE_WINDOW] == NONE) {
        index = own[1];
    } else if (parent->count > 1) { /* those that stop come first, as at other levels */
        own[0] = own[1];
        own[1] = index;
    }
    tree->bundles.items[index].parts = first;
    calltree_bundle_rows(tree, tree->bundles.items[index].first, tree->bundles.items[index].count);
    return (struct listing){first, (uint32_t)tree->listed.count - first};
}

/* Makes a child for each next frame, with its sums and the count of its bundles. */
static void make_children(struct calltree *tree, uint32_t index, struct listing listing)
{
    const struct branch parent = tree->branches.items[index];

    for (uint32_t i = 0; i < listing.count; i++) {
        const struct row_bundle *bundle = &tree->bundles.items[tree->listed.items[listing.first + i]];
        const uint32_t *next = bundle->key.nodes + parent.depth % TREE_WINDOW, node = *next;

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

        struct branch *child = &tree->branches.items[tree->slots[node]];

        child->count++;
        child->has_children |= next[1] != NONE;
        amount_add(&child->cum, bundle->amount);
        if (tree->inverted ? child->depth == 1 : next[1] == NONE)
            amount_add(&child->flat, bundle->amount);
    }
}

/* Each child's slice is filled from its end, and the bundles that stop here come before them all. */
static void share_out(struct calltree *tree, const struct branch *parent, struct listing listing)
{
    struct branch *branches = tree->branches.items;
    uint32_t end = listing.first + listing.count;

    for (size_t child = parent->first_child; child < tree->branches.count; child++) {
        branches[child].first = end;
        end -= branches[child].count;
    }
    array_reserve(&tree->moved, listing.count);
    for (uint32_t i = 0; i < listing.count; i++)
        tree->moved.items[i] = tree->listed.items[listing.first + i];
    for (size_t i = listing.count; i-- > 0;) {
        uint32_t bundle = tree->moved.items[i];
        uint32_t node = tree->bundles.items[bundle].key.nodes[parent->depth % TREE_WINDOW];

        tree->listed.items[node == NONE ? --end : --branches[tree->slots[node]].first] = bundle;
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

    struct listing listing = parent->depth && parent->depth % TREE_WINDOW == 0
                                 ? split_bundle(tree, parent)
                                 : (struct listing){parent->first, parent->count};
    uint32_t first_child = (uint32_t)tree->branches.count;

    make_children(tree, index, listing);

    struct branch *branches = tree->branches.items;

    parent = &branches[index];
    parent->first_child = first_child;
    parent->child_count = (uint32_t)tree->branches.count - first_child;
    share_out(tree, parent, listing);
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

        for (uint32_t i = 0; i < branch->count; i++) {
            const struct row_bundle *bundle = calltree_bundle(tree, branch, i);

            for (uint32_t at = bundle->first; at < bundle->first + bundle->count; at++)
                by_run[result->rows.items[tree->order[at]].input] +=
                    pair_either(result->rows.items[tree->order[at]].value);
        }
        branch->verdict = (uint8_t)comparison_judge(
            result->comparison, by_run, branch->node != NONE && result->nodes.items[branch->node].is_own);
        branch->is_judged = true;
        free(by_run);
    }
    return branch->verdict;
}

const struct row *calltree_some_row(const struct calltree *tree, const struct branch *branch)
{
    const struct row_bundle *bundle = calltree_bundle(tree, branch, 0);

    while (bundle->parts != NONE)
        bundle = &tree->bundles.items[tree->listed.items[bundle->parts]];
    return &tree->result->rows.items[tree->order[bundle->first]];
}
