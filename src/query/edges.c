#include "query/edges.h"

enum { WANT_INTO = 1, WANT_OUT_OF = 2, PRESENT = 4 };

struct gatherer {
    uint8_t *wants; /* for each node */
    struct interner keys;
    edge_list edges;
    size_t run_count;      /* 0 unless comparing */
    ARRAY(int64_t) by_run; /* for each edge and run */
    index_list last_row;   /* for each edge, so that recursion counts once */
    uint32_t *recent;      /* for each node: the edge last used into it, which is usually the next one too */
};

static void add_call(struct gatherer *gatherer, uint32_t caller, frame callee, bool bridged, uint32_t row,
                     const struct row *amounts)
{
    uint32_t node = frame_node(callee);
    uint32_t index = gatherer->recent[node];

    if (index >= gatherer->edges.count || gatherer->edges.items[index].caller != caller)
        index = gatherer->recent[node] = intern_pair(&gatherer->keys, caller, node);
    if (index >= gatherer->edges.count) {
        array_push(&gatherer->edges, (struct edge){.caller = caller, .callee = node, .inlined = true});
        array_push(&gatherer->last_row, NONE);
        for (size_t run = 0; run < gatherer->run_count; run++)
            array_push(&gatherer->by_run, 0);
    }
    if (gatherer->last_row.items[index] == row)
        return;

    struct edge *edge = &gatherer->edges.items[index];

    gatherer->last_row.items[index] = row;
    pair_add(&edge->value, amounts->value);
    pair_add(&edge->count, amounts->count);
    if (gatherer->by_run.count)
        gatherer->by_run.items[index * gatherer->run_count + amounts->input] += pair_either(amounts->value);
    edge->inlined &= frame_is_inlined(callee);
    edge->bridged |= bridged;
}

static void add_row(struct gatherer *gatherer, const struct walk *walk, uint32_t row,
                    const struct row *amounts)
{
    const uint8_t *wants = gatherer->wants;
    const frame *previous = NULL;

    for (const frame *at = walk->frames.items, *end = at + walk->frames.count; at < end; at++) {
        uint32_t node = frame_node(*at);

        if (!(wants[node] & PRESENT))
            continue;
        if (previous && frame_node(*previous) != node &&
            ((wants[node] & WANT_INTO) || (wants[frame_node(*previous)] & WANT_OUT_OF)))
            add_call(gatherer, frame_node(*previous), *at, previous + 1 != at, row, amounts);
        previous = at;
    }
}

static int compare_edges(const void *left, const void *right, void *context)
{
    const struct result *result = context;
    const struct edge *a = left, *b = right;
    int order = ORDER(llabs(result_net(result, b->value)), llabs(result_net(result, a->value)));

    order = order ? order : strcmp(result_label(result, a->caller), result_label(result, b->caller));
    return order ? order : strcmp(result_label(result, a->callee), result_label(result, b->callee));
}

static void drop_light_edges(const struct result *result, const struct ranking *ranking, edge_list *edges)
{
    size_t kept = 0;

    array_each (edge, edges)
        if (!ranking->listed[edge->callee] || llabs(result_net(result, edge->value)) >= ranking->edge_cutoff)
            edges->items[kept++] = *edge;
    edges->count = kept;
}

bool edges_gather(const struct result *result, struct edge_request request, const struct progress *progress,
                  edge_list *edges, struct error *err)
{
    size_t node_count = result->nodes.count;
    struct gatherer gatherer = {.wants = xcalloc(node_count, 1),
                                .recent = indices_new(node_count),
                                .run_count = result->comparison ? result->profile->inputs.count : 0};
    bool bridging = request.ranking && ranking_is_trimmed(request.ranking);
    bool any = false, ok = true;
    struct walk walk = {0};

    for (size_t node = 0; node < node_count; node++) {
        gatherer.wants[node] = (uint8_t)((request.into[node] ? WANT_INTO : 0) |
                                         (request.out_of && request.out_of[node] ? WANT_OUT_OF : 0));
        any |= gatherer.wants[node] != 0;
        if (!bridging || request.ranking->listed[node])
            gatherer.wants[node] |= PRESENT;
    }
    for (uint32_t i = 0; ok && any && i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];

        ok = progress_step(progress, "Following calls", i, result->rows.count, err);
        if (result_net(result, row->value) || (result->query.mean && result_net(result, row->count))) {
            result_walk(result, row, &walk);
            add_row(&gatherer, &walk, i, row);
        }
    }
    for (size_t i = 0; gatherer.by_run.count && i < gatherer.edges.count; i++)
        gatherer.edges.items[i].verdict =
            (uint8_t)comparison_judge(result->comparison, gatherer.by_run.items + i * gatherer.run_count);
    if (request.ranking)
        drop_light_edges(result, request.ranking, &gatherer.edges);
    array_sort(&gatherer.edges, compare_edges, result);
    if (!ok)
        array_free(&gatherer.edges);
    *edges = gatherer.edges;
    walk_free(&walk);
    free(gatherer.wants);
    free(gatherer.recent);
    intern_free(&gatherer.keys);
    array_free(&gatherer.last_row);
    array_free(&gatherer.by_run);
    return ok;
}

bool edges_find_inlining(const struct result *result, const struct ranking *ranking,
                         const struct progress *progress, uint8_t **out, struct error *err)
{
    bool *candidates = xcalloc(result->nodes.count, sizeof *candidates);
    edge_list edges;

    array_each (node, &ranking->nodes)
        candidates[*node] = result->nodes.items[*node].ever_inlined;

    bool ok = edges_gather(result, (struct edge_request){ranking, candidates, NULL}, progress, &edges, err);

    if (ok) {
        uint8_t *inlining = *out = xcalloc(result->nodes.count, 1);

        array_each (edge, &edges)
            if (edge->inlined)
                inlining[edge->callee] = INLINED_ALWAYS;
        array_each (edge, &edges)
            if (!edge->inlined && inlining[edge->callee])
                inlining[edge->callee] = INLINED_SOMETIMES;
    }
    array_free(&edges);
    free(candidates);
    return ok;
}
