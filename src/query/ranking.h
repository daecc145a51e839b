/* Which nodes a report lists, and in what order. */
#ifndef QUERY_RANKING_H
#define QUERY_RANKING_H

#include "query/result.h"

enum sort_key { SORT_FLAT, SORT_CUM };

struct trimming {
    int sort;
    int node_count; /* 0 for all */
    double node_fraction, edge_fraction;
    bool drop_negative;
};

struct ranking {
    index_list nodes; /* in order */
    bool *listed;     /* for each node of the result */
    size_t dropped;   /* for being under the node fraction */
    size_t eligible;  /* those left, before the count was applied */
    int64_t edge_cutoff;
};

struct ranking ranking_make(const struct result *result, const struct trimming *trimming);
void ranking_free(struct ranking *ranking);

/* Whether trimming removed a node. If so, edges bridge the gaps. */
static inline bool ranking_is_trimmed(const struct ranking *ranking)
{
    return ranking->dropped || ranking->nodes.count < ranking->eligible;
}

/* That fraction of a value, truncated and made absolute. */
int64_t ranking_cutoff(int64_t value, double fraction);

#endif
