#include "findings/finding.h"

#include "base/pattern.h"
#include "profile/series.h"

bool inspection_run(const struct inspection *inspection, uint32_t type, struct result **out,
                    struct error *err)
{
    const struct profile *profile = inspection->cache->profile;
    struct query query = inspection->query;

    query.sample_index = profile_type_name(profile, type);
    query.last_snapshot = series_has_readings(profile, type) && series_judge(profile, NULL) == INPUTS_SERIES;
    return cache_get(inspection->cache, &query, out, err);
}

struct finding *inspection_add(const struct inspection *inspection, enum finding_kind kind,
                               const struct result *result, uint32_t node)
{
    struct finding finding = {kind, .type = xstrdup(profile_type_name(result->profile, result->type))};

    if (node != NONE) {
        finding.name = xstrdup(result_function(result, node));
        finding.file = xstrdup(result_name(result, result->nodes.items[node].file));
        finding.line = result->nodes.items[node].line;
    }
    array_push(inspection->findings, finding);
    return &array_last(inspection->findings);
}

char *inspection_command(const struct inspection *inspection, const struct result *result,
                         const char *command, const char *function)
{
    text_buffer line = {0};

    text_add(&line, command);
    if (function) {
        char *quoted = pattern_quote(function), *word = pattern_as_word(quoted);

        text_addf(&line, " ^%s$", word);
        free(word);
        free(quoted);
    }
    if (result->type != profile_find_type(result->profile, inspection->query.sample_index))
        text_addf(&line, " sample_index=%u", result->type);
    return text_take(&line);
}

const char *finding_kind_name(enum finding_kind kind)
{
    static const char *const names[] = {"deadlock",   "burst", "growth",  "outlier",
                                        "regression", "waste", "runtime", "data"};

    return names[kind];
}

void findings_free(finding_list *findings)
{
    array_each (finding, findings) {
        char *texts[] = {finding->name,   finding->file,    finding->type, finding->summary,
                         finding->detail, finding->command, finding->input};

        for (size_t i = 0; i < COUNT_OF(texts); i++)
            free(texts[i]);
    }
    array_free(findings);
}
