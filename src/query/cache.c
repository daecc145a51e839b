#include "query/cache.h"

static bool run_comparison(struct result_cache *cache, const struct query *query,
                           const struct result *unfiltered, struct result **out, struct error *err)
{
    struct result *result = NULL;
    bool ok = result_run(cache->profile, query, cache->progress, &result, err) &&
              cache->compare(result, unfiltered ? unfiltered : result, cache->progress, err);

    if (ok)
        *out = result;
    else
        result_release(result);
    return ok;
}

static bool run(struct result_cache *cache, const struct query *query, struct result **out, struct error *err)
{
    struct query plain = query_unfiltered(query);

    if (!query->comparing)
        return result_run(cache->profile, query, cache->progress, out, err);
    if (!cache->unfiltered || !query_equal(&cache->unfiltered->query, &plain)) {
        result_release(cache->unfiltered);
        cache->unfiltered = NULL;
        if (!run_comparison(cache, &plain, NULL, &cache->unfiltered, err))
            return false;
    }
    if (!query_equal(query, &plain))
        return run_comparison(cache, query, cache->unfiltered, out, err);
    *out = result_retain(cache->unfiltered);
    return true;
}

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
        if (!run(cache, query, &result, err))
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
    result_release(cache->unfiltered);
    cache->unfiltered = NULL;
    for (size_t i = 0; i < COUNT_OF(cache->recent); i++) {
        result_release(cache->recent[i]);
        cache->recent[i] = NULL;
    }
}
