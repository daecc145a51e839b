#include "findings/finding.h"

#include <math.h>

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

/* By name, if that is one plain word which means this type. */
static void add_type(text_buffer *line, const struct result *result)
{
    const char *name = profile_type_name(result->profile, result->type);

    if (*name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz_-")] &&
        profile_find_type(result->profile, name) == result->type)
        text_addf(line, " sample_index=%s", name);
    else
        text_addf(line, " sample_index=%u", result->type);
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
        add_type(&line, result);
    return text_take(&line);
}

uint32_t inspection_hottest_line(const struct result *result, const char *function)
{
    uint32_t name = result_find_name(result, function), best = NONE;

    for (uint32_t node = 0; node < result->nodes.count; node++)
        if (result->nodes.items[node].function == name &&
            (best == NONE || result_cum(result, node) > result_cum(result, best)))
            best = node;
    return best;
}

struct short_text inspection_spell(const struct result *result, double value)
{
    const struct sample_type *type = &result->profile->types.items[result->type];
    struct quantity shown = units_convert(value / (double)MAX(type->divisor, 1), result_unit(result), "auto");
    double size = fabs(shown.value);
    int decimals = size >= 100 || (!*shown.unit && type->divisor <= 1 && size >= 1) ? 0 : size >= 10 ? 1 : 2;
    struct short_text text;

    snprintf(text.text, sizeof text.text, "%.*f%.30s", decimals, shown.value, shown.unit);
    return text;
}

/* perf puts the name of a binary, or "unknown", in brackets, and simpleperf an offset. */
bool inspection_lacks_name(const char *function)
{
    return !*function || text_starts_with(function, "0x") ||
           (text_ends_with(function, "]") && (*function == '[' || strstr(function, "[+")));
}

bool inspection_wants_type(const struct profile *profile, uint32_t type)
{
    bool only_counts = profile_type_is(profile, type, TYPE_SAMPLES | TYPE_OBJECTS | TYPE_WAITS);

    return !profile_type_is_all_zero(profile, type) &&
           (!only_counts || type == profile_find_type(profile, ""));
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
