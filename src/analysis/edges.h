/* Calls between nodes. They cost a pass over all rows, so they are gathered only for nodes that are shown. */
#ifndef ANALYSIS_EDGES_H
#define ANALYSIS_EDGES_H

#include "compare/comparison.h"

struct edge {
    uint32_t caller, callee;
    struct pair value, count;
    bool inlined;    /* in every row that adds to it */
    bool bridged;    /* in some row, it passes over nodes that were trimmed */
    uint8_t verdict; /* if the result has a comparison */
};

typedef ARRAY(struct edge) edge_list;

/* Each array has a place for each node. */
struct edge_request {
    const struct ranking *ranking; /* how the graph was trimmed; NULL for not at all */
    const bool *into;              /* gather the edges into these nodes */
    const bool *out_of;            /* and out of these; may be NULL */
};

/* Heaviest first, then by name. */
bool edges_gather(const struct result *result, struct edge_request request, const struct progress *progress,
                  edge_list *edges, struct error *err);

enum inlining { INLINED_NEVER, INLINED_ALWAYS, INLINED_SOMETIMES };

/* A new array with an `enum inlining` for each node, judged by the edges into it. */
bool edges_find_inlining(const struct result *result, const struct ranking *ranking,
                         const struct progress *progress, uint8_t **out, struct error *err);

#endif
