#include "compare/comparison.h"

#include <math.h>

#include "base/statistics.h"

#define FALSE_DISCOVERY_RATE 0.05
/* The total is one more test on top of those, so it gets a smaller allowance. */
#define TOTAL_SIGNIFICANCE 0.02
/* So do the rare things, all together: this much of their family's rate. */
#define RARE_ALLOWANCE 0.4

enum verdict comparison_verdict(struct difference difference, struct bar bar)
{
    if (isnan(difference.p) || (difference.is_rare && difference.p > bar.rare))
        return VERDICT_UNTESTED;
    if (!difference.is_rare && difference.p > bar.common)
        return VERDICT_NOISE;
    return difference.mean[SIDE_NEW] > difference.mean[SIDE_BASE] ? VERDICT_UP : VERDICT_DOWN;
}

/* One run at a time, so that memory does not grow with the number of runs. */
static bool gather_moments(const struct result *result, const struct runs *runs, struct moments *moments[2],
                           const struct progress *progress, struct error *err)
{
    size_t node_count = result->nodes.count;
    int64_t *flat = xcalloc(node_count, sizeof *flat), *cum = xcalloc(node_count, sizeof *cum);
    uint32_t *last_row = indices_new(node_count), *order, *ends;
    index_list seen = {0}; /* the nodes of this run, which may be few of all */
    struct walk walk = {0};
    bool ok = true;

    runs_sort_rows(result, &order, &ends);
    for (uint32_t run = 0, at = 0; ok && run < runs->count; run++) {
        for (uint32_t first = at; ok && at < ends[run]; at++) {
            const struct row *row = &result->rows.items[order[at]];

            result_walk(result, row, &walk);
            array_each (step, &walk.frames) {
                uint32_t node = frame_node(*step);

                if (last_row[node] == NONE || last_row[node] < first)
                    array_push(&seen, node);
                cum[node] += last_row[node] == at ? 0 : pair_either(row->value);
                last_row[node] = at;
            }
            if (walk.frames.count)
                flat[frame_node(array_last(&walk.frames))] += pair_either(row->value);
            ok = progress_step(progress, "Comparing", at, result->rows.count, err);
        }
        array_each (node, &seen) {
            moments_add(&moments[SORT_FLAT][*node], &runs->items[run], (double)flat[*node]);
            moments_add(&moments[SORT_CUM][*node], &runs->items[run], (double)cum[*node]);
            flat[*node] = cum[*node] = 0;
        }
        seen.count = 0;
    }
    array_free(&seen);
    walk_free(&walk);
    free(flat);
    free(cum);
    free(last_row);
    free(order);
    free(ends);
    return ok;
}

struct bar comparison_judge_nodes(const struct result *result, const struct moments *moments,
                                  double false_discovery_rate, uint8_t *verdicts)
{
    struct difference *differences = xcalloc(result->nodes.count, sizeof *differences);
    ARRAY(double) p_values = {0};
    size_t rare = 0;

    for (size_t node = 0; node < result->nodes.count; node++) {
        differences[node] =
            runs_test(&result->comparison->scaling.runs, &moments[node], result->nodes.items[node].is_own);
        if (isnan(differences[node].p))
            continue;
        if (differences[node].is_rare)
            rare++;
        else
            array_push(&p_values, differences[node].p);
    }

    struct bar bar = {statistics_discovery_threshold(p_values.items, p_values.count, false_discovery_rate),
                      RARE_ALLOWANCE * false_discovery_rate / (double)MAX(rare, 1), p_values.count};

    for (size_t node = 0; node < result->nodes.count; node++)
        verdicts[node] = (uint8_t)comparison_verdict(differences[node], bar);
    array_free(&p_values);
    free(differences);
    return bar;
}

/* Scaling would hide a slow-down of everything, so the total is judged without it. */
static void judge_total(struct comparison *comparison, const struct result *result)
{
    struct scaling plain = scaling_copy(&comparison->scaling);
    double *values = xcalloc(plain.runs.count, sizeof *values);
    struct moments moments = {0};

    for (size_t run = 0; run < plain.runs.count; run++)
        values[run] = plain.per_second ? plain.runs.items[run].duration : 1;
    scaling_equalize(&plain.runs, values);
    memset(values, 0, plain.runs.count * sizeof *values);
    array_each (row, &result->rows)
        values[row->input] += (double)pair_either(row->value);
    for (size_t run = 0; run < plain.runs.count; run++)
        moments_add(&moments, &plain.runs.items[run], values[run]);

    plain.runs.spread = SPREAD_AS_MEASURED;

    struct difference difference = runs_test(&plain.runs, &moments, false);
    double base = difference.mean[SIDE_BASE], new = difference.mean[SIDE_NEW];

    comparison->total =
        (struct change){base, new, new - base,
                        comparison_verdict(difference, (struct bar){TOTAL_SIGNIFICANCE,
                                                                    RARE_ALLOWANCE * TOTAL_SIGNIFICANCE, 1}),
                        difference.error};
    comparison->total_p = difference.p;
    free(values);
    scaling_free(&plain);
}

static void free_comparison(struct comparison *comparison)
{
    scaling_free(&comparison->scaling);
    free(comparison->verdicts[0]);
    free(comparison->verdicts[1]);
    free(comparison);
}

