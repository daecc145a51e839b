#include "format/v8/tree.h"

#include <math.h>

static uint32_t add_location(struct builder *builder, const struct json *frame, int first_line)
{
    const char *given = json_text(json_member(frame, "functionName"));
    const char *file = json_text(json_member(frame, "url"));
    int32_t number = json_position(json_number(json_member(frame, "lineNumber")) + 1 - first_line);
    int32_t column = json_position(json_number(json_member(frame, "columnNumber")) + 1 - first_line);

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

uint32_t v8_frame_location(struct builder *builder, const struct json *call_frame)
{
    return add_location(builder, call_frame, 0);
}

static bool add_node(struct v8_tree *tree, const struct json *json, struct error *err)
{
    const struct json *given = json_member(json, "callFrame"), *frame = given ? given : json;
    double id = json_number(json_member(json, "id"));
    size_t index = tree->nodes.count;

    /* A callFrame counts lines from 0, and a node of the old form from 1. */
    array_push(&tree->nodes, (struct v8_node){.parent = NONE,
                                              .location = add_location(tree->reading->builder, frame, !given),
                                              .is_idle = text_equal(
                                                  json_text(json_member(frame, "functionName")), "(idle)"),
                                              .weight = json_number(json_member(json, tree->weight_key))});
    /* Nested nodes need no id, and get one that no number in JSON can equal. */
    if ((isnan(id) ? intern_pair(&tree->ids, (uint32_t)index, UINT32_MAX)
                   : intern(&tree->ids, &id, sizeof id)) != index)
        return error_set(err, "corrupt: two nodes have the id %.15g", id);
    return given || json_has_members(frame) || error_set(err, "corrupt: a child is not a node");
}

bool v8_tree_add_listed(struct v8_tree *tree, const struct json *node, struct error *err)
{
    const struct json *children = json_member(node, "children");

    if (isnan(json_number(json_member(node, "id"))) || !json_member(node, "callFrame"))
        return error_set(err, "corrupt: entry %zu of the nodes lacks an id or a callFrame",
                         tree->nodes.count + 1);

    double parent = json_number(json_member(node, "parent"));

    number_list_add(&tree->links, (double)(2 * json_count(children) + (isnan(parent) ? 0 : 1)));
    if (!isnan(parent))
        number_list_add(&tree->links, parent);
    json_each (child, children)
        number_list_add(&tree->links, json_number(child));
    return add_node(tree, node, err);
}

void v8_tree_begin_nested(struct v8_tree *tree)
{
    array_push(&tree->marks, (uint32_t)tree->orphans.count);
}

void v8_tree_add_nested(struct v8_tree *tree, const struct json *node)
{
    uint32_t index = (uint32_t)tree->nodes.count, mark = tree->marks.items[--tree->marks.count];
    struct error fault;

    if (!add_node(tree, node, &fault) && !*tree->fault.message)
        tree->fault = fault;
    while (tree->orphans.count > mark)
        tree->nodes.items[tree->orphans.items[--tree->orphans.count]].parent = index;
    array_push(&tree->orphans, index);
}

bool v8_tree_find(const struct v8_tree *tree, double id, uint32_t *index, struct error *err)
{
    if (isnan(id))
        return error_set(err, "corrupt: a node's id is not a number");
    /* V8 mostly numbers them in order, from 1. */
    if (id >= 1 && id <= (double)tree->nodes.count && v8_tree_id(tree, (size_t)id - 1) == id)
        *index = (uint32_t)id - 1;
    else
        *index = intern_find(&tree->ids, &id, sizeof id);
    return *index != NONE || error_set(err, "corrupt: there is no node %.15g", id);
}

double v8_tree_id(const struct v8_tree *tree, size_t index)
{
    return ((const double *)intern_item(&tree->ids, 0))[index];
}

static bool set_parent(struct v8_tree *tree, uint32_t child, uint32_t parent, struct error *err)
{
    struct v8_node *node = &tree->nodes.items[child];

    if (node->parent != NONE && node->parent != parent)
        return error_set(err, "corrupt: node %.15g has two parents, or is in a cycle",
                         v8_tree_id(tree, child));
    node->parent = parent;
    return true;
}

static bool follow_links(struct v8_tree *tree, struct error *err)
{
    struct number_cursor cursor = {0};

    for (uint32_t i = 0; tree->links.count && i < tree->nodes.count; i++) {
        size_t counts = (size_t)number_list_next(&tree->links, &cursor);
        uint32_t other;

        if (counts % 2 && !(v8_tree_find(tree, number_list_next(&tree->links, &cursor), &other, err) &&
                            set_parent(tree, i, other, err)))
            return false;
        for (size_t child = 0; child < counts / 2; child++)
            if (!v8_tree_find(tree, number_list_next(&tree->links, &cursor), &other, err) ||
                !set_parent(tree, other, i, err))
                return false;
    }
    number_list_free(&tree->links);
    return true;
}

/* Climbs from each node to one that has its path, and gives paths on the way back. */
static bool find_paths(struct v8_tree *tree, struct error *err)
{
    uint32_t *visitors = indices_new(tree->nodes.count); /* the node whose climb first passed each */
    index_list climbed = {0};
    bool ok = true;

    for (uint32_t i = 0; ok && i < tree->nodes.count; i++) {
        uint32_t at = i;

        for (; at != NONE && visitors[at] == NONE; at = tree->nodes.items[at].parent) {
            visitors[at] = i;
            array_push(&climbed, at);
        }
        if (at != NONE && visitors[at] == i)
            ok = error_set(err, "corrupt: node %.15g is in a cycle", v8_tree_id(tree, at));
        while (ok && climbed.count) {
            struct v8_node *node = &tree->nodes.items[climbed.items[--climbed.count]];
            uint32_t caller = node->parent == NONE ? NONE : tree->nodes.items[node->parent].path;

            node->path =
                node->location == NONE ? caller : call_paths_enter(&tree->paths, caller, node->location);
        }
    }
    array_free(&climbed);
    free(visitors);
    return ok;
}

bool v8_tree_link(struct v8_tree *tree, struct error *err)
{
    if (*tree->fault.message) {
        *err = tree->fault;
        return false;
    }
    return follow_links(tree, err) && find_paths(tree, err);
}

uint32_t *v8_tree_join_equal_paths(struct v8_tree *tree)
{
    size_t empty = tree->paths.stacks.count;
    uint32_t *firsts = indices_new(empty + 1), *joined = indices_new(tree->nodes.count);

    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        struct v8_node *node = &tree->nodes.items[i];
        uint32_t *first = &firsts[MIN(node->path, empty)];

        if (*first == NONE) {
            *first = i;
        } else {
            tree->nodes.items[*first].weight += node->weight;
            node->weight = 0;
        }
        joined[i] = *first;
    }
    free(firsts);
    return joined;
}

bool v8_tree_make_stacks(struct v8_tree *tree, struct error *err)
{
    const struct reading *reading = tree->reading;

    intern_free(&tree->ids);
    for (size_t i = 0; i < tree->nodes.count; i++) {
        struct v8_node *node = &tree->nodes.items[i];

        if (node->weight > 0 &&
            !(call_paths_stack(&tree->paths, node->path, reading->builder, &node->stack, err) &&
              json_check_stacks(reading, err)))
            return false;
        if (!progress_step(reading->progress, "Indexing", i, tree->nodes.count, err))
            return false;
    }
    call_paths_free(&tree->paths);
    return true;
}

void v8_tree_free(struct v8_tree *tree)
{
    array_free(&tree->nodes);
    intern_free(&tree->ids);
    call_paths_free(&tree->paths);
    number_list_free(&tree->links);
    array_free(&tree->orphans);
    array_free(&tree->marks);
}
