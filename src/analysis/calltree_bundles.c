#include "analysis/calltree_bundles.h"

#include "base/thread.h"

#define LOOK_AHEAD ((size_t)12)

struct bundling {
    const struct calltree *tree;
    const uint32_t *rows;
    uint32_t *bundle_of; /* for each of those, within its half */
    struct bundled_half {
        struct interner keys;
        bundle_list bundles; /* numbered like the keys */
        size_t count;        /* of rows */
    } halves[2];
};

/* As result_next_frames. */
static size_t next_frames(const struct calltree *tree, uint32_t row, struct frame_cursor *cursor, frame *out,
                          size_t wanted)
{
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

/* The frame that shows a row to go on is left for the next window. */
static void read_key(const struct calltree *tree, uint32_t row, struct bundle_key *key)
{
    frame frames[TREE_WINDOW + 1 + SPAN_STRIDE] = {0};
    uint32_t count = (uint32_t)next_frames(tree, row, &tree->cursors[row], frames, TREE_WINDOW + 1);

    frames[TREE_WINDOW] = 0;
    for (uint32_t level = 0; level <= TREE_WINDOW; level++)
        key->nodes[level] = frame_node(frames[level]) | -(uint32_t)(level >= count);
    if (count > TREE_WINDOW)
        tree->cursors[row].frame--;
}

/* First where the stack is, then the stack. */
__attribute__((always_inline)) /* as row_prefetch_next */
static inline void
prefetch(const struct calltree *tree, const uint32_t *rows)
{
    const struct row *soon = &tree->result->rows.items[rows[LOOK_AHEAD]];
    uint32_t from = tree->cursors[rows[LOOK_AHEAD]].location, to = MIN(from + TREE_WINDOW, soon->depth);

    __builtin_prefetch(&tree->result->rows.items[rows[2 * LOOK_AHEAD]]);
    __builtin_prefetch(&tree->cursors[rows[2 * LOOK_AHEAD]]);
    __builtin_prefetch(soon->locations + (tree->inverted ? from : soon->depth - from));
    __builtin_prefetch(soon->locations + (tree->inverted ? to : soon->depth - to));
}

static uint32_t add_to_bundle(struct bundled_half *half, const struct bundle_key *key, uint32_t count,
                              struct amount amount)
{
    uint32_t index = intern(&half->keys, key, sizeof *key);

    if (index >= half->bundles.count)
        array_push(&half->bundles, (struct row_bundle){*key, .parts = NONE});
    half->bundles.items[index].count += count;
    amount_add(&half->bundles.items[index].amount, amount);
    return index;
}

static bool bundle_half(void *context, int half, size_t begin, size_t end, const struct progress *progress,
                        struct error *err)
{
    struct bundling *bundling = context;
    const struct calltree *tree = bundling->tree;
    struct bundled_half own = {.count = end - begin};

    for (size_t i = begin; i < end; i++) {
        uint32_t row = bundling->rows[i];
        struct bundle_key key;

        if (i + 2 * LOOK_AHEAD < end)
            prefetch(tree, bundling->rows + i);
        read_key(tree, row, &key);
        bundling->bundle_of[i] =
            add_to_bundle(&own, &key, 1, row_amount(tree->result, &tree->result->rows.items[row]));
    }
    bundling->halves[half] = own;
    return true;
}

static void join_halves(struct bundling *bundling)
{
    struct bundled_half *first = &bundling->halves[0], *second = &bundling->halves[1];

    array_each (bundle, &second->bundles)
        bundle->first = add_to_bundle(first, &bundle->key, bundle->count, bundle->amount);
    for (size_t i = first->count; i < first->count + second->count; i++)
        bundling->bundle_of[i] = second->bundles.items[bundling->bundle_of[i]].first;
    intern_free(&first->keys);
    intern_free(&second->keys);
    array_free(&second->bundles);
}

void calltree_bundle_rows(struct calltree *tree, uint32_t first, uint32_t count)
{
    array_reserve(&tree->moved, 2 * (size_t)count);
    memcpy(tree->moved.items, tree->order + first, count * sizeof *tree->order);

    struct bundling bundling = {tree, tree->moved.items, .bundle_of = tree->moved.items + count};
    bundle_list *bundles = &bundling.halves[0].bundles;

    thread_split(count, bundle_half, &bundling, NULL, NULL);
    join_halves(&bundling);
    array_each (bundle, bundles)
        bundle->first = first += bundle->count;
    for (uint32_t i = count; i-- > 0;) /* so that each bundle's rows stay in the order of memory */
        tree->order[--bundles->items[bundling.bundle_of[i]].first] = bundling.rows[i];
    array_each (bundle, bundles) {
        if (bundle->key.nodes[0] == NONE)
            continue;
        array_push(&tree->listed, (uint32_t)tree->bundles.count);
        array_push(&tree->bundles, *bundle);
    }
    array_free(bundles);
}
