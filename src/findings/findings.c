#include "findings/findings.h"

#include "query/pieces.h"

static int by_importance(const void *left, const void *right, void *unused)
{
    const struct finding *a = left, *b = right;

    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return a->share != b->share ? (a->share > b->share ? -1 : 1) : strcmp(a->name, b->name);
}

static void fill_gaps(struct finding *finding)
{
    char **texts[] = {&finding->name, &finding->file, &finding->detail, &finding->input};

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!*texts[i])
            *texts[i] = xstrdup("");
}

static bool apply_rules(const struct profile *profile, struct inspection inspection, bool has_base,
                        struct error *err)
{
    /* Beside a base, the inputs are runs rather than times or replicas. */
    static const struct {
        rule_fn *inspect;
        bool suits_runs;
    } rules[] = {{bursts_inspect, false},   {growth_inspect, false}, {hangs_inspect, true},
                 {outliers_inspect, false}, {waste_inspect, true},   {runtime_inspect, true},
                 {doubts_inspect, true}};
    struct result_cache cache = {profile, inspection.cache->progress, .compare = inspection.cache->compare};
    bool ok = true;

    inspection.cache = &cache;
    inspection.query.base_time = inspection.query.base_input = "";
    for (size_t i = 0; ok && i < COUNT_OF(rules); i++)
        ok = (has_base && !rules[i].suits_runs) || rules[i].inspect(&inspection, err);
    cache_clear(&cache);
    return ok;
}

static bool inspect_with_base(const struct inspection *inspection, struct error *err)
{
    const struct profile *profile = inspection->cache->profile;
    struct profile *new_side = NULL;
    bool ok = regressions_inspect(inspection, err);

    cache_clear(inspection->cache);
    if (!ok || inspection->query.split || inspection->query.swapped ||
        !profile_count_inputs(profile, SIDE_NEW))
        return ok;
    ok = pieces_drop_base(profile, inspection->cache->progress, &new_side, err) &&
         apply_rules(new_side, *inspection, true, err);
    profile_free(new_side);
    return ok;
}

struct query findings_query(const struct query *query)
{
    struct query plain = query_at(query, BY_LINES);

    plain.mine = plain.mean = plain.normalize = plain.relative_percentages = plain.collapse_recursion = false;
    plain.comparing = plain.last_snapshot = plain.shows_parts = false;
    return plain;
}

bool findings_gather(finding_list *findings, const struct result_cache *cache, const struct query *query,
                     struct error *err)
{
    struct result_cache own = {cache->profile, cache->progress, .compare = cache->compare};
    struct inspection inspection = {&own, findings_query(query), findings};

    *findings = (finding_list){0};

    bool ok = result_has_base(cache->profile, query) ? inspect_with_base(&inspection, err)
                                                     : apply_rules(cache->profile, inspection, false, err);

    array_each (finding, findings)
        fill_gaps(finding);
    array_sort(findings, by_importance, NULL);
    if (!ok)
        findings_free(findings);
    return ok;
}
