#include "query/subject.h"

static bool names_function(const struct profile *profile, const char *text)
{
    uint32_t name = intern_find_string(&profile->strings, text);

    for (uint32_t i = 0; name != NONE && i < intern_count(&profile->functions); i++)
        if (profile_function(profile, i)->name == name)
            return true;
    return false;
}

static bool occurs(const struct profile *profile, const char *text)
{
    for (uint32_t i = 0; i < intern_count(&profile->strings); i++)
        if (strstr(profile_string(profile, i), text))
            return true;
    return false;
}

bool subject_compile(const struct profile *profile, const char *text, struct pattern **out, struct error *err)
{
    bool literal = names_function(profile, text) || (!pattern_is_valid(text) && occurs(profile, text));
    char *quoted = literal ? pattern_quote(text) : NULL;
    bool ok = pattern_compile(literal ? quoted : text, out, err);

    free(quoted);
    return ok;
}

bool subject_match(const struct result *result, const char *text, bool by_label, bool **matches,
                   struct error *err)
{
    struct pattern *pattern = NULL;
    bool ok = subject_compile(result->profile, text, &pattern, err), any = false;

    *matches = xcalloc(result->nodes.count, sizeof **matches);
    for (uint32_t node = 0; ok && node < result->nodes.count; node++) {
        bool has_cost = !pair_is_zero(result->costs[node].flat) || !pair_is_zero(result->costs[node].cum);

        (*matches)[node] = has_cost && pattern_matches(pattern, by_label ? result_label(result, node)
                                                                         : result_function(result, node));
        any |= (*matches)[node];
    }
    ok = ok && pattern_check(pattern, err) && (any || error_set(err, "no function matches '%s'", text));
    pattern_free(pattern);
    return ok;
}
