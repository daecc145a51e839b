/* V8's .heapprofile: a call tree, with the bytes that each node allocated and that were still in use. */
#include <math.h>

#include "format/text_reading.h"
#include "format/v8/tree.h"

#define SIZE_KEY "selfSize"

static void *open_heap(const struct reading *reading)
{
    struct v8_tree *tree = xcalloc(1, sizeof *tree);

    tree->reading = reading;
    tree->weight_key = SIZE_KEY;
    return tree;
}

static void begin_node(void *tree)
{
    v8_tree_begin_nested(tree);
}

static bool take_node(void *tree, const struct json *node, struct error *err)
{
    v8_tree_add_nested(tree, node);
    return !json_member(node, "hitCount") || json_member(node, SIZE_KEY) || reading_decline(err);
}

static bool check_sizes(struct v8_tree *tree, struct error *err)
{
    double total = 0;

    array_each (node, &tree->nodes) {
        if (!(node->weight >= 0))
            return error_set(err, "corrupt: a node's " SIZE_KEY " is missing, negative or not a number");
        total += node->weight;
    }
    return total <= JSON_MAX_TOTAL || error_set(err, "corrupt: its total is too large");
}

/* The list of samples is not read: V8 rounds their sizes in another way, and older versions have none. */
static bool finish_heap(void *state, const struct json_ending *ending, struct error *err)
{
    struct v8_tree *tree = state;
    struct builder *builder = tree->reading->builder;

    if (!tree->nodes.count || isnan(array_last(&tree->nodes).weight))
        return reading_decline(err);
    if (!v8_tree_link(tree, err) || !check_sizes(tree, err))
        return false;
    free(v8_tree_join_equal_paths(tree));
    if (!v8_tree_make_stacks(tree, err))
        return false;
    builder_type(builder, "inuse_space", "bytes");
    reading_describe(tree->reading, "space", "bytes", 0);
    array_each (node, &tree->nodes)
        if (node->weight > 0)
            builder_sample(builder, (struct sample){.stack = node->stack},
                           (int64_t[]){llround(node->weight)});
    return true;
}

static void close_heap(void *tree)
{
    v8_tree_free(tree);
    free(tree);
}

static const struct json_route routes[] = {
    V8_ROUTES("head", .take = take_node, .begin = begin_node),
    V8_ROUTES("head.children[]...", .take = take_node, .begin = begin_node),
    {0},
};

static const struct json_format format = {
    .routes = routes, .open = open_heap, .finish = finish_heap, .close = close_heap};

static enum claim detect_heap(const char *head, size_t size)
{
    enum claim claim = json_claim(head, size, "\"" SIZE_KEY "\"", "\"callFrame\"");

    return head_mentions(head, size, "\"head\"") ? claim : MIN(claim, CLAIM_IF_NAMED);
}

const struct reader v8_heap_reader = {"V8 heapprofile", detect_heap, .json = &format,
                                      .preview = PREVIEW_WHOLE, .has_header = true};
