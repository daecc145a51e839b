#include "compare/scaling.h"

#include <math.h>

#include "base/statistics.h"
#include "compare/owner.h"

#define ENOUGH_VOTERS 3
/* A part further than this many standard errors from the median has changed. */
#define CHANGED_AT 2.5

/* The program cut into parts that share no sample. */
struct parts {
    const struct result *result;
    uint32_t *of_row; /* a name in the result */
    uint32_t count;
    struct moments *moments;
};

double scaling_equalize(struct runs *runs, const double *measures)
{
    double mean[SIDE_COUNT] = {0};

    for (size_t i = 0; i < runs->count; i++)
        mean[runs->items[i].side] += measures[i] / (double)runs->on_side[runs->items[i].side];
    for (size_t i = 0; i < runs->count; i++)
        runs->items[i].factor = measures[i] > 0 && mean[SIDE_BASE] > 0 ? mean[SIDE_BASE] / measures[i] : 1;
    return mean[SIDE_NEW] > 0 && mean[SIDE_BASE] > 0 ? mean[SIDE_BASE] / mean[SIDE_NEW] : 1;
}

static double equalize_by(struct runs *runs, bool duration)
{
    double *measures = xcalloc(runs->count, sizeof *measures);

    for (size_t i = 0; i < runs->count; i++)
        measures[i] = duration ? runs->items[i].duration : runs->items[i].total;

    double factor = scaling_equalize(runs, measures);

    free(measures);
    return factor;
}

/* Own functions make better parts than leaves: each has more samples, and a change stays within one. */
static uint32_t part_of(const struct result *result, const struct walk *walk, bool by_own_code)
{
    if (!walk->frames.count)
        return EMPTY_STRING;

    uint32_t node = by_own_code ? walk_owner(result, walk) : frame_node(array_last(&walk->frames));

    return result->nodes.items[node].label;
}

static void assign_parts(struct parts *parts, const struct runs *runs, bool by_own_code)
{
    const struct result *result = parts->result;
    double *values = xcalloc(parts->count, sizeof *values);
    uint32_t *order, *ends;
    struct walk walk = {0};

    memset(parts->moments, 0, parts->count * sizeof *parts->moments);
    runs_sort_rows(result, &order, &ends);
    for (size_t run = 0, at = 0; run < runs->count; run++) {
        for (; at < ends[run]; at++) {
            const struct row *row = &result->rows.items[order[at]];

            result_walk(result, row, &walk);
            parts->of_row[order[at]] = part_of(result, &walk, by_own_code);
            values[parts->of_row[order[at]]] += (double)pair_either(row->value);
        }
        for (uint32_t part = 0; part < parts->count; part++) {
            moments_add(&parts->moments[part], &runs->items[run], values[part]);
            values[part] = 0;
        }
    }
    walk_free(&walk);
    free(order);
    free(ends);
    free(values);
}

static double samples_on_thinner_side(const struct moments *moments)
{
    double samples = HUGE_VAL;

    for (int side = 0; side < SIDE_COUNT; side++)
        samples = fmin(samples, moments->sum[side] > 0
                                    ? moments->sum[side] * moments->sum[side] / moments->counting_noise[side]
                                    : 0);
    return samples;
}

/*
 * The typical ratio of new to base, or NaN with too few parts. Weights grow only with the root of the
 * samples, or one part that is half of the program would decide alone. `expected` gets a vote too, to break
 * ties.
 */
static double median_ratio(const struct parts *parts, const struct runs *runs, double expected, size_t enough)
{
    ARRAY(struct weighted) votes = {0};
    double heaviest = 0, median = NAN;

    for (uint32_t part = 0; part < parts->count; part++) {
        struct difference difference = runs_test(runs, &parts->moments[part]);
        double samples = samples_on_thinner_side(&parts->moments[part]);

        if (samples >= VOTING_SAMPLES) {
            array_push(&votes, (struct weighted){difference.mean[SIDE_NEW] / difference.mean[SIDE_BASE],
                                                 sqrt(samples)});
            heaviest = fmax(heaviest, sqrt(samples));
        }
    }
    if (votes.count >= enough) {
        array_push(&votes, (struct weighted){expected, heaviest / 2});
        median = statistics_weighted_median(votes.items, votes.count);
    }
    array_free(&votes);
    return median;
}

/* Each run's sum over the parts that kept to the median ratio. */
static double *sum_unchanged(const struct parts *parts, const struct runs *runs, double median)
{
    double *sums = xcalloc(runs->count, sizeof *sums);
    bool *unchanged = xcalloc(parts->count, sizeof *unchanged);

    for (uint32_t part = 0; part < parts->count; part++) {
        struct moments moments = parts->moments[part];

        moments.sum[SIDE_NEW] /= median;
        moments.squares[SIDE_NEW] /= median * median;
        moments.counting_noise[SIDE_NEW] /= median * median;

        struct difference difference = runs_test(runs, &moments);

        unchanged[part] =
            fabs(difference.mean[SIDE_NEW] - difference.mean[SIDE_BASE]) <= CHANGED_AT * difference.error;
    }
    for (size_t i = 0; i < parts->result->rows.count; i++)
        if (unchanged[parts->of_row[i]])
            sums[parts->result->rows.items[i].input] +=
                (double)pair_either(parts->result->rows.items[i].value);
    free(unchanged);
    return sums;
}

