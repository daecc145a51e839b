#include "report/graph/callgraph.h"

#include <math.h>

#include "analysis/calltree.h"
#include "analysis/edges.h"

#define GRAPH_NODES 80

static double size_of(const struct callgraph *graph, struct amount amount)
{
    return fabs((double)result_net(graph->table.result, amount.value));
}

struct candidate {
    uint32_t vertex;
    double heaviest_in, heaviest_out, interest;
};

static int compare_candidates(const void *left, const void *right, void *context)
{
    const struct candidate *a = left, *b = right;
    int order = ORDER(b->interest, a->interest);

    return order ? order : ORDER(a->vertex, b->vertex);
}

/*
 * Keeps the vertices where cost is spent, forks, joins or begins, and removes all arcs. A vertex that hands
 * everything from one caller to one callee says little that a bridging arc does not.
 */
static void keep_interesting(struct callgraph *graph, int count)
{
    size_t total = graph->eligible = graph->vertices.count, kept = 0;
    struct candidate *candidates = xcalloc(total, sizeof *candidates);
    bool *chosen = xcalloc(total, sizeof *chosen);

    array_each (arc, &graph->arcs) {
        double size = size_of(graph, arc->amount);

        candidates[arc->to].heaviest_in = fmax(candidates[arc->to].heaviest_in, size);
        candidates[arc->from].heaviest_out = fmax(candidates[arc->from].heaviest_out, size);
    }
    for (uint32_t i = 0; i < total; i++) {
        double flat = size_of(graph, graph->vertices.items[i].flat);
        double cum = size_of(graph, graph->vertices.items[i].cum);
        double joins = fmax(cum - candidates[i].heaviest_in, 0);
        double forks = candidates[i].heaviest_out > 0 ? fmax(cum - flat - candidates[i].heaviest_out, 0) : 0;

        candidates[i].vertex = i;
        candidates[i].interest = 3 * flat + forks + joins + cum / 10;
    }
    sort_items(candidates, total, sizeof *candidates, compare_candidates, NULL);
    for (size_t i = 0; i < total; i++)
        chosen[candidates[i].vertex] = count <= 0 || i < (size_t)count;
    for (size_t i = 0; i < total; i++)
        if (chosen[i])
            graph->vertices.items[kept++] = graph->vertices.items[i];
    graph->vertices.count = kept;
    graph->arcs.count = 0;
    free(chosen);
    free(candidates);
}

/* Makes the ranking list the vertices, and adds the calls between them, heaviest first. */
static bool link_nodes(struct callgraph *graph, struct error *err)
{
    const struct result *result = graph->table.result;
    struct ranking *ranking = &graph->table.ranking;
    uint32_t *vertex_of = indices_new(result->nodes.count);
    edge_list edges;

    memset(ranking->listed, 0, result->nodes.count * sizeof *ranking->listed);
    ranking->nodes.count = 0;
    array_each (vertex, &graph->vertices) {
        vertex_of[vertex->node] = (uint32_t)ranking->nodes.count;
        ranking->listed[vertex->node] = true;
        array_push(&ranking->nodes, vertex->node);
    }

    /* This bridges every unlisted node, even one that a diff cancels out, and keeps the light edges. */
    struct ranking bridging = {
        .nodes = ranking->nodes, .listed = ranking->listed, .eligible = result->nodes.count};
    bool ok = edges_gather(result, (struct edge_request){&bridging, ranking->listed, NULL},
                           graph->table.report->cache->progress, &edges, err);

    array_each (edge, &edges)
        array_push(&graph->arcs, (struct arc){vertex_of[edge->caller],
                                              vertex_of[edge->callee],
                                              {edge->value, edge->count},
                                              edge->inlined,
                                              edge->bridged});
    array_free(&edges);
    free(vertex_of);
    return ok;
}

/* The arcs kept so far, chained by the vertex that they leave. */
struct routes {
    uint32_t *first, *next;
    uint32_t *seen_by; /* for each vertex, the last search that reached it */
    index_list pending;
};

static bool has_route(const struct callgraph *graph, struct routes *routes, struct arc arc, uint32_t search)
{
    routes->pending.count = 0;
    for (array_push(&routes->pending, arc.from); routes->pending.count;) {
        uint32_t from = routes->pending.items[--routes->pending.count];

        for (uint32_t i = routes->first[from]; i != NONE; i = routes->next[i]) {
            uint32_t to = graph->arcs.items[i].to;

            if (to == arc.to)
                return true;
            if (routes->seen_by[to] != search)
                array_push(&routes->pending, to);
            routes->seen_by[to] = search;
        }
    }
    return false;
}

