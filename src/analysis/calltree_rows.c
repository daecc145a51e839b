#include "analysis/calltree_rows.h"

/* A branch is tiny if it has less than both of these. */
#define SHARE_OF_TOTAL 0.02
#define SHARE_OF_PARENT 0.1
/* Someone who unfolds a branch gets so many children, however tiny. */
#define FEWEST_OPENED 5
/* A trunk has this much of the total. */
#define TRUNK_SHARE 0.9

static double weight_of(const struct calltree *tree, uint32_t index)
{
    return (double)pair_size(calltree_at(tree, index)->cum.value);
}

/* A row for the rest is no use if it stands for one branch. */
static uint32_t without_lone_rest(uint32_t shown, uint32_t children)
{
    return shown >= children - MIN(children, 1) ? children : shown;
}

uint32_t unfolding_shown(const struct unfolding *unfolding, struct calltree *tree, uint32_t index)
{
    uint32_t key = intern_find(&unfolding->keys, &calltree_at(tree, index)->key, sizeof(uint64_t));
    uint32_t shown = key < unfolding->shown.count ? unfolding->shown.items[key] : 0;

    return shown && calltree_at(tree, index)->has_children
               ? without_lone_rest(shown, calltree_expand(tree, index)->child_count)
               : 0;
}

void unfolding_set(struct unfolding *unfolding, const struct calltree *tree, uint32_t index, uint32_t shown)
{
    uint32_t key = intern(&unfolding->keys, &calltree_at(tree, index)->key, sizeof(uint64_t));

    if (key >= unfolding->shown.count)
        array_push(&unfolding->shown, shown);
    else
        unfolding->shown.items[key] = shown;
}

/* At least one, if there are any. */
static uint32_t count_children_from(struct calltree *tree, uint32_t index, double least)
{
    const struct branch *branch = calltree_expand(tree, index);
    uint32_t count = MIN(branch->child_count, 1);

    while (count < branch->child_count && weight_of(tree, branch->first_child + count) >= least)
        count++;
    return count;
}

void unfolding_open(struct unfolding *unfolding, struct calltree *tree, uint32_t index)
{
    double least = MIN(SHARE_OF_TOTAL * weight_of(tree, TREE_ROOT), SHARE_OF_PARENT * weight_of(tree, index));
    uint32_t count = count_children_from(tree, index, least);

    unfolding_set(unfolding, tree, index, MAX(count, FEWEST_OPENED));
}

void unfolding_reveal(struct unfolding *unfolding, struct calltree *tree, uint32_t index)
{
    while (index != TREE_ROOT) {
        uint32_t parent = calltree_at(tree, index)->parent;
        uint32_t needed = index - calltree_at(tree, parent)->first_child + 1;

        if (!unfolding_shown(unfolding, tree, parent))
            unfolding_open(unfolding, tree, parent);
        if (unfolding_shown(unfolding, tree, parent) < needed)
            unfolding_set(unfolding, tree, parent, needed);
        index = parent;
    }
}

static size_t rows_for(uint32_t shown, uint32_t children)
{
    return shown + (shown && shown < children);
}

struct filling {
    struct unfolding *unfolding;
    struct calltree *tree;
    index_list candidates; /* on show, and with children that are not */
    size_t room;
};

/* That of the heaviest child not on show. Until the branch is expanded, the most that this can be. */
static double hidden_weight(const struct filling *filling, uint32_t index)
{
    uint32_t first = calltree_at(filling->tree, index)->first_child;

    return weight_of(filling->tree, first == NONE
                                        ? index
                                        : first + unfolding_shown(filling->unfolding, filling->tree, index));
}

static uint32_t take_heaviest(struct filling *filling)
{
    uint32_t *items = filling->candidates.items;
    size_t best = 0;

    for (size_t i = 1; i < filling->candidates.count; i++)
        if (hidden_weight(filling, items[i]) > hidden_weight(filling, items[best]))
            best = i;

    uint32_t index = items[best];

    memmove(items + best, items + best + 1, (--filling->candidates.count - best) * sizeof *items);
    return index;
}

