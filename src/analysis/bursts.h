/* Stretches of time in which far more went on than usual. doc/time.md gives the method. */
#ifndef ANALYSIS_BURSTS_H
#define ANALYSIS_BURSTS_H

#include "analysis/timeline.h"

struct burst {
    struct interval range;
    double amount, usual; /* the total in it, and what the rest of the capture has in as long a time */
    uint32_t row;         /* among the timeline's functions: the one that rose most */
    char *cause;          /* NULL until burst_find_cause */
};

typedef ARRAY(struct burst) burst_list;

/* In the order of time. Snapshots have none. */
burst_list bursts_find(const struct timeline *timeline);
/* The first rise that `why` gives against the rest, or if it has none, the burst's row. It fails only if it
 * is cancelled. */
bool burst_find_cause(struct burst *burst, const struct timeline *timeline, const struct progress *progress,
                      struct error *err);
/* The one with most above the usual, of those that reach into the range; or NULL. */
const struct burst *bursts_largest(const burst_list *bursts, struct interval range);
void bursts_free(burst_list *bursts);

#endif