/* Leaves out light arcs, and bridges that heavier arcs go round. No vertex loses its heaviest caller. */
static bool thin_arcs(struct callgraph *graph, struct error *err)
{
    size_t count = graph->vertices.count;
    struct routes routes = {indices_new(count), indices_new(graph->arcs.count), indices_new(count), {0}};
    bool *is_called = xcalloc(count, sizeof *is_called), ok = true;
    uint32_t kept = 0;

    for (uint32_t i = 0; ok && i < graph->arcs.count; i++) {
        struct arc arc = graph->arcs.items[i];
        bool is_light = size_of(graph, arc.amount) < (double)graph->table.ranking.edge_cutoff;

        ok = progress_step(graph->table.report->cache->progress, "Choosing calls", i, graph->arcs.count, err);
        if (is_called[arc.to] && (is_light || (arc.bridged && has_route(graph, &routes, arc, i))))
            continue;
        is_called[arc.to] = true;
        routes.next[kept] = routes.first[arc.from];
        routes.first[arc.from] = kept;
        graph->arcs.items[kept++] = arc;
    }
    graph->arcs.count = kept;
    free(routes.first);
    free(routes.next);
    free(routes.seen_by);
    array_free(&routes.pending);
    free(is_called);
    return ok;
}

static bool build_graph(struct callgraph *graph, struct trimming trimming, struct error *err)
{
    const struct result *result = graph->table.result;

    array_each (node, &graph->table.ranking.nodes)
        array_push(&graph->vertices, (struct vertex){*node, node_amount(result, *node, false),
                                                     node_amount(result, *node, true), NONE});
    if (!link_nodes(graph, err))
        return false;
    keep_interesting(graph, trimming.node_count);
    return link_nodes(graph, err) && thin_arcs(graph, err);
}

/* Paths do not record inlining, so one of the branch's rows speaks for all. */
static bool is_inlined(const struct calltree *tree, const struct branch *branch, struct walk *walk)
{
    const struct result *result = tree->result;

    if (!result->nodes.items[branch->node].ever_inlined)
        return false;
    result_walk(result, calltree_some_row(tree, branch), walk);
    return frame_is_inlined(walk->frames.items[branch->depth - 1]);
}

/* Joins each vertex to its nearest ancestor. */
static void link_branches(struct callgraph *graph, const struct calltree *tree)
{
    uint32_t *nearest = indices_new(tree->branches.count);

    for (uint32_t i = 0; i < graph->vertices.count; i++)
        nearest[graph->vertices.items[i].branch] = i;
    for (uint32_t i = TREE_ROOT + 1; i < tree->branches.count; i++) { /* parents come first */
        const struct branch *branch = calltree_at(tree, i);
        uint32_t above = nearest[branch->parent];

        if (nearest[i] == NONE)
            nearest[i] = above;
        else if (above != NONE)
            array_push(&graph->arcs,
                       (struct arc){above, nearest[i], branch->cum,
                                    .bridged = graph->vertices.items[above].branch != branch->parent});
    }
    free(nearest);
}

static bool add_branches(struct callgraph *graph, struct calltree *tree, struct trimming trimming,
                         struct error *err)
{
    const struct result *result = graph->table.result;
    int64_t whole = result_net(result, calltree_expand(tree, TREE_ROOT)->cum.value);
    int64_t cutoff = ranking_cutoff(whole, trimming.node_fraction);

    for (uint32_t i = TREE_ROOT + 1; i < tree->branches.count; i++) {
        if (!progress_step(graph->table.report->cache->progress, "Following calls", i, tree->branches.count,
                           err))
            return false;
        if (pair_size(calltree_at(tree, i)->cum.value) < cutoff)
            continue;

        const struct branch *branch = calltree_expand(tree, i);
        int64_t flat = result_net(result, branch->flat.value), cum = result_net(result, branch->cum.value);

        if ((flat || cum) && llabs(cum) >= cutoff && !(trimming.drop_negative && (flat ? flat : cum) < 0))
            array_push(&graph->vertices, (struct vertex){branch->node, branch->flat, branch->cum, i});
    }
    return true;
}

static bool build_tree(struct callgraph *graph, struct trimming trimming, struct error *err)
{
    struct calltree tree;
    bool ok = calltree_init(&tree, graph->table.result, false, graph->table.report->cache->progress, err);

    if (ok) {
        struct walk walk = {0};

        ok = add_branches(graph, &tree, trimming, err);
        link_branches(graph, &tree);
        keep_interesting(graph, trimming.node_count);
        link_branches(graph, &tree);
        array_each (arc, &graph->arcs)
            arc->inlined =
                is_inlined(&tree, calltree_at(&tree, graph->vertices.items[arc->to].branch), &walk);
        walk_free(&walk);
        calltree_free(&tree);
    }
    return ok;
}

bool callgraph_build(struct callgraph *graph, const struct report *report, struct error *err)
{
    struct trimming trimming = settings_trimming(report->settings, GRAPH_NODES), uncounted = trimming;

    *graph = (struct callgraph){0};
    uncounted.node_count = 0;
    uncounted.sort = SORT_CUM;
    return table_open(&graph->table, report, uncounted, err) &&
           (report->settings->call_tree ? build_tree : build_graph)(graph, trimming, err);
}

void callgraph_free(struct callgraph *graph)
{
    table_close(&graph->table);
    array_free(&graph->vertices);
    array_free(&graph->arcs);
}
