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

static bool add_node(struct v8_tree *tree, const struct json *json, uint32_t parent, struct error *err)
{
    const struct json *given = json_member(json, "callFrame"), *frame = given ? given : json;
    double id = json_number(json_member(json, "id"));

    /* Nested nodes need no id, and get one that no number in JSON can equal. */
    if ((isnan(id) ? intern_pair(&tree->ids, (uint32_t)tree->nodes.count, UINT32_MAX)
                   : intern(&tree->ids, &id, sizeof id)) != tree->nodes.count)
        return error_set(err, "corrupt: two nodes have the id %.15g", id);
    if (!json_has_members(frame) && !given)
        return error_set(err, "corrupt: a child is not a node");

    /* A callFrame counts lines from 0, and a node of the old form from 1. */
    struct v8_node node = {.json = json,
                           .parent = parent,
                           .location = add_location(tree->builder, frame, !given),
                           .visitor = NONE};

    node.is_idle = text_equal(json_text(json_member(frame, "functionName")), "(idle)");
    array_push(&tree->nodes, node);
    return true;
}

bool v8_tree_find(const struct v8_tree *tree, const struct json *reference, uint32_t *index,
                  struct error *err)
{
    double id = json_number(reference);

    if (isnan(id))
        return error_set(err, "corrupt: a node's id is not a number");
    *index = intern_find(&tree->ids, &id, sizeof id);
    return *index != NONE || error_set(err, "corrupt: there is no node %.15g", id);
}

double v8_node_id(const struct v8_node *node)
{
    return json_number(json_member(node->json, "id"));
}

static bool set_parent(struct v8_node *node, uint32_t parent, struct error *err)
{
    if (node->parent != NONE && node->parent != parent)
        return error_set(err, "corrupt: node %.15g has two parents, or is in a cycle", v8_node_id(node));
    node->parent = parent;
    return true;
}

static bool link_nodes(struct v8_tree *tree, struct error *err)
{
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const struct json *children = json_member(tree->nodes.items[i].json, "children");
        const struct json *parent = json_member(tree->nodes.items[i].json, "parent");
        uint32_t other;

        if (!isnan(json_number(parent)) &&
            !(v8_tree_find(tree, parent, &other, err) && set_parent(&tree->nodes.items[i], other, err)))
            return false;
        for (size_t child = 0; child < json_count(children); child++)
            if (!v8_tree_find(tree, json_item(children, child), &other, err) ||
                !set_parent(&tree->nodes.items[other], i, err))
                return false;
    }
    return true;
}

/* Climbs from each node to one that has its path, and gives paths on the way back. */
static bool find_paths(struct v8_tree *tree, struct error *err)
{
    index_list climbed = {0};
    bool ok = true;

    for (uint32_t i = 0; ok && i < tree->nodes.count; i++) {
        uint32_t at = i;

        for (; at != NONE && tree->nodes.items[at].visitor == NONE; at = tree->nodes.items[at].parent) {
            tree->nodes.items[at].visitor = i;
            array_push(&climbed, at);
        }
        if (at != NONE && tree->nodes.items[at].visitor == i)
            ok = error_set(err, "corrupt: node %.15g is in a cycle", v8_node_id(&tree->nodes.items[at]));
        while (ok && climbed.count) {
            struct v8_node *node = &tree->nodes.items[climbed.items[--climbed.count]];
            uint32_t caller = node->parent == NONE ? NONE : tree->nodes.items[node->parent].path;

            node->path =
                node->location == NONE ? caller : call_paths_enter(&tree->paths, caller, node->location);
        }
    }
    array_free(&climbed);
    return ok;
}

bool v8_tree_read_list(struct v8_tree *tree, const struct json *list, struct error *err)
{
    for (size_t i = 0; i < json_count(list); i++) {
        const struct json *json = json_item(list, i);

        if (isnan(json_number(json_member(json, "id"))) || !json_member(json, "callFrame"))
            return error_set(err, "corrupt: entry %zu of the nodes lacks an id or a callFrame", i + 1);
        if (!add_node(tree, json, NONE, err))
            return false;
    }
    return link_nodes(tree, err) && find_paths(tree, err);
}

bool v8_tree_read_nested(struct v8_tree *tree, const struct json *head, struct error *err)
{
    bool ok = add_node(tree, head, NONE, err);

    for (uint32_t i = 0; ok && i < tree->nodes.count; i++) {
        const struct json *children = json_member(tree->nodes.items[i].json, "children");

        for (size_t child = 0; ok && child < json_count(children); child++)
            ok = add_node(tree, json_item(children, child), i, err);
    }
    return ok && find_paths(tree, err);
}

void v8_tree_free(struct v8_tree *tree)
{
    intern_free(&tree->ids);
    call_paths_free(&tree->paths);
    array_free(&tree->nodes);
}
