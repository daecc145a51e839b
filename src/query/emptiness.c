#include "query/emptiness.h"

#include "query/nearest.h"
#include "query/option.h"

/* One value of a filter, as = or += gave it. */
struct term {
    const struct option *option;
    enum filter filter; /* FILTER_COUNT for another option */
    char *value;        /* NULL for a switch */
    bool is_dropped;
};

typedef ARRAY(struct term) term_list;

static enum filter filter_of(const struct option *option)
{
    enum filter filter = 0;

    while (filter < FILTER_COUNT && !text_equal(filter_name(filter), option->name))
        filter++;
    return filter;
}

static bool is_on(const struct option *option, const struct query *query, const char *name)
{
    return text_equal(option->name, name) && *((const char *)query + option->offset);
}

static term_list list_terms(const struct query *query)
{
    term_list terms = {0};

    array_each (option, &query_options) {
        if (!option->name)
            continue;
        if (option_is_text(option) && (option->cuts || filter_of(option) < FILTER_COUNT)) {
            string_list values = text_split(option_text(option, query), TERM_SEPARATOR);

            array_each (value, &values)
                array_push(&terms, (struct term){option, filter_of(option), .value = *value});
            array_free(&values);
        } else if (is_on(option, query, "mine") || is_on(option, query, "merge_generics") ||
                   is_on(option, query, "noinlines")) {
            array_push(&terms, (struct term){option, .filter = FILTER_COUNT});
        }
    }
    return terms;
}

static void free_terms(term_list *terms)
{
    array_each (term, terms)
        free(term->value);
    array_free(terms);
}

static char *spell(const struct term *term, const char *sign)
{
    return term->value ? xformat("%s%s%s", term->option->name, sign, term->value)
                       : xstrdup(term->option->name);
}

string_list emptiness_list_filters(const struct query *query)
{
    term_list terms = list_terms(query);
    string_list filters = {0};

    array_each (term, &terms)
        array_push(&filters, spell(term, term > terms.items && term[-1].option == term->option ? "+=" : "="));
    free_terms(&terms);
    return filters;
}

static bool shows_something(const struct result *result, struct pattern *sought)
{
    for (uint32_t node = 0; node < result->nodes.count; node++)
        if ((!pair_is_zero(result->costs[node].cum) || !pair_is_zero(result->costs[node].flat)) &&
            (!sought || pattern_matches(sought, result_function(result, node))))
            return true;
    return false;
}

struct trial {
    const struct result *result;
    struct pattern *sought;
    const struct progress *progress;
    term_list terms;
    bool unmatched[FILTER_COUNT]; /* in the last run that was empty */
    bool is_cancelled;
};

/* With only the terms that are not dropped. A query that fails without a term needs it. */
static bool is_still_empty(struct trial *trial)
{
    struct query query = trial->result->query, plain = query_default();
    string_list joined = {0};
    struct result *result = NULL;
    struct error err;

    array_each (term, &trial->terms)
        option_copy(term->option, &query, &plain);
    array_each (term, &trial->terms) {
        if (term->is_dropped)
            continue;
        if (term->filter == FILTER_COUNT) {
            option_copy(term->option, &query, &trial->result->query);
            continue;
        }
        array_push(&joined, xformat("%s" TERM_SEPARATOR "%s", query.filters[term->filter], term->value));
        query.filters[term->filter] = array_last(&joined);
    }
    if (!result_has_base(trial->result->loaded, &query))
        query.comparing = query.swapped = query.normalize = false;

    bool ran =
        !trial->is_cancelled && result_run(trial->result->loaded, &query, trial->progress, &result, &err);
    bool is_empty = ran && !shows_something(result, trial->sought);

    trial->is_cancelled = trial->is_cancelled || (!ran && err.kind == ERROR_CANCELLED);
    if (is_empty)
        memcpy(trial->unmatched, result->unmatched, sizeof trial->unmatched);
    if (ran)
        result_release(result);
    string_list_free(&joined);
    return is_empty;
}

static char *suggest(const struct result *result, const struct term *term)
{
    return term->option->kind == OPTION_NAME_PATTERN ? nearest_suggest(result->loaded, term->value)
                                                     : xstrdup("");
}

/* Drops each term that the emptiness can do without; those that are left are to blame. */
static void blame_filters(struct emptiness *emptiness, struct trial *trial)
{
    const struct term *last = NULL;
    text_buffer names = {0};
    size_t count = 0;

    memcpy(trial->unmatched, trial->result->unmatched, sizeof trial->unmatched);
    array_each (term, &trial->terms) {
        term->is_dropped = true;
        term->is_dropped = is_still_empty(trial);
        if (term->is_dropped)
            continue;

        char *name = spell(term, "=");

        text_addf(&names, "%s%.120s%s", count++ ? " and " : "", name, strlen(name) > 120 ? "…" : "");
        free(name);
        last = term;
    }
    if (last) {
        bool misses = count == 1 && last->filter < FILTER_COUNT && trial->unmatched[last->filter];
        const char *what = trial->sought ? "none" : "no samples";

        emptiness->reason = misses ? xformat("the filter %s matches nothing in this profile", text_of(&names))
                            : count == 1
                                ? xformat("the filter %s leaves %s", text_of(&names), what)
                                : xformat("together, the filters %s leave %s", text_of(&names), what);
        emptiness->hint = misses ? suggest(trial->result, last) : NULL;
        emptiness->option = last->option->name;
        emptiness->way_back = xformat(last->value ? "%s=" : "%s=false", last->option->name);
    }
    array_free(&names);
}

struct emptiness emptiness_find(const struct result *result, struct pattern *sought,
                                const struct progress *progress)
{
    struct emptiness emptiness = {0};

    if (shows_something(result, sought))
        return emptiness;

    const struct profile *profile = result->loaded;
    const char *other = profile_type_with_data(profile);

    if (!other) {
        emptiness.reason = xstrdup("this profile has no samples. The program may have been idle, or this "
                                   "kind of profiling switched off");
    } else if (profile_type_is_all_zero(profile, result->type)) {
        emptiness.reason = xformat("every sample has 0 for %s, but %s has data",
                                   profile_type_name(profile, result->type), other);
        emptiness.option = "sample_index";
        emptiness.way_back = xformat("sample_index=%s", other);
    } else {
        struct trial trial = {result, sought, progress, .terms = list_terms(&result->query)};

        blame_filters(&emptiness, &trial);
        free_terms(&trial.terms);
    }
    if (!emptiness.reason)
        emptiness.reason = xstrdup("the samples have no stacks, or those of the base cancel them all");
    if (!emptiness.hint)
        emptiness.hint = xstrdup("");
    return emptiness;
}

void emptiness_free(struct emptiness *emptiness)
{
    free(emptiness->reason);
    free(emptiness->hint);
    free(emptiness->way_back);
    *emptiness = (struct emptiness){0};
}

static bool has_own_code(const struct result *result)
{
    array_each (node, &result->nodes)
        if (node->is_own)
            return true;
    return false;
}

string_list emptiness_list_misses(const struct result *result)
{
    term_list terms = list_terms(&result->query);
    string_list misses = {0};

    array_each (term, &terms) {
        if (term->filter == FILTER_COUNT || !result->unmatched[term->filter])
            continue;

        char *name = spell(term, "="), *hint = suggest(result, term);

        array_push(&misses, xformat("the filter %s matches nothing in this profile%s", name, hint));
        free(hint);
        free(name);
    }
    if (result->query.mine && !has_own_code(result))
        array_push(&misses, xstrdup("mine finds none of your code; mine_pattern=PATTERN says what is yours"));
    free_terms(&terms);
    return misses;
}
