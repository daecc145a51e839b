#include "report/gate.h"

#include <math.h>

#include "report/changes.h"

static const struct cause *largest_rise(const struct causes *causes)
{
    array_each (cause, &causes->list)
        if (cause->change.verdict == VERDICT_UP && cause->change.delta > 0)
            return cause;
    return NULL;
}

static double sum_rises(const struct causes *causes)
{
    double sum = 0;

    array_each (cause, &causes->list)
        sum += cause->change.verdict == VERDICT_UP ? cause->change.delta : 0;
    return sum;
}

/* Returns whether the gate trips: on a cause that why lists, on all that rise together, or on the total. */
static bool describe_rise(const struct report *report, const struct causes *causes, struct error *finding)
{
    const struct result *result = causes->result;
    const struct comparison *comparison = result->comparison;
    const struct cause *cause = largest_rise(causes);
    double base = comparison_mean(comparison, result->whole, SIDE_BASE),
           limit = report->settings->fail_above * fabs(base);
    const char *culprit = cause ? result_label(result, cause->node) : "", *name = culprit;
    double delta = cause ? cause->change.delta : 0;

    if (delta <= limit) {
        bool by_total = comparison->total.verdict == VERDICT_UP && comparison->total.delta > limit;

        name = by_total ? "the total" : "several causes";
        delta = by_total ? comparison->total.delta : sum_rises(causes);
    }
    if (delta <= limit)
        return false;

    struct value_format format = changes_format(result, report->settings);

    error_format(
        finding, "fail_above: %.300s rose by %s, which is %s of the base total%s%.300s%s", name,
        changes_value(&format, delta).text, units_percent(delta, base).text,
        name == culprit ? ""
        : cause         ? "; the largest cause is "
                        : "; no function stands out",
        name == culprit ? "" : culprit,
        runs_are_enough(&comparison->scaling.runs) ? "" : "; with under 3 runs a side, this may be noise");
    return true;
}

static bool judge(const struct report *report, const struct causes *causes, bool *tripped,
                  struct error *finding)
{
    const struct result *result = causes->result;

    if (pair_is_zero(result->kept) && !pair_is_zero(result->whole)) /* or a typo would pass for ever */
        return error_set(finding, "fail_above: the filters keep no samples to judge");
    *finding->message = '\0';
    *tripped = describe_rise(report, causes, finding);
    if (!*tripped && !result->comparison->bar.tested && result->comparison->total.verdict == VERDICT_UNTESTED)
        error_format(finding, "fail_above cannot trip: %s", changes_why_untested(result));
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
    struct query query = query_comparing(&report->settings->query);
    struct causes causes;
    bool ok =
        causes_find(&causes, report->cache, &query, finding) && judge(report, &causes, tripped, finding);

    if (ok)
        mention_lengths(causes.result, finding);
    causes_free(&causes);
    return ok;
}