bool comparison_attach(struct result *result, const struct result *unfiltered,
                       const struct progress *progress, struct error *err)
{
    struct comparison *comparison = result->comparison = xcalloc(1, sizeof *comparison);
    size_t count = result->nodes.count;
    struct moments *moments[2] = {xcalloc(count, sizeof(struct moments)),
                                  xcalloc(count, sizeof(struct moments))};

    result->free_comparison = free_comparison;
    if (unfiltered != result)
        comparison->scaling = scaling_copy(&unfiltered->comparison->scaling);

    bool ok = (unfiltered != result || scaling_choose(&comparison->scaling, result, progress, err)) &&
              gather_moments(result, &comparison->scaling.runs, moments, progress, err);

    if (ok) {
        comparison->verdicts[SORT_FLAT] = xcalloc(count, 1);
        comparison->verdicts[SORT_CUM] = xcalloc(count, 1);
        comparison_judge_nodes(result, moments[SORT_FLAT], FALSE_DISCOVERY_RATE,
                               comparison->verdicts[SORT_FLAT]);
        comparison->bar = comparison_judge_nodes(result, moments[SORT_CUM], FALSE_DISCOVERY_RATE,
                                                 comparison->verdicts[SORT_CUM]);
        judge_total(comparison, result);
    }
    free(moments[0]);
    free(moments[1]);
    return ok;
}

double comparison_mean(const struct comparison *comparison, struct pair value, enum side side)
{
    return (double)value.of[side] * comparison->scaling.runs.worth[side] /
           (double)comparison->scaling.runs.on_side[side];
}

struct change comparison_change(const struct comparison *comparison, struct pair value, enum verdict verdict)
{
    double base = comparison_mean(comparison, value, SIDE_BASE);
    double new = comparison_mean(comparison, value, SIDE_NEW) * comparison->scaling.factor;

    return (struct change){base, new, fabs(new - base) > fabs(base) * 1e-12 ? new - base : 0, verdict, 0};
}

struct change comparison_of_node(const struct result *result, uint32_t node, enum sort_key measure)
{
    const struct cost *cost = &result->costs[node];

    return comparison_change(result->comparison, measure == SORT_CUM ? cost->cum : cost->flat,
                             result->comparison->verdicts[measure][node]);
}

struct difference comparison_test(const struct comparison *comparison, const int64_t *by_run, bool is_own)
{
    const struct runs *runs = &comparison->scaling.runs;
    struct moments moments = {0};

    for (size_t run = 0; run < runs->count; run++)
        moments_add(&moments, &runs->items[run], (double)by_run[run]);
    return runs_test(runs, &moments, is_own);
}

enum verdict comparison_judge(const struct comparison *comparison, const int64_t *by_run, bool is_own)
{
    return comparison_verdict(comparison_test(comparison, by_run, is_own), comparison->bar);
}

struct ranked {
    double first, second;
    bool is_own;
    const char *label;
    uint32_t node;
};

static int compare_ranked(const void *left, const void *right, void *context)
{
    const struct ranked *a = left, *b = right;
    int order = ORDER(b->first, a->first);

    order = order ? order : ORDER(b->second, a->second);
    order = order ? order : ORDER(b->is_own, a->is_own);
    order = order ? order : strcmp(a->label, b->label);
    return order ? order : ORDER(a->node, b->node);
}

static double leading_key(struct change change, enum compare_order order)
{
    switch (order) {
    case ORDER_RELATIVE: /* a halving counts like a doubling; what is new or gone has its own order */
        return change.base > 0 && change.new > 0
                   ? fabs(log(change.new / change.base)) + 1000 * verdict_is_change(change.verdict)
                   : -1;
    case ORDER_BASE:
        return fabs(change.base);
    case ORDER_NEW:
        return fabs(change.new);
    case ORDER_NEW_AND_GONE:
        return change.base == 0 ? 2 : change.new == 0;
    case ORDER_IMPROVEMENTS:
        return 1 + (change.verdict == VERDICT_DOWN) - (change.verdict == VERDICT_UP);
    default:
        return verdict_is_change(change.verdict);
    }
}

index_list comparison_rank(const struct result *result, enum sort_key measure, enum compare_order order,
                           double least)
{
    double least_delta = least * fabs(comparison_mean(result->comparison, result->whole, SIDE_BASE));
    ARRAY(struct ranked) all = {0};
    index_list nodes = {0};

    for (uint32_t node = 0; node < result->nodes.count; node++) {
        struct change change = comparison_of_node(result, node, measure);
        bool unseen = change.base == 0 && change.new == 0;

        if (fabs(change.delta) >= least_delta &&
            (!pair_is_zero(result->costs[node].cum) || !pair_is_zero(result->costs[node].flat)))
            array_push(&all,
                       (struct ranked){unseen ? -2 : leading_key(change, order),
                                       order == ORDER_IMPROVEMENTS ? -change.delta : fabs(change.delta),
                                       result->nodes.items[node].is_own, result_label(result, node), node});
    }
    array_sort(&all, compare_ranked, NULL);
    array_each (entry, &all)
        array_push(&nodes, entry->node);
    array_free(&all);
    return nodes;
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"untested", "noise", "up", "down"};

    return names[verdict];
}