/* All that are not tiny come at once, so that a long path below the first cannot crowd out the others. */
static void show_more(struct filling *filling, uint32_t index)
{
    struct calltree *tree = filling->tree;
    uint32_t before = unfolding_shown(filling->unfolding, tree, index);
    uint32_t shown =
        before ? before + 1 : count_children_from(tree, index, SHARE_OF_TOTAL * weight_of(tree, TREE_ROOT));
    const struct branch *branch = calltree_at(tree, index);
    size_t room = filling->room + rows_for(before, branch->child_count);

    while (shown > before && rows_for(shown, branch->child_count) > room)
        shown--;
    if (shown == before)
        return;
    shown = without_lone_rest(shown, branch->child_count);
    filling->room = room - rows_for(shown, branch->child_count);
    unfolding_set(filling->unfolding, tree, index, shown);
    for (uint32_t child = branch->first_child + before; child < branch->first_child + shown; child++)
        if (calltree_at(tree, child)->has_children)
            array_push(&filling->candidates, child);
    if (shown < branch->child_count)
        array_push(&filling->candidates, index);
}

static uint32_t end_of_shared_trunk(struct calltree *tree)
{
    for (uint32_t index = TREE_ROOT;;) {
        const struct branch *branch = calltree_expand(tree, index);

        if (!branch->child_count ||
            weight_of(tree, branch->first_child) < TRUNK_SHARE * weight_of(tree, TREE_ROOT))
            return index;
        index = branch->first_child;
    }
}

size_t unfolding_fill(struct unfolding *unfolding, struct calltree *tree, size_t height)
{
    struct filling filling = {unfolding, tree, .room = MAX(height, 2)};
    uint32_t start = end_of_shared_trunk(tree);
    size_t skipped =
        calltree_at(tree, start)->depth > height / 2 ? calltree_at(tree, start)->depth - height / 4 : 0;

    unfolding_free(unfolding);
    while (calltree_at(tree, start)->depth > skipped)
        start = calltree_at(tree, start)->parent;
    for (uint32_t above = start; above != TREE_ROOT;) {
        above = calltree_at(tree, above)->parent;
        unfolding_set(unfolding, tree, above,
                      count_children_from(tree, above, SHARE_OF_TOTAL * weight_of(tree, TREE_ROOT)));
    }
    for (show_more(&filling, start); filling.room && filling.candidates.count;) {
        uint32_t index = take_heaviest(&filling);

        if (calltree_at(tree, index)->first_child != NONE) {
            show_more(&filling, index);
        } else {
            calltree_expand(tree, index);
            array_push(&filling.candidates, index);
        }
    }
    array_free(&filling.candidates);
    return skipped;
}

static void push_children(const struct unfolding *unfolding, struct calltree *tree, uint32_t index,
                          tree_rows *pending)
{
    uint32_t shown = unfolding_shown(unfolding, tree, index);
    const struct branch *branch = calltree_at(tree, index);

    if (shown && shown < branch->child_count)
        array_push(pending, (struct tree_row){branch->first_child + shown, true});
    while (shown--)
        array_push(pending, (struct tree_row){branch->first_child + shown, false});
}

void unfolding_list(const struct unfolding *unfolding, struct calltree *tree, tree_rows *rows)
{
    tree_rows pending = {0};

    rows->count = 0;
    for (push_children(unfolding, tree, TREE_ROOT, &pending); pending.count;) {
        struct tree_row row = pending.items[--pending.count];

        array_push(rows, row);
        if (!row.is_rest)
            push_children(unfolding, tree, row.branch, &pending);
    }
    array_free(&pending);
}

void unfolding_free(struct unfolding *unfolding)
{
    intern_free(&unfolding->keys);
    array_free(&unfolding->shown);
}

uint32_t tree_row_branch_count(const struct calltree *tree, struct tree_row row)
{
    const struct branch *parent = calltree_at(tree, calltree_at(tree, row.branch)->parent);

    return row.is_rest ? parent->first_child + parent->child_count - row.branch : 1;
}

struct amount tree_row_amount(const struct calltree *tree, struct tree_row row, bool cum)
{
    struct amount sum = {0};

    for (uint32_t index = row.branch + tree_row_branch_count(tree, row); index-- > row.branch;)
        amount_add(&sum, cum ? calltree_at(tree, index)->cum : calltree_at(tree, index)->flat);
    return sum;
}
