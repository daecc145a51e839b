#include "query/subject.h"

#include "query/emptiness.h"
#include "query/nearest.h"
#include "query/package_pattern.h"
#include "symbol/generic.h"

static bool names_function(const struct profile *profile, const char *text)
{
    uint32_t name = intern_find_string(&profile->strings, text);

    for (uint32_t i = 0; name != NONE && i < intern_count(&profile->functions); i++)
        if (profile_function(profile, i)->name == name)
            return true;
    return false;
}

/* As merge_generics spells it. */
static bool names_generic(const struct profile *profile, const char *text)
{
    bool found = false;

    for (uint32_t i = 0; !found && strstr(text, "...") && i < intern_count(&profile->functions); i++) {
        char *name = generic_name(profile_string(profile, profile_function(profile, i)->name));

        found = name && text_equal(name, text);
        free(name);
    }
    return found;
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
    bool literal = names_function(profile, text) || names_generic(profile, text) ||
                   (!pattern_is_valid(text) && occurs(profile, text));
    char *quoted = literal ? pattern_quote(text) : NULL;
    bool ok = pattern_compile(literal ? quoted : text, out, err);

    free(quoted);
    return ok;
}

static bool matches_a_function(const struct profile *profile, struct pattern *pattern)
{
    for (uint32_t i = 0; i < intern_count(&profile->functions); i++)
        if (pattern_matches(pattern, profile_string(profile, profile_function(profile, i)->name)))
            return true;
    return false;
}

/* It is false. */
static bool explain_miss(const struct result *result, const char *text, struct pattern *pattern,
                         struct error *err)
{
    if (!matches_a_function(result->profile, pattern)) {
        char *hint = nearest_suggest(result->profile, text);

        error_format(err, "no function matches '%s'%s", text, hint);
        free(hint);
        return false;
    }

    struct emptiness why = emptiness_find(result, pattern, NULL);

    if (why.way_back)
        error_format(err, "no function matches '%s': %s; try %s%s", text, why.reason, why.way_back, why.hint);
    else
        error_format(err, "no function matches '%s' among those with a cost in %s", text,
                     profile_type_name(result->profile, result->type));
    emptiness_free(&why);
    return false;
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
    ok = ok && pattern_check(pattern, err) && (any || explain_miss(result, text, pattern, err));
    pattern_free(pattern);
    return ok;
}

static int compare_weight(const void *left, const void *right, void *context)
{
    const struct result *result = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = ORDER(pair_size(result->costs[b].cum), pair_size(result->costs[a].cum));

    return order ? order : ORDER(a, b);
}

bool subject_rank(const struct result *result, const char *text, string_list *functions, struct error *err)
{
    index_list nodes = {0};
    struct interner listed = {0};
    bool *matches;
    bool ok = subject_match(result, text, true, &matches, err);

    for (uint32_t node = 0; node < result->nodes.count; node++) {
        if (!matches[node])
            continue;
        array_push(&nodes, node);
        if (text_equal(result_function(result, node), text))
            intern_string(&listed, text);
    }
    array_sort(&nodes, compare_weight, result);
    array_each (node, &nodes)
        intern_string(&listed, *result_function(result, *node) ? result_function(result, *node)
                                                               : result_label(result, *node));
    for (uint32_t i = 0; i < intern_count(&listed); i++)
        array_push(functions, xstrdup(intern_item(&listed, i)));
    intern_free(&listed);
    array_free(&nodes);
    free(matches);
    return ok;
}

static char *between(const char *before, const char *text, const char *after)
{
    char *quoted = pattern_quote(text);
    char *pattern = *text ? xformat("%s%s%s", before, quoted, after) : NULL;

    free(quoted);
    return pattern;
}

char *subject_of_function(const char *function)
{
    return between("^", function, "$");
}

char *subject_of_node(const struct result *result, uint32_t node)
{
    const struct node *details = &result->nodes.items[node];

    char *package = result->query.granularity == BY_PACKAGES
                        ? package_pattern(result->profile, result_function(result, node))
                        : NULL;

    if (package) /* a tag frame has none */
        return package;
    if (details->function != EMPTY_STRING)
        return subject_of_function(result_name(result, details->function));
    /* The start of a path may have been trimmed. */
    return between("(^|/)",
                   result_name(result, details->file != EMPTY_STRING ? details->file : details->object), "$");
}
