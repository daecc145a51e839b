#include "report/gate.h"

#include <math.h>

#include "report/changes.h"

struct rise {
    uint32_t node; /* NONE for the total */
    double delta;
};

static struct rise largest_rise(const struct result *result)
{
    struct change total = result->comparison->total;
    struct rise largest = {NONE, total.verdict == VERDICT_UP ? total.delta : 0};
    index_list nodes = comparison_rank(result, SORT_CUM, ORDER_CHANGE);

    array_each (node, &nodes) {
        struct change change = comparison_of_node(result, *node, SORT_CUM);

        if (change.verdict == VERDICT_UP && change.delta > largest.delta)
            largest = (struct rise){*node, change.delta};
    }
    array_free(&nodes);
    return largest;
}

static const struct cause *first_rising(const struct causes *causes)
{
    array_each (cause, &causes->list)
        if (cause->change.verdict == VERDICT_UP && cause->change.delta > 0)
            return cause;
    return NULL;
}

/* Callers rise with their callee, so the blame goes where the why report puts it. */
static bool describe_rise(const struct report *report, const struct result *result, struct rise rise,
                          double base, struct error *finding)
{
    struct value_format format = changes_format(result, report->settings);
    struct causes causes = {0};

    if (rise.node != NONE && !causes_find(&causes, report->cache, &result->query, finding))
        return false;

    const struct cause *cause = first_rising(&causes);
    const char *name = rise.node == NONE ? "the total" : result_label(result, rise.node);
    const char *culprit = cause ? result_label(result, cause->node) : name;

    if (cause && cause->change.delta > report->settings->fail_above * fabs(base)) {
        name = culprit;
        rise.delta = cause->change.delta;
    }

    bool is_shared = !text_equal(name, culprit); /* no cause is over the limit by itself */

    error_format(finding, "fail_above: %.300s rose by %s, which is %s of the base total%s%.300s%s", name,
                 changes_value(&format, rise.delta).text, units_percent(rise.delta, base).text,
                 is_shared ? "; the largest cause is " : "", is_shared ? culprit : "",
                 runs_are_enough(&result->comparison->scaling.runs)
                     ? ""
                     : "; with under 3 runs a side, this may be noise");
    causes_free(&causes);
    return true;
}

static bool judge(const struct report *report, const struct result *result, bool *tripped,
                  struct error *finding)
{
    if (pair_is_zero(result->kept) && !pair_is_zero(result->whole)) /* or a typo would pass for ever */
        return error_set(finding, "fail_above: the filters keep no samples to judge");

    const struct comparison *comparison = result->comparison;
    double base = comparison_mean(comparison, result->whole, SIDE_BASE);
    struct rise rise = largest_rise(result);

    *tripped = rise.delta > report->settings->fail_above * fabs(base);
    *finding->message = '\0';
    if (*tripped)
        return describe_rise(report, result, rise, base, finding);
    if (!comparison->tested && comparison->total.verdict == VERDICT_UNTESTED)
        error_format(finding, "fail_above cannot trip, as all is %s",
                     changes_caveat(result) ? changes_caveat(result) : "untested: too few samples");
    return true;
}

/* Whether it trips may hang on this, so a gate that passes says it too. */
static void mention_lengths(const struct result *result, struct error *finding)
{
    struct error before = *finding;
    char *lengths = changes_describe_lengths(result);

    if (*lengths)
        error_format(finding, "%s%s%s", before.message, *before.message ? "; " : "fail_above: ", lengths);
    free(lengths);
}

bool gate_check(const struct report *report, bool *tripped, struct error *finding)
{
    struct query by_functions = query_at(&report->settings->query, BY_FUNCTIONS);
    struct query query = query_comparing(&by_functions);
    struct result *result = NULL;
    bool ok = cache_get(report->cache, &query, &result, finding) && judge(report, result, tripped, finding);

    if (ok)
        mention_lengths(result, finding);
    result_release(result);
    return ok;
}
