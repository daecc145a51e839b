/* The few nodes and calls that a picture of the call graph has room for. */
#ifndef REPORT_GRAPH_CALLGRAPH_H
#define REPORT_GRAPH_CALLGRAPH_H

#include "analysis/paths.h"
#include "report/table.h"

/* A node, or with `call_tree` one of the places where it is called. */
struct vertex {
    uint32_t node;
    struct amount flat, cum;
    uint32_t branch; /* with `call_tree` */
};

struct arc {
    uint32_t from, to; /* vertices */
    struct amount amount;
    bool inlined, bridged;
};

struct callgraph {
    struct node_report table; /* without `call_tree`, its ranking lists the vertices */
    ARRAY(struct vertex) vertices;
    ARRAY(struct arc) arcs;
    size_t eligible; /* vertices, before the node count was applied */
};

/* Free the graph even if this fails. */
bool callgraph_build(struct callgraph *graph, const struct report *report, struct error *err);
void callgraph_free(struct callgraph *graph);

#endif
