/* V8's call tree: a list of nodes that refer to each other by id, or nodes nested under a head. */
#ifndef FORMAT_V8_TREE_H
#define FORMAT_V8_TREE_H

#include "format/call_paths.h"
#include "format/json_formats.h"
#include "format/number_list.h"

/* The inspector's reply is often saved with its wrapping. The rest is that of a struct json_route. */
/* clang-format off */
#define V8_WRAPPED_ROUTES(name, ...) \
    {.path = "result." name, __VA_ARGS__}, {.path = "profile." name, __VA_ARGS__}, \
    {.path = "result.profile." name, __VA_ARGS__}
#define V8_ROUTES(name, ...) {.path = (name), __VA_ARGS__}, V8_WRAPPED_ROUTES(name, __VA_ARGS__)
/* clang-format on */

struct v8_node {
    uint32_t parent;
    uint32_t location; /* NONE for (root) */
    union {
        uint32_t path;  /* after v8_tree_link */
        uint32_t stack; /* after v8_tree_make_stacks, if it has weight */
    };
    bool is_idle;
    double weight; /* NAN if it states none */
};

/* Starts as zeros, but for the first two. */
struct v8_tree {
    const struct reading *reading;
    const char *weight_key;
    ARRAY(struct v8_node) nodes; /* a head is the last */
    struct interner ids;
    struct call_paths paths;

    /* Of each listed node: twice its number of children, plus one if it names a parent; that parent; those
     * children. */
    struct number_list links;
    index_list orphans, marks; /* nested nodes whose parents are open, and where those of each begin */
    struct error fault;        /* the first among nested nodes, which may yet prove to be of no profile */
};

/* NONE for (root). */
uint32_t v8_frame_location(struct builder *builder, const struct json *call_frame);

bool v8_tree_add_listed(struct v8_tree *tree, const struct json *node, struct error *err);
/* A nested node is added after its children. */
void v8_tree_begin_nested(struct v8_tree *tree);
void v8_tree_add_nested(struct v8_tree *tree, const struct json *node);
/* After the last node. */
bool v8_tree_link(struct v8_tree *tree, struct error *err);

/* The index of the node with this id, and the reverse. */
bool v8_tree_find(const struct v8_tree *tree, double id, uint32_t *index, struct error *err);
double v8_tree_id(const struct v8_tree *tree, size_t index);
/*
 * Nodes that differ only in their ids become one, or every report would walk the stack for each. Returns a
 * new array with the one that each has joined, and that has its weight.
 */
uint32_t *v8_tree_join_equal_paths(struct v8_tree *tree);
/* Frees all but the nodes. */
bool v8_tree_make_stacks(struct v8_tree *tree, struct error *err);
void v8_tree_free(struct v8_tree *tree);

#endif
