#include "analysis/edges.h"

#include "base/thread.h"

enum { WANT_INTO = 1, WANT_OUT_OF = 2, PRESENT = 4 };

/* One for each half of the rows. */
struct gatherer {
    const struct result *result;
    const uint8_t *wants; /* for each node */
    struct interner keys;
    edge_list edges;
    size_t run_count;      /* 0 unless comparing */
    ARRAY(int64_t) by_run; /* for each edge and run */
    index_list last_row;   /* for each edge, so that recursion counts once */
    uint32_t *recent;      /* for each node: the edge last used into it, which is usually the next one too */
};

static inline uint32_t find_edge(struct gatherer *gatherer, uint32_t caller, uint32_t node)
{
    uint32_t index = gatherer->recent[node];

    if (index >= gatherer->edges.count || gatherer->edges.items[index].caller != caller)
        index = gatherer->recent[node] = intern_pair(&gatherer->keys, caller, node);
    if (index >= gatherer->edges.count) {
        array_push(&gatherer->edges, (struct edge){.caller = caller, .callee = node, .inlined = true});
        array_push(&gatherer->last_row, NONE);
        for (size_t run = 0; run < gatherer->run_count; run++)
            array_push(&gatherer->by_run, 0);
    }
    return index;
}

static void add_call(struct gatherer *gatherer, uint32_t caller, frame callee, bool bridged, uint32_t row,
                     const struct row *amounts)
{
    uint32_t index = find_edge(gatherer, caller, frame_node(callee));

    if (gatherer->last_row.items[index] == row)
        return;

    struct edge *edge = &gatherer->edges.items[index];

    gatherer->last_row.items[index] = row;
    pair_add(&edge->value, amounts->value);
    if (gatherer->result->query.mean)
        pair_add(&edge->count, result_row_count(gatherer->result, amounts));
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

static bool gather_half(void *context, int half, size_t begin, size_t end, const struct progress *progress,
                        struct error *err)
{
    struct gatherer gatherer =
        ((struct gatherer *)context)[half]; /* a copy, so that the threads share no cache line */
    const struct result *result = gatherer.result;
    struct walk walk = {0};
    bool ok = true;

    gatherer.recent = indices_new(result->nodes.count);
    for (uint32_t i = (uint32_t)begin; ok && i < end; i++) {
        const struct row *row = &result->rows.items[i];

        ok = progress_step(progress, "Following calls", i, end, err);
        if (result_net(result, row->value) ||
            (result->query.mean && result_net(result, result_row_count(result, row)))) {
            result_walk(result, row, &walk);
            add_row(&gatherer, &walk, i, row);
        }
    }
    walk_free(&walk);
    ((struct gatherer *)context)[half] = gatherer;
    return ok;
}

static void join_halves(struct gatherer *whole, const struct gatherer *second)
{
    for (size_t i = 0; i < second->edges.count; i++) {
        const struct edge *part = &second->edges.items[i];
        uint32_t index = find_edge(whole, part->caller, part->callee);
        struct edge *edge = &whole->edges.items[index];

        pair_add(&edge->value, part->value);
        pair_add(&edge->count, part->count);
        edge->inlined &= part->inlined;
        edge->bridged |= part->bridged;
        for (size_t run = 0; whole->by_run.count && run < whole->run_count; run++)
            whole->by_run.items[index * whole->run_count + run] +=
                second->by_run.items[i * whole->run_count + run];
    }
}

static void gatherer_free(struct gatherer *gatherer)
{
    free(gatherer->recent);
    intern_free(&gatherer->keys);
    array_free(&gatherer->edges);
    array_free(&gatherer->last_row);
    array_free(&gatherer->by_run);
}

bool edges_gather(const struct result *result, struct edge_request request, const struct progress *progress,
                  edge_list *edges, struct error *err)
{
    uint8_t *wants = xcalloc(result->nodes.count, 1);
    struct gatherer blank = {.result = result,
                             .wants = wants,
                             .run_count = result->comparison ? result->profile->inputs.count : 0};
    struct gatherer halves[2] = {blank, blank}, *whole = &halves[0];
    bool bridging = request.ranking && ranking_is_trimmed(request.ranking), any = false;

    for (size_t node = 0; node < result->nodes.count; node++) {
        wants[node] = (uint8_t)((request.into[node] ? WANT_INTO : 0) |
                                (request.out_of && request.out_of[node] ? WANT_OUT_OF : 0));
        any |= wants[node] != 0;
        if (!bridging || request.ranking->listed[node])
            wants[node] |= PRESENT;
    }

    bool ok = !any || thread_split(result->rows.count, gather_half, halves, progress, err);

    *edges = (edge_list){0};
    if (ok) {
        join_halves(whole, &halves[1]);
        for (size_t i = 0; whole->by_run.count && i < whole->edges.count; i++)
            whole->edges.items[i].verdict =
                (uint8_t)comparison_judge(result->comparison, whole->by_run.items + i * whole->run_count,
                                          result->nodes.items[whole->edges.items[i].callee].is_own);
        if (request.ranking)
            drop_light_edges(result, request.ranking, &whole->edges);
        array_sort(&whole->edges, compare_edges, result);
        *edges = whole->edges;
        whole->edges = (edge_list){0};
    }
    gatherer_free(&halves[0]);
    gatherer_free(&halves[1]);
    free(wants);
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
