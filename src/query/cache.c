#include "query/cache.h"

bool cache_get(struct result_cache *cache, const struct query *query, struct result **out, struct error *err)
{
    size_t at = 0;

    while (at < COUNT_OF(cache->recent) - 1 && cache->recent[at] &&
           !query_equal(&cache->recent[at]->query, query))
        at++;

    struct result *result = cache->recent[at];

    if (!result || !query_equal(&result->query, query)) {
        result_release(result);
        cache->recent[at] = NULL;
        if (!result_run(cache->profile, query, cache->progress, &result, err))
            return false;
    }
    for (; at > 0; at--)
        cache->recent[at] = cache->recent[at - 1];
    cache->recent[0] = result;
    *out = result_retain(result);
    return true;
}

void cache_clear(struct result_cache *cache)
{
    for (size_t i = 0; i < COUNT_OF(cache->recent); i++) {
        result_release(cache->recent[i]);
        cache->recent[i] = NULL;
    }
}
