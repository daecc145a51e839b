#include "compare/scaling.h"

#include <math.h>

#include "base/statistics.h"

#define ENOUGH_VOTERS 3
/* A part further than this many standard errors from the median has changed. */
#define CHANGED_AT 2.5
/* So has one with a single call that is this far off, though its other calls make up for it. */
#define CALL_CHANGED_AT 5
/* A part with more of a side than this cannot be its own yardstick. The rest then needs enough samples a run.
 */
#define DOMINANT 0.8
#define ENOUGH_BESIDE_DOMINANT 100
/* Parts with this share of the base outvote a majority that changed by this factor. */
#define LEAST_MINORITY 0.15
#define MAJORITY_CHANGED 1.3
#define ONE_FUNCTION "one function is nearly all"

/* The program cut into parts that share no sample. */
struct parts {
    const struct result *result;
    uint32_t *owners, *leaves; /* for each row, a name in the result; NONE if it has no say */
    const uint32_t *of_row;    /* one of those two */
    uint32_t count;
    struct interner calls; /* pairs of an owner and the library function that it calls */
    uint32_t *call_of_row;
    struct moments *moments;
    bool has_dominant;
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

/*
 * As for causes: the deepest own function that both sides have, so that extracted code stays in its part.
 * Failing that, the deepest own one, or the leaf. `library` is what the deepest own one calls, or NONE.
 */
static uint32_t find_owner(const struct result *result, const struct walk *walk, uint32_t *library)
{
    uint32_t deepest = NONE;

    *library = NONE;
    for (size_t at = walk->frames.count; at--;) {
        uint32_t node = frame_node(walk->frames.items[at]);

        if (!result->nodes.items[node].is_own)
            continue;
        if (deepest == NONE && at + 1 < walk->frames.count)
            *library = frame_node(walk->frames.items[at + 1]);
        deepest = deepest == NONE ? node : deepest;
        if (result->costs[node].cum.of[SIDE_BASE] && result->costs[node].cum.of[SIDE_NEW])
            return node;
    }
    return deepest == NONE ? frame_node(array_last(&walk->frames)) : deepest;
}

static bool name_rows(struct parts *parts, const struct progress *progress, struct error *err)
{
    const struct result *result = parts->result;
    struct walk walk = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < result->rows.count; i++) {
        result_walk(result, &result->rows.items[i], &walk);
        parts->owners[i] = parts->leaves[i] = EMPTY_STRING;
        if (walk.frames.count) {
            uint32_t library;

            parts->owners[i] = result->nodes.items[find_owner(result, &walk, &library)].label;
            if (library != NONE)
                parts->call_of_row[i] = intern_pair(&parts->calls, parts->owners[i], library);
            parts->leaves[i] = result->nodes.items[frame_node(array_last(&walk.frames))].label;
        }
        ok = progress_step(progress, "Scaling", i, result->rows.count, err);
    }
    walk_free(&walk);
    return ok;
}

static void cut_into_parts(struct parts *parts, const struct runs *runs, const uint32_t *of_row)
{
    free(parts->moments);
    parts->of_row = of_row;
    parts->moments = runs_tally(runs, parts->result, of_row, parts->count);
}

/* The owner of most of both sides, or NONE. */
static uint32_t find_dominant(const struct parts *parts, const struct runs *runs)
{
    double all[SIDE_COUNT] = {0};

    array_each (run, runs)
        all[run->side] += run->total * run->factor;
    for (uint32_t part = 0; part < parts->count; part++)
        if (parts->moments[part].sum[SIDE_BASE] > DOMINANT * all[SIDE_BASE] &&
            parts->moments[part].sum[SIDE_NEW] > DOMINANT * all[SIDE_NEW])
            return part;
    return NONE;
}

