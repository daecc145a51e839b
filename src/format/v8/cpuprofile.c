/* V8's .cpuprofile: a call tree, and the node that each sample hit. Its times are in microseconds. */
#include <math.h>

#include "format/call_paths.h"
#include "format/json_formats.h"

#ifdef HAVE_JANSSON

struct tree_node {
    const struct json_t *json;
    uint32_t parent;
    uint32_t location; /* NONE for (root) */
    uint32_t visitor;  /* the node whose climb first passed here */
    uint32_t path;
    double hits, micros;
};

struct call_tree {
    const struct reading *reading;
    struct interner ids;
    struct call_paths paths;
    struct tree_node *nodes;
    uint32_t count;
    double hits, micros;
};

static uint32_t add_location(struct builder *builder, const struct json_t *frame)
{
    const char *given = json_text(json_member(frame, "functionName"));
    const char *file = json_text(json_member(frame, "url"));
    int32_t number = json_position(json_number(json_member(frame, "lineNumber")) + 1);
    int32_t column = json_position(json_number(json_member(frame, "columnNumber")) + 1);

    if (text_equal(given, "(root)"))
        return NONE;
    if (text_starts_with(file, "file://"))
        file += strlen("file://");

    /* Reports group by name, which would make one function of all that have none. */
    const char *slash = strrchr(file, '/');
    char *name = *given || !*file ? xstrdup(*given ? given : "(anonymous)")
                                  : xformat("(anonymous) %s:%d", slash ? slash + 1 : file, number);
    struct function function = {
        .name = builder_string(builder, name), .file = builder_string(builder, file), .start_line = number};
    struct line line = {.function = builder_function(builder, function), .number = number, .column = column};

    free(name);
    return builder_location(builder, NONE, 0, &line, 1);
}

static bool add_nodes(struct call_tree *tree, const struct json_t *list, struct error *err)
{
    for (uint32_t i = 0; i < tree->count; i++) {
        const struct json_t *json = json_item(list, i), *frame = json_member(json, "callFrame");
        double id = json_number(json_member(json, "id"));

        if (isnan(id) || !frame)
            return error_set(err, "corrupt: entry %u of the nodes lacks an id or a callFrame", i + 1);
        if (intern(&tree->ids, &id, sizeof id) != i)
            return error_set(err, "corrupt: two nodes have the id %.15g", id);
        tree->nodes[i] = (struct tree_node){.json = json,
                                            .parent = NONE,
                                            .location = add_location(tree->reading->builder, frame),
                                            .visitor = NONE};
    }
    return true;
}

static bool find_node(const struct call_tree *tree, const struct json_t *reference, uint32_t *index,
                      struct error *err)
{
    double id = json_number(reference);

    if (isnan(id))
        return error_set(err, "corrupt: a node's id is not a number");
    *index = intern_find(&tree->ids, &id, sizeof id);
    return *index != NONE || error_set(err, "corrupt: there is no node %.15g", id);
}

static double node_id(const struct tree_node *node)
{
    return json_number(json_member(node->json, "id"));
}

static bool set_parent(struct tree_node *node, uint32_t parent, struct error *err)
{
    if (node->parent != NONE && node->parent != parent)
        return error_set(err, "corrupt: node %.15g has two parents, or is in a cycle", node_id(node));
    node->parent = parent;
    return true;
}

static bool link_nodes(struct call_tree *tree, struct error *err)
{
    for (uint32_t i = 0; i < tree->count; i++) {
        const struct json_t *children = json_member(tree->nodes[i].json, "children");
        const struct json_t *parent = json_member(tree->nodes[i].json, "parent");
        uint32_t other;

        if (!isnan(json_number(parent)) &&
            !(find_node(tree, parent, &other, err) && set_parent(&tree->nodes[i], other, err)))
            return false;
        for (size_t child = 0; child < json_count(children); child++)
            if (!find_node(tree, json_item(children, child), &other, err) ||
                !set_parent(&tree->nodes[other], i, err))
                return false;
    }
    return true;
}

/* Climbs from each node to one that has its path, and gives paths on the way back. */
static bool find_paths(struct call_tree *tree, struct error *err)
{
    index_list climbed = {0};
    bool ok = true;

    for (uint32_t i = 0; ok && i < tree->count; i++) {
        uint32_t at = i;

        for (; at != NONE && tree->nodes[at].visitor == NONE; at = tree->nodes[at].parent) {
            tree->nodes[at].visitor = i;
            array_push(&climbed, at);
        }
        if (at != NONE && tree->nodes[at].visitor == i)
            ok = error_set(err, "corrupt: node %.15g is in a cycle", node_id(&tree->nodes[at]));
        while (ok && climbed.count) {
            struct tree_node *node = &tree->nodes[climbed.items[--climbed.count]];
            uint32_t caller = node->parent == NONE ? NONE : tree->nodes[node->parent].path;

            node->path =
                node->location == NONE ? caller : call_paths_enter(&tree->paths, caller, node->location);
        }
    }
    array_free(&climbed);
    return ok;
}

static bool count_samples(struct call_tree *tree, const struct json_t *samples, const struct json_t *deltas,
                          struct error *err)
{
    double now = 0;

