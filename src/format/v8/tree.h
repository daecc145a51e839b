/* V8's call tree: a list of nodes that refer to each other by id or, in the old form, nested nodes. */
#ifndef FORMAT_V8_TREE_H
#define FORMAT_V8_TREE_H

#include "format/call_paths.h"
#include "format/json_formats.h"

struct v8_node {
    const struct json *json;
    uint32_t parent;
    uint32_t location; /* NONE for (root) */
    uint32_t visitor;  /* the node whose climb first passed here */
    uint32_t path;
    bool is_idle;
    double hits; /* for the caller to fill in */
};

/* Starts as zeros, but for the builder. */
struct v8_tree {
    struct builder *builder;
    struct interner ids;
    struct call_paths paths;
    ARRAY(struct v8_node) nodes;
};

/* NONE for (root). */
uint32_t v8_frame_location(struct builder *builder, const struct json *call_frame);

bool v8_tree_read_list(struct v8_tree *tree, const struct json *list, struct error *err);
bool v8_tree_read_nested(struct v8_tree *tree, const struct json *head, struct error *err);
/* The index of the node whose id is `reference`. */
bool v8_tree_find(const struct v8_tree *tree, const struct json *reference, uint32_t *index,
                  struct error *err);
double v8_node_id(const struct v8_node *node);
void v8_tree_free(struct v8_tree *tree);

#endif
