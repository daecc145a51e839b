/* The last few results for one profile, so that a report and a view of the same query run it once. */
#ifndef QUERY_CACHE_H
#define QUERY_CACHE_H

#include "query/result.h"

struct result_cache {
    const struct profile *profile;
    const struct progress *progress;
    /* Gives a comparing result its comparison, with the scale of `unfiltered`, which may be the result
     * itself. */
    bool (*compare)(struct result *result, const struct result *unfiltered, const struct progress *progress,
                    struct error *err);
    struct result *recent[3];  /* the latest first */
    struct result *unfiltered; /* what comparisons take their scale from */
};

/* The caller releases the result. The query's strings must last as long as the cache. */
bool cache_get(struct result_cache *cache, const struct query *query, struct result **out, struct error *err);
void cache_clear(struct result_cache *cache);

#endif