    if (json_count(deltas) && json_count(deltas) != json_count(samples))
        return error_set(err, "corrupt: %zu samples have %zu timeDeltas", json_count(samples),
                         json_count(deltas));
    for (size_t i = 0; i < json_count(samples); i++) {
        uint32_t index;

        if (!find_node(tree, json_item(samples, i), &index, err))
            return false;
        now += json_count(deltas) ? json_number(json_item(deltas, i)) : 0;
        if (!isfinite(now))
            return error_set(err, "corrupt: entry %zu of the timeDeltas is no usable number", i + 1);
        /* V8 writes some samples out of order. A step back costs nothing, and is not counted twice. */
        tree->nodes[index].micros += fmax(now - tree->micros, 0);
        tree->micros = fmax(now, tree->micros);
        tree->nodes[index].hits++;
        tree->hits++;
    }
    return true;
}

static bool count_hits(struct call_tree *tree, struct error *err)
{
    for (struct tree_node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
        double hits = json_number(json_member(node->json, "hitCount"));

        if (hits < 0)
            return error_set(err, "corrupt: node %.15g has a negative hitCount", node_id(node));
        node->hits = isnan(hits) ? 0 : round(hits);
        tree->hits += node->hits;
    }
    return true;
}

/* Nodes that differ only in their ids become one sample, or every report would walk the stack for each. */
static void join_equal_paths(struct call_tree *tree)
{
    struct interner seen = {0};
    index_list firsts = {0};

    for (uint32_t i = 0; i < tree->count; i++) {
        struct tree_node *node = &tree->nodes[i];
        uint32_t index = intern(&seen, &node->path, sizeof node->path);

        if (index >= firsts.count) {
            array_push(&firsts, i);
            continue;
        }
        tree->nodes[firsts.items[index]].hits += node->hits;
        tree->nodes[firsts.items[index]].micros += node->micros;
        node->hits = node->micros = 0;
    }
    intern_free(&seen);
    array_free(&firsts);
}

static bool add_samples(struct call_tree *tree, struct error *err)
{
    struct builder *builder = tree->reading->builder;
    double nanos = 0;
    bool ok = true;

    join_equal_paths(tree);
    for (uint32_t i = 0; ok && i < tree->count; i++) {
        if (tree->nodes[i].hits == 0)
            continue;

        int64_t before = llround(nanos); /* rounding the running sum keeps the total */

        nanos += tree->nodes[i].micros * 1e3;
        builder_sample(builder,
                       (struct sample){.stack = call_paths_stack(&tree->paths, tree->nodes[i].path, builder)},
                       (int64_t[]){llround(tree->nodes[i].hits), llround(nanos) - before});
        ok = json_check_stacks(tree->reading, err) &&
             progress_step(tree->reading->progress, "Indexing", i, tree->count, err);
    }
    return ok;
}

static bool weigh(struct call_tree *tree, const struct json_t *root, struct error *err)
{
    struct builder *builder = tree->reading->builder;
    const struct json_t *samples = json_member(root, "samples");
    double span =
        fmax(json_number(json_member(root, "endTime")) - json_number(json_member(root, "startTime")), 0);

    if (!(json_count(samples) ? count_samples(tree, samples, json_member(root, "timeDeltas"), err)
                              : count_hits(tree, err)))
        return false;
    if (fmax(tree->hits, fmax(span, tree->micros) * 1e3) > JSON_MAX_TOTAL)
        return error_set(err, "corrupt: its total is too large");
    if (tree->micros == 0 && tree->hits > 0) {
        tree->micros = span;
        for (uint32_t i = 0; i < tree->count; i++)
            tree->nodes[i].micros = span * tree->nodes[i].hits / tree->hits;
    }
    builder_type(builder, "samples", "count");
    if (tree->micros > 0 || tree->hits == 0)
        builder_type(builder, "cpu", "nanoseconds");
    builder->profile->duration_nanos = llround(span * 1e3);
    builder_input(builder, (struct input){.name = builder_string(builder, tree->reading->name),
                                          .duration_nanos = builder->profile->duration_nanos});
    return true;
}

static bool read_v8(const struct reading *reading, const struct json_t *root, struct error *err)
{
    /* The inspector's reply to Profiler.stop is often saved with its wrapping. */
    if (json_member(root, "profile"))
        root = json_member(root, "profile");

    const struct json_t *list = json_member(root, "nodes");

    if (!json_member(json_item(list, 0), "callFrame"))
        return reading_decline(err);

    struct call_tree tree = {.reading = reading, .count = (uint32_t)json_count(list)};

    tree.nodes = xcalloc(tree.count, sizeof *tree.nodes);

    bool ok = add_nodes(&tree, list, err) && link_nodes(&tree, err) && find_paths(&tree, err) &&
              weigh(&tree, root, err) && add_samples(&tree, err);

    intern_free(&tree.ids);
    call_paths_free(&tree.paths);
    free(tree.nodes);
    return ok;
}

#else
#define read_v8 NULL
#endif

static enum claim detect_v8(const char *head, size_t size)
{
    return json_claim(head, size, "\"callFrame\"", "\"timeDeltas\"");
}

const struct reader v8_reader = {"V8 cpuprofile", detect_v8, .read_document = read_v8,
                                 .preview = PREVIEW_WHOLE};
