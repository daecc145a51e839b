#include "analysis/neighbours.h"

#include "base/thread.h"
#include "query/foreign.h"

struct tally {
    struct neighbours found;
    struct interner keys; /* numbered like the list */
};

struct gathering {
    const struct result *lines;
    const bool *is_subject; /* for each node */
    bool is_part;
    struct tally halves[2];
};

static uint32_t name_of(const struct result *lines, uint32_t node)
{
    const struct node *details = &lines->nodes.items[node];

    return details->function != EMPTY_STRING ? details->function : details->label;
}

static void add(struct tally *tally, struct neighbour more)
{
    uint32_t index = intern_pair(&tally->keys, more.kind, more.node == NONE ? more.name : more.node);

    if (index >= tally->found.list.count)
        array_push(&tally->found.list, more);
    else
        amount_add(&tally->found.list.items[index].amount, more.amount);
}

/* Its binary stands in for a function without a name. */
static uint32_t recorded_leaf(const struct profile *profile, const struct row *row)
{
    struct stack stack = profile_stack(profile, profile->samples.items[row->sample].stack);
    const struct location *leaf = stack.depth ? profile_location(profile, stack.locations[0]) : NULL;

    if (leaf && leaf->line_count)
        return profile_function(profile, leaf->lines[0].function)->name;
    return leaf && leaf->mapping != NONE ? profile->mappings.items[leaf->mapping].file : EMPTY_STRING;
}

static void add_row(const struct gathering *gathering, struct tally *tally, const struct row *row,
                    const index_list *frames)
{
    const struct result *lines = gathering->lines;
    struct amount amount = row_amount(lines, row);
    size_t after = frames->count; /* the innermost call, so that a recursion counts once */

    while (after && !gathering->is_subject[frame_node(frames->items[after - 1])])
        after--;
    if (!after)
        return;
    amount_add(&tally->found.whole, amount);
    if (gathering->is_part) {
        add(tally, (struct neighbour){INNERMOST, recorded_leaf(lines->profile, row), NONE, amount});
        return;
    }
    if (after < frames->count)
        add(tally, (struct neighbour){DIRECT_CALLEE, name_of(lines, frame_node(frames->items[after])), NONE,
                                      amount});

    uint32_t direct = NONE;

    while (after--) {
        uint32_t node = frame_node(frames->items[after]);

        if (gathering->is_subject[node])
            continue;
        if (lines->nodes.items[node].is_own) {
            add(tally, (struct neighbour){OWN_CALLER, name_of(lines, node), node, amount});
            return;
        }
        direct = direct == NONE ? node : direct;
    }
    if (direct != NONE)
        add(tally, (struct neighbour){FOREIGN_CALLER, name_of(lines, direct), NONE, amount});
}

static bool gather_half(void *context, int half, size_t begin, size_t end, const struct progress *progress,
                        struct error *err)
{
    struct gathering *gathering = context;
    struct walk walk = {0};
    bool ok = true;

    for (size_t i = begin; ok && i < end; i++) {
        const struct row *row = &gathering->lines->rows.items[i];

        ok = progress_step(progress, "Finding callers", i, end, err);
        if (pair_is_zero(row->value))
            continue;
        result_walk(gathering->lines, row, &walk);
        add_row(gathering, &gathering->halves[half], row, &walk.frames);
    }
    walk_free(&walk);
    return ok;
}

static int compare_neighbours(const void *left, const void *right, void *context)
{
    const struct neighbour *a = left, *b = right;
    int order = ORDER(a->kind, b->kind);

    order = order ? order : ORDER(pair_size(b->amount.value), pair_size(a->amount.value));
    order = order ? order : strcmp(result_name(context, a->name), result_name(context, b->name));
    return order ? order : ORDER(a->node, b->node);
}

bool neighbours_gather(struct neighbours *out, const struct result *lines, const char *name,
                       const struct progress *progress, struct error *err)
{
    bool *is_subject = xcalloc(lines->nodes.count, sizeof *is_subject);
    struct gathering gathering = {.lines = lines, .is_subject = is_subject};
    struct tally *first = &gathering.halves[0], *second = &gathering.halves[1];
    uint32_t wanted = result_find_name(lines, name);

    for (uint32_t node = 0; node < lines->nodes.count; node++) {
        is_subject[node] = name_of(lines, node) == wanted;
        gathering.is_part |= is_subject[node] && foreign_is_part(lines, node);
    }

    bool ok = thread_split(lines->rows.count, gather_half, &gathering, progress, err);

    array_each (neighbour, &second->found.list)
        add(first, *neighbour);
    amount_add(&first->found.whole, second->found.whole);
    array_sort(&first->found.list, compare_neighbours, lines);
    *out = first->found;
    array_free(&second->found.list);
    intern_free(&first->keys);
    intern_free(&second->keys);
    free(is_subject);
    return ok;
}
