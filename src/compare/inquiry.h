/* Sets of chains, and how each set changed: the instruments of the search for causes. */
#ifndef COMPARE_INQUIRY_H
#define COMPARE_INQUIRY_H

#include "compare/chains.h"

/* A chain may be in any of these sets. */
enum {
    SUSPECT = 1, /* the work that is being explained */
    NEARBY = 2,  /* what it is held against */
    WITHIN = 4,
    EXPLAINED = 8, /* by a cause; no measurement includes it */
};

struct inquiry {
    const struct chains *chains;
    const struct result *result;
    const struct result *lines; /* the same rows, by line */
    uint8_t *sets;              /* for each chain */
    uint32_t *blamed;           /* for each chain: the node of its cause, or NONE */
    bool is_own;                /* whether the suspect is the user's code */
    const struct progress *progress;
    struct error *err;
    bool cancelled; /* every loop of the search then ends */
};

struct inquiry inquiry_open(const struct chains *chains, const struct result *lines,
                            const struct progress *progress, struct error *err);
void inquiry_close(struct inquiry *inquiry);
/* Reports progress. */
bool inquiry_goes_on(struct inquiry *inquiry);

/* These replace a set. */
void inquiry_take_through(struct inquiry *inquiry, unsigned set, uint32_t function);
/* `owners` is indexed by the owner plus one, so that NONE comes first. */
void inquiry_take_owned(struct inquiry *inquiry, unsigned set, const bool *owners);
void inquiry_take_owned_by(struct inquiry *inquiry, unsigned set, uint32_t owner);
/* Keeps in a set only what another has too. */
void inquiry_narrow(struct inquiry *inquiry, unsigned set, unsigned other);

static inline void inquiry_put(struct inquiry *inquiry, size_t chain, unsigned set, bool is_in)
{
    inquiry->sets[chain] = (uint8_t)((inquiry->sets[chain] & ~set) | (is_in ? set : 0));
}

static inline bool inquiry_has(const struct inquiry *inquiry, size_t chain, unsigned all_of, unsigned none_of)
{
    return (inquiry->sets[chain] & (all_of | none_of | EXPLAINED)) == all_of;
}

struct finding {
    struct change change;  /* its verdict is by the bar of compare */
    struct change partner; /* in the result's count type */
    double p;
    double samples[SIDE_COUNT];
};

/* Of the chains that are in all of some sets and none of others. */
struct finding inquiry_measure(const struct inquiry *inquiry, unsigned all_of, unsigned none_of);

static inline bool inquiry_goes_by_size(const struct inquiry *inquiry)
{
    return comparison_goes_by_size(inquiry->result->comparison);
}

/* For one question about a change that is already established, which needs no allowance for many tests. */
static inline bool inquiry_confirms(const struct inquiry *inquiry, struct finding finding)
{
    return finding.p <= 0.05 || (inquiry_goes_by_size(inquiry) && finding.change.delta != 0);
}

bool inquiry_is_closure(const struct inquiry *inquiry, uint32_t inner, uint32_t outer);

/* A place from which a function's work goes on. */
struct site {
    uint32_t line;   /* a node of `lines`, or NONE */
    uint32_t callee; /* a node of `result`, or NONE for work on the line itself */
    struct pair value;
};

typedef ARRAY(struct site) site_list;

/* Of the function's deepest call in each chain that is in all of these sets. */
site_list inquiry_sites(struct inquiry *inquiry, unsigned all_of, uint32_t function);

#endif
