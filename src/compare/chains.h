/* A comparison's stacks, cut down to the functions that can be to blame for a change. */
#ifndef COMPARE_CHAINS_H
#define COMPARE_CHAINS_H

#include "compare/comparison.h"

/* The own functions of a stack or, if it has none, all of its functions. */
struct chain {
    struct pair value;
    uint32_t library; /* what the last function calls, or NONE */
    /*
     * The last function that both sides have, so that work keeps its owner when it is extracted or inlined.
     * NONE if there is none.
     */
    uint32_t owner;
    bool allocates, collects; /* in the heap of a garbage collector */
};

struct chains {
    const struct result *result;
    ARRAY(struct chain) all;
    uint32_t *of_row; /* NONE for an empty stack */
    const uint32_t *new_names;
    struct interner keys;
    struct pair *sums;        /* for each node, of the chains through it */
    uint32_t *through, *ends; /* those chains, node by node */
};

struct index_span {
    const uint32_t *items;
    size_t count;
};

/* `new_names` gives the node that a renamed one counts as, or NONE. It may be NULL, and is borrowed. */
bool chains_gather(struct chains *chains, const struct result *result, const uint32_t *new_names,
                   const struct progress *progress, struct error *err);
void chains_free(struct chains *chains);

/* Root first. */
struct index_span chains_functions(const struct chains *chains, uint32_t chain);
/* The chains that have this function. */
struct index_span chains_through(const struct chains *chains, uint32_t node);

/* The place of a function's deepest call, which must exist. */
static inline size_t chains_deepest(struct index_span functions, uint32_t node)
{
    size_t at = functions.count - 1;

    while (functions.items[at] != node)
        at--;
    return at;
}

static inline uint32_t chains_rename(const struct chains *chains, uint32_t node)
{
    return chains->new_names && chains->new_names[node] != NONE ? chains->new_names[node] : node;
}

static inline bool chains_on_both_sides(const struct chains *chains, uint32_t node)
{
    return chains->sums[node].of[SIDE_BASE] && chains->sums[node].of[SIDE_NEW];
}

static inline double chains_delta(const struct chains *chains, struct pair value)
{
    return comparison_change(chains->result->comparison, value, VERDICT_UNTESTED).delta;
}

#endif
