#include "findings/findings.h"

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

bool findings_gather(finding_list *findings, const struct result_cache *cache, const struct query *query,
                     struct error *err)
{
    static rule_fn *const rules[] = {waste_inspect, runtime_inspect};
    struct result_cache own = {cache->profile, cache->progress, .compare = cache->compare};
    struct inspection inspection = {&own, query_at(query, BY_LINES), findings};
    bool ok = true;

    *findings = (finding_list){0};
    inspection.query.mine = inspection.query.mean = false;
    for (size_t i = 0; ok && i < COUNT_OF(rules); i++)
        ok = rules[i](&inspection, err);
    cache_clear(&own);
    array_each (finding, findings)
        fill_gaps(finding);
    array_sort(findings, by_importance, NULL);
    if (!ok)
        findings_free(findings);
    return ok;
}