/* Returns whether enough is left to scale by. */
static bool set_dominant_aside(struct parts *parts, const struct runs *runs)
{
    uint32_t dominant = find_dominant(parts, runs);
    double samples = 0;

    if (dominant == NONE)
        return true;
    parts->has_dominant = true;
    parts->moments[dominant] = (struct moments){0};
    for (size_t i = 0; i < parts->result->rows.count; i++)
        if (parts->owners[i] == dominant)
            parts->owners[i] = parts->leaves[i] = NONE;
    for (uint32_t part = 0; part < parts->count; part++)
        samples += parts->moments[part].samples;
    return samples >= ENOUGH_BESIDE_DOMINANT * (double)runs->count;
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
        struct difference difference = runs_test(runs, &parts->moments[part], false);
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

static bool keeps_to(double median, const struct runs *runs, struct moments moments, double errors)
{
    moments.sum[SIDE_NEW] /= median;
    moments.squares[SIDE_NEW] /= median * median;
    moments.counting_noise[SIDE_NEW] /= median * median;

    struct difference difference = runs_test(runs, &moments, false);

    return fabs(difference.mean[SIDE_NEW] - difference.mean[SIDE_BASE]) <= errors * difference.error;
}

/* Each run's sum over the parts that kept to the median ratio. */
static double *sum_unchanged(const struct parts *parts, const struct runs *runs, double median)
{
    double *sums = xcalloc(runs->count, sizeof *sums);
    bool *unchanged = xcalloc(parts->count, sizeof *unchanged);
    struct moments *calls = runs_tally(runs, parts->result, parts->call_of_row, intern_count(&parts->calls));

    for (uint32_t part = 0; part < parts->count; part++)
        unchanged[part] = keeps_to(median, runs, parts->moments[part], CHANGED_AT);
    for (uint32_t call = 0; parts->of_row == parts->owners && call < intern_count(&parts->calls); call++)
        if (calls[call].samples >= COMMON_SAMPLES && !keeps_to(median, runs, calls[call], CALL_CHANGED_AT))
            unchanged[*(const uint32_t *)intern_item(&parts->calls, call)] = false;
    for (size_t i = 0; i < parts->result->rows.count; i++)
        if (parts->of_row[i] != NONE && unchanged[parts->of_row[i]])
            sums[parts->result->rows.items[i].input] +=
                (double)pair_either(parts->result->rows.items[i].value);
    free(unchanged);
    free(calls);
    return sums;
}

/* Whether the runs, as they were measured, surely last longer or shorter by about this ratio. */
static bool job_changed_by(const struct runs *runs, double ratio)
{
    struct moments lengths = {0};

    array_each (run, runs) {
        struct run plain = {run->side,
                            .quantum =
                                run->duration > 0 ? run->quantum * run->duration / run->total : run->quantum,
                            .factor = 1};

        moments_add(&lengths, &plain, run->duration > 0 ? run->duration : run->total);
    }

    struct difference difference = runs_test(runs, &lengths, false);

    return difference.p <= 0.01 &&
           log(difference.mean[SIDE_NEW] / difference.mean[SIDE_BASE]) / log(ratio) > 1.0 / 3;
}

/*
 * The majority is not always right. If a job takes much longer, while a good part of it costs just what it
 * did, then it is the majority that changed, and not the machine.
 */
static bool minority_is_unchanged(const struct parts *parts, const struct runs *runs, double median,
                                  double expected)
{
    double all = 0, unchanged = 0;

    if (!runs_are_enough(runs) || fabs(log(median / expected)) < log(MAJORITY_CHANGED) ||
        !job_changed_by(runs, median / expected))
        return false;
    for (uint32_t part = 0; part < parts->count; part++) {
        struct moments moments = parts->moments[part];

        all += moments.sum[SIDE_BASE];
        if (samples_on_thinner_side(&moments) >= VOTING_SAMPLES &&
            keeps_to(expected, runs, moments, CHANGED_AT) && !keeps_to(median, runs, moments, CHANGED_AT))
            unchanged += moments.sum[SIDE_BASE];
    }
    return unchanged >= LEAST_MINORITY * all;
}

/* Starts from shares, finds the code that did not change, and makes that equal in all runs. */
static bool scale_robustly(struct scaling *scaling, struct parts *parts, size_t enough_voters)
{
    struct runs *runs = &scaling->runs;
    double by_second = equalize_by(runs, true);
    double by_share = equalize_by(runs, false); /* last, so that the runs keep these factors */
    double expected = by_share / (scaling->per_second ? by_second : 1);

    scaling->factor = by_share;
    /* Own functions make better parts than leaves: each has more samples, and a change stays within one. */
    cut_into_parts(parts, runs, parts->owners);
    if (!set_dominant_aside(parts, runs))
        return false;

    double median = median_ratio(parts, runs, expected, ENOUGH_VOTERS + 1);

    if (isnan(median)) {
        cut_into_parts(parts, runs, parts->leaves);
        median = median_ratio(parts, runs, expected, enough_voters);
    }

    if (!isnan(median) && !scaling->per_second && minority_is_unchanged(parts, runs, median, expected))
        median = expected;

    double *sums = isnan(median) ? NULL : sum_unchanged(parts, runs, median);
    bool usable = sums != NULL;

    for (size_t i = 0; usable && i < runs->count; i++)
        usable = sums[i] > 0 || runs->items[i].total == 0;
    if (usable)
        scaling->factor = scaling_equalize(runs, sums);
    free(sums);
    return usable;
}

static void choose_automatically(struct scaling *scaling, struct parts *parts)
{
    const struct result *result = parts->result;

    if (profile_type_is(result->profile, result->type, TYPE_SNAPSHOT)) {
        scaling->scale = SCALE_RAW;
        scaling->reason = "these are snapshots";
    } else if (profile_has_events(result->profile) && !scaling->per_second) {
        scaling->scale = SCALE_RAW;
        scaling->reason = "all events may be slower";
    } else if (!profile_has_events(result->profile) && scaling->runs.counting != COUNTS_NONE &&
               scale_robustly(scaling, parts, ENOUGH_VOTERS)) {
        scaling->scale = SCALE_ROBUST;
        scaling->reason = "evens out speed and length";
    } else {
        scaling->scale = scaling->per_second ? SCALE_SECOND : SCALE_RAW;
        scaling->reason = scaling->per_second   ? "the captures differ in length"
                          : parts->has_dominant ? ONE_FUNCTION
                                                : "too few samples to scale by";
    }
}

static bool choose_by_parts(struct scaling *scaling, const struct result *result,
                            const struct progress *progress, struct error *err)
{
    struct parts parts = {result, indices_new(result->rows.count), indices_new(result->rows.count),
                          .count = result_count_names(result),
                          .call_of_row = indices_new(result->rows.count)};
    bool ok = name_rows(&parts, progress, err);

    if (ok && scaling->scale == SCALE_AUTO) {
        choose_automatically(scaling, &parts);
    } else if (ok && !scale_robustly(scaling, &parts, 1)) {
        scaling->scale = !parts.has_dominant ? SCALE_SHARE : scaling->per_second ? SCALE_SECOND : SCALE_RAW;
        scaling->reason = parts.has_dominant ? ONE_FUNCTION : "too few samples for robust";
    }
    free(parts.owners);
    free(parts.leaves);
    free(parts.call_of_row);
    intern_free(&parts.calls);
    free(parts.moments);
    return ok;
}

/* The lengths were chosen, so only rates mean anything. Both sides are shown for the length of the new one.
 */
static void compare_by_the_second(struct scaling *scaling)
{
    double length = scaling->lengths.mean[SIDE_NEW] * (double)scaling->runs.on_side[SIDE_NEW];

    for (int side = 0; side < SIDE_COUNT; side++)
        scaling->runs.worth[side] = length / scaling->lengths.mean[side];
    scaling->lengths.differ = false;
    scaling->lengths.were_set = true;
    if (scaling->scale == SCALE_AUTO || scaling->scale == SCALE_RAW) {
        scaling->scale = SCALE_SECOND;
        scaling->reason = "the base is shown for the length of the range";
    }
}

bool scaling_choose(struct scaling *scaling, const struct result *unfiltered, const struct progress *progress,
                    struct error *err)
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

    bool is_range = unfiltered->cut.by_time && scaling->lengths.mean[SIDE_NEW] > 0 &&
                    !profile_type_is(unfiltered->profile, unfiltered->type, TYPE_SNAPSHOT);

    if (is_range)
        compare_by_the_second(scaling);
    scaling->per_second =
        !profile_type_is(unfiltered->profile, unfiltered->type, TYPE_SNAPSHOT) &&
        (scaling->scale == SCALE_SECOND || (scaling->scale != SCALE_RAW && scaling->lengths.were_set));
    if ((scaling->scale == SCALE_AUTO || scaling->scale == SCALE_ROBUST) &&
        !choose_by_parts(scaling, unfiltered, progress, err))
        return false;
    if (scaling->scale == SCALE_SECOND || scaling->scale == SCALE_SHARE)
        scaling->factor = equalize_by(runs, scaling->scale == SCALE_SECOND);
    if (scaling->scale == SCALE_RAW) {
        scaling->factor = 1;
        for (size_t i = 0; i < runs->count; i++)
            runs->items[i].factor = 1;
    }
    scaling->factor *= runs->worth[SIDE_BASE] / runs->worth[SIDE_NEW];
    runs->spread = scaling->scale == SCALE_ROBUST || scaling->scale == SCALE_SHARE ? SPREAD_WHEN_SCALED
                                                                                   : SPREAD_AS_MEASURED;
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