/* Starts from shares, finds the code that did not change, and makes that equal in all runs. */
static bool scale_robustly(struct scaling *scaling, const struct result *result, size_t enough_voters)
{
    struct runs *runs = &scaling->runs;
    struct parts parts = {result, indices_new(result->rows.count), result_count_names(result), NULL};
    double by_second = equalize_by(runs, true);
    double by_share = equalize_by(runs, false); /* last, so that the runs keep these factors */
    double expected = by_share / (scaling->per_second ? by_second : 1);

    scaling->factor = by_share;
    parts.moments = xcalloc(parts.count, sizeof *parts.moments);
    assign_parts(&parts, runs, true);

    double median = median_ratio(&parts, runs, expected, ENOUGH_VOTERS + 1);

    if (isnan(median)) {
        assign_parts(&parts, runs, false);
        median = median_ratio(&parts, runs, expected, enough_voters);
    }

    double *sums = isnan(median) ? NULL : sum_unchanged(&parts, runs, median);
    bool usable = sums != NULL;

    for (size_t i = 0; usable && i < runs->count; i++)
        usable = sums[i] > 0 || runs->items[i].total == 0;
    if (usable)
        scaling->factor = scaling_equalize(runs, sums);
    free(sums);
    free(parts.of_row);
    free(parts.moments);
    return usable;
}

static void choose_automatically(struct scaling *scaling, const struct result *result)
{
    if (profile_type_is(result->profile, result->type, TYPE_SNAPSHOT)) {
        scaling->scale = SCALE_RAW;
        scaling->reason = "these are snapshots";
    } else if (profile_has_events(result->profile) && !scaling->per_second) {
        scaling->scale = SCALE_RAW;
        scaling->reason = "all events may be slower";
    } else if (!profile_has_events(result->profile) && scaling->runs.counting != COUNTS_NONE &&
               scale_robustly(scaling, result, ENOUGH_VOTERS)) {
        scaling->scale = SCALE_ROBUST;
        scaling->reason = "evens out speed and length";
    } else {
        scaling->scale = scaling->per_second ? SCALE_SECOND : SCALE_RAW;
        scaling->reason =
            scaling->per_second ? "the captures differ in length" : "too few samples to scale by";
    }
}

bool scaling_choose(struct scaling *scaling, const struct result *unfiltered, struct error *err)
{
    *scaling =
        (struct scaling){runs_describe(unfiltered), (enum scale)unfiltered->query.scale, "", .factor = 1};

    struct runs *runs = &scaling->runs;

    if (!runs->on_side[SIDE_NEW] || !runs->on_side[SIDE_BASE])
        return error_set(
            err, "there is nothing to compare with: give -diff_base=FILE, or diff_base=FILE at the prompt");
    scaling->lengths = lengths_judge(unfiltered, runs);
    if (scaling->scale == SCALE_SECOND && scaling->lengths.mean[SIDE_NEW] == 0)
        return error_set(err, "scale=second needs a duration, and not every profile has one");
    scaling->per_second =
        !profile_type_is(unfiltered->profile, unfiltered->type, TYPE_SNAPSHOT) &&
        (scaling->scale == SCALE_SECOND || (scaling->scale != SCALE_RAW && scaling->lengths.were_set));
    if (scaling->scale == SCALE_AUTO) {
        choose_automatically(scaling, unfiltered);
    } else if (scaling->scale == SCALE_ROBUST && !scale_robustly(scaling, unfiltered, 1)) {
        scaling->scale = SCALE_SHARE;
        scaling->reason = "too few samples for robust";
    }
    if (scaling->scale == SCALE_SECOND || scaling->scale == SCALE_SHARE)
        scaling->factor = equalize_by(runs, scaling->scale == SCALE_SECOND);
    if (scaling->scale == SCALE_RAW) {
        scaling->factor = 1;
        for (size_t i = 0; i < runs->count; i++)
            runs->items[i].factor = 1;
    }
    return true;
}

struct scaling scaling_copy(const struct scaling *scaling)
{
    struct scaling copy = *scaling;

    copy.runs.items = xcalloc(copy.runs.count, sizeof *copy.runs.items);
    memcpy(copy.runs.items, scaling->runs.items, copy.runs.count * sizeof *copy.runs.items);
    return copy;
}

void scaling_free(struct scaling *scaling)
{
    free(scaling->runs.items);
    scaling->runs.items = NULL;
}
