#include "analysis/wrappers.h"

#include <math.h>

#include "analysis/edges.h"

/* Nobody reads further down, and gathering the calls of all nodes is slow. */
#define MOST_CHAINED 400
/* How far a change may be from that of the chain's first node, and still be the same. */
#define TOLERANCE 0.25

struct link {
    uint32_t node;
    int depth; /* below the first */
};

struct folding {
    const struct result *result;
    edge_list edges;
    bool *is_free; /* may still join a chain */
    uint32_t *heads;
    ARRAY(struct link) chain;
};

static struct change change_of(const struct folding *folding, uint32_t node)
{
    return comparison_of_node(folding->result, node, SORT_CUM);
}

static bool is_near(double delta, double wanted)
{
    return fabs(delta - wanted) <= TOLERANCE * fabs(wanted);
}

/* Equal changes may be chance, so the call between two nodes has to carry it too. */
static void grow_chain(struct folding *folding, uint32_t first)
{
    struct change change = change_of(folding, first);

    folding->chain.count = 0;
    folding->is_free[first] = false;
    array_push(&folding->chain, (struct link){first, 0});
    for (size_t i = 0; i < folding->chain.count; i++) {
        struct link link = folding->chain.items[i];

        array_each (edge, &folding->edges) {
            bool goes_down = edge->caller == link.node;
            uint32_t next = goes_down ? edge->callee : edge->caller;

            if ((!goes_down && edge->callee != link.node) || !folding->is_free[next])
                continue;

            struct change own = change_of(folding, next),
                          call =
                              comparison_change(folding->result->comparison, edge->value, VERDICT_UNTESTED);

            if (is_near(own.delta, change.delta) && is_near(call.delta, change.delta) &&
                (verdict_is_change(change.verdict) || !verdict_is_change(own.verdict))) {
                folding->is_free[next] = false;
                array_push(&folding->chain, (struct link){next, link.depth + (goes_down ? 1 : -1)});
            }
        }
    }
}

static uint32_t choose_head(const struct folding *folding)
{
    const struct node *nodes = folding->result->nodes.items;
    struct link best = folding->chain.items[0];
    enum verdict verdict = change_of(folding, best.node).verdict;

    array_each (link, &folding->chain) {
        bool is_own = nodes[link->node].is_own;
        bool is_better = is_own != nodes[best.node].is_own ? is_own
                         : is_own                          ? link->depth > best.depth
                                                           : link->depth < best.depth;

        if (is_better && change_of(folding, link->node).verdict == verdict)
            best = *link;
    }
    return best.node;
}

static void fold(struct folding *folding, uint32_t first, bool is_cause)
{
    grow_chain(folding, first);

    uint32_t head = is_cause ? first : choose_head(folding);

    array_each (link, &folding->chain)
        folding->heads[link->node] = head;
}

bool wrappers_fold(const struct result *result, const index_list *ranked, const index_list *causes,
                   const struct progress *progress, uint32_t **heads, struct error *err)
{
    struct folding folding = {result, .is_free = xcalloc(result->nodes.count, sizeof(bool)),
                              .heads = indices_new(result->nodes.count)};
    index_list listed_causes = {0};

    for (uint32_t node = 0; node < result->nodes.count; node++)
        folding.heads[node] = node;
    for (size_t row = 0; row < MIN(ranked->count, MOST_CHAINED); row++)
        folding.is_free[ranked->items[row]] = change_of(&folding, ranked->items[row]).delta != 0;

    bool ok =
        edges_gather(result, (struct edge_request){.into = folding.is_free}, progress, &folding.edges, err);

    /* No cause goes into the chain of another. */
    array_each (cause, causes) {
        if (ok && folding.is_free[*cause])
            array_push(&listed_causes, *cause);
        folding.is_free[*cause] = false;
    }
    array_each (cause, &listed_causes)
        fold(&folding, *cause, true);
    array_each (node, ranked)
        if (ok && folding.is_free[*node])
            fold(&folding, *node, false);
    *heads = folding.heads;
    array_free(&listed_causes);
    array_free(&folding.edges);
    array_free(&folding.chain);
    free(folding.is_free);
    return ok;
}
