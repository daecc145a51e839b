#include "compare/renames.h"

#include <math.h>

#include "query/identity/pairing.h"

#define MAX_CANDIDATES 256
/* The share of their cost for which two functions must have the same callers, and the same callees. */
#define SAME_NEIGHBOURS 0.6
/* How far their costs may differ, unless their names end alike. */
#define SAME_COST 1.5
/* Where nothing can be tested, a function is too small to tell by under this share of its side. */
#define LEAST_UNTESTED 0.01

enum direction { CALLER, CALLEE, DIRECTIONS };

struct neighbour {
    uint32_t node; /* NONE for no caller, or for work in the function itself */
    double share;
};

struct candidate {
    uint32_t node;
    double cost;
    ARRAY(struct neighbour) neighbours[DIRECTIONS]; /* by node */
};

typedef ARRAY(struct candidate) candidate_list;

struct evidence {
    const struct chains *chains;
    candidate_list candidates;
};

static int costliest_first(const void *left, const void *right, void *context)
{
    const struct candidate *a = left, *b = right;

    return a->cost != b->cost ? ORDER(b->cost, a->cost) : ORDER(a->node, b->node);
}

static int by_node(const void *left, const void *right, void *context)
{
    return ORDER(((const struct neighbour *)left)->node, ((const struct neighbour *)right)->node);
}

/* A rare function is missing from one side by chance. */
static candidate_list list_candidates(const struct result *result)
{
    double least = LEAST_UNTESTED * comparison_mean(result->comparison, result->whole, SIDE_BASE);
    candidate_list candidates = {0};

    for (uint32_t node = 0; !result->cut.is_one_capture && node < result->nodes.count; node++) {
        struct change change = comparison_of_node(result, node, SORT_CUM);

        if (result->nodes.items[node].is_own && change.delta != 0 && (change.base == 0 || change.new == 0) &&
            (verdict_is_change(change.verdict) ||
             (comparison_goes_by_size(result->comparison) && fabs(change.delta) >= least)))
            array_push(&candidates, (struct candidate){node, fabs(change.delta), {{0}}});
    }
    array_sort(&candidates, costliest_first, NULL);
    candidates.count = MIN(candidates.count, MAX_CANDIDATES);
    return candidates;
}

/* Only those that both sides have, since a neighbour may have been renamed too. */
static void find_neighbours(const struct chains *chains, struct candidate *candidate)
{
    struct index_span through = chains_through(chains, candidate->node);

    array_each (index, &through) {
        const struct chain *chain = &chains->all.items[*index];
        struct index_span functions = chains_functions(chains, *index);
        size_t above = chains_deepest(functions, candidate->node), below = above;
        double share = (double)pair_size(chain->value) / (double)pair_size(chains->sums[candidate->node]);

        while (above && !chains_on_both_sides(chains, functions.items[above - 1]))
            above--;
        while (below < functions.count && !chains_on_both_sides(chains, functions.items[below]))
            below++;
        array_push(&candidate->neighbours[CALLER],
                   (struct neighbour){above ? functions.items[above - 1] : NONE, share});
        array_push(
            &candidate->neighbours[CALLEE],
            (struct neighbour){below < functions.count ? functions.items[below] : chain->library, share});
    }
    for (enum direction direction = 0; direction < DIRECTIONS; direction++) {
        struct neighbour *items = candidate->neighbours[direction].items;
        size_t kept = 0;

        array_sort(&candidate->neighbours[direction], by_node, NULL);
        array_each (neighbour, &candidate->neighbours[direction])
            if (kept && items[kept - 1].node == neighbour->node)
                items[kept - 1].share += neighbour->share;
            else
                items[kept++] = *neighbour;
        candidate->neighbours[direction].count = kept;
    }
}

static double overlap(const struct candidate *a, const struct candidate *b, enum direction direction)
{
    const struct neighbour *others = b->neighbours[direction].items;
    double shared = 0;
    size_t at = 0;

    array_each (neighbour, &a->neighbours[direction]) {
        while (at < b->neighbours[direction].count && others[at].node < neighbour->node)
            at++;
        if (at < b->neighbours[direction].count && others[at].node == neighbour->node)
            shared += fmin(neighbour->share, others[at].share);
    }
    return shared;
}

/* As when a package or a type is renamed. The number of a closure says nothing. */
static bool end_alike(const char *a, const char *b)
{
    const char *end = strrchr(a, '.');

    return end && !text_starts_with(end, ".func") && text_ends_with(b, end);
}

static double score_pair(const void *context, struct proposal pair)
{
    const struct evidence *evidence = context;
    const struct result *result = evidence->chains->result;
    const struct candidate *old = &evidence->candidates.items[pair.base],
                           *new = &evidence->candidates.items[pair.new];
    double callers = overlap(old, new, CALLER), callees = overlap(old, new, CALLEE);
    double cost = fmin(old->cost, new->cost) / fmax(old->cost, new->cost);
    bool named_alike = end_alike(result_label(result, old->node), result_label(result, new->node));

    if (callers < SAME_NEIGHBOURS || (!named_alike && (callees < SAME_NEIGHBOURS || cost < 1 / SAME_COST)))
        return 0;
    return callers + callees + cost + 2 * named_alike;
}

rename_list renames_find(const struct chains *chains)
{
    struct evidence evidence = {chains, list_candidates(chains->result)};
    uint32_t *partners = indices_new(evidence.candidates.count);
    member_list members = {0};
    rename_list renames = {0};

    for (uint32_t i = 0; i < evidence.candidates.count; i++) {
        struct candidate *candidate = &evidence.candidates.items[i];

        find_neighbours(chains, candidate);
        array_push(&members, (struct member){
                                 i, 0, chains->sums[candidate->node].of[SIDE_NEW] ? SIDE_NEW : SIDE_BASE, i});
    }
    pairing_run(&members, score_pair, &evidence, partners);
    for (uint32_t i = 0; i < evidence.candidates.count; i++) {
        struct candidate *candidate = &evidence.candidates.items[i];

        if (partners[i] != NONE && chains->sums[candidate->node].of[SIDE_BASE])
            array_push(&renames,
                       (struct rename){candidate->node, evidence.candidates.items[partners[i]].node});
        array_free(&candidate->neighbours[CALLER]);
        array_free(&candidate->neighbours[CALLEE]);
    }
    array_free(&evidence.candidates);
    array_free(&members);
    free(partners);
    return renames;
}

bool renames_of(const struct result *result, rename_list *renames, const struct progress *progress,
                struct error *err)
{
    candidate_list candidates =
        result->query.granularity == BY_FUNCTIONS ? list_candidates(result) : (candidate_list){0};
    struct chains chains = {0};
    bool is_worth_a_look = candidates.count >= 2,
         ok = !is_worth_a_look || chains_gather(&chains, result, NULL, progress, err);

    *renames = ok && is_worth_a_look ? renames_find(&chains) : (rename_list){0};
    chains_free(&chains);
    array_free(&candidates);
    return ok;
}
