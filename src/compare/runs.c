#include "compare/runs.h"

#include <math.h>

#include "base/statistics.h"
#include "base/units.h"
#include "profile/meaning.h"

/* Where counting is nearly all the noise. More would trust that too far. */
#define MOST_DEGREES_OF_FREEDOM 30

double runs_period(const struct result *result, uint32_t input, uint32_t type)
{
    const struct profile *profile = result->profile;
    const char *unit = profile_type_unit(profile, type);
    double ratio;

    /* The period is that of the first kind of sample. */
    if (meaning_counter(profile, type) || !(units_is_time(unit) || units_is_size(unit)) ||
        !units_ratio(profile_string(profile, profile->period_type.unit), unit, &ratio))
        return 0;
    return fmax((double)profile->inputs.items[input].period * ratio, 0);
}

/* How many samples lie behind a run's total, given also its total of the result's count type. */
static enum counting count_samples(const struct result *result, uint32_t input, double total, double partner,
                                   double *samples)
{
    const struct profile *profile = result->profile;
    const char *unit = result_unit(result);
    double period = runs_period(result, input, result->type),
           partner_period = runs_period(result, input, result->count_type);

    *samples = total;
    if (profile->types.items[result->type].divisor > 1) /* fractions are weights, not counts */
        return COUNTS_NONE;
    if (profile->inputs.items[input].has_events) { /* one may take a million times as long as another */
        *samples = units_is_time(unit) ? partner : total;
        return COUNTS_ROUGH;
    }
    if (profile_type_is(profile, result->type, TYPE_EXACT))
        return COUNTS_EXACT;
    *samples = partner;
    if (units_is_time(unit) && profile_type_is(profile, result->count_type, TYPE_EXACT))
        return COUNTS_EXACT;
    if (period > 0) {
        *samples = total / period;
        return units_is_time(unit) && period > 1 ? COUNTS_EXACT : COUNTS_ROUGH;
    }
    if (partner_period > 0 && profile_type_is(profile, result->type, TYPE_OBJECTS)) {
        *samples = fmin(partner / partner_period, total);
        return COUNTS_ROUGH;
    }
    *samples = text_equal(unit, "count") ? total : partner;
    return text_equal(unit, "count") || profile_type_is(profile, result->count_type, TYPE_WAITS) ||
                   meaning_counter(profile, result->type)
               ? COUNTS_ROUGH
               : COUNTS_NONE;
}

struct runs runs_describe(const struct result *result)
{
    const struct profile *profile = result->profile;
    struct runs runs = {.count = profile->inputs.count, .counting = COUNTS_EXACT, .worth = {1, 1}};
    double *partners = xcalloc(runs.count, sizeof *partners);

    runs.items = xcalloc(runs.count, sizeof *runs.items);
    array_each (row, &result->rows) {
        runs.items[row->input].total += (double)pair_either(row->value);
        partners[row->input] += (double)pair_either(result_row_count(result, row));
        if (pair_either(row->value) < 0) /* a difference of two readings has lost their counts */
            runs.counting = COUNTS_NONE;
    }
    for (uint32_t input = 0; input < runs.count; input++) {
        struct run *run = &runs.items[input];
        double samples;
        enum counting counting = count_samples(result, input, run->total, partners[input], &samples);

        run->side = result_side(result, input);
        run->duration = (double)profile->inputs.items[input].duration_nanos;
        run->quantum = samples > 0 && run->total > 0 ? run->total / samples : 1;
        run->factor = 1;
        runs.counting = MIN(runs.counting, counting);
        runs.on_side[run->side]++;
    }
    free(partners);
    return runs;
}

void moments_add(struct moments *moments, const struct run *run, double value)
{
    double scaled = value * run->factor;

    moments->sum[run->side] += scaled;
    moments->squares[run->side] += scaled * scaled;
    moments->counting_noise[run->side] +=
        fabs(scaled) * run->quantum * run->factor; /* a count's variance is the count */
    moments->samples += fabs(value) / run->quantum;
}

struct moments *runs_tally(const struct runs *runs, const struct result *result, const uint32_t *part_of_row,
                           size_t count)
{
    struct moments *moments = xcalloc(count, sizeof *moments);
    double *values = xcalloc(count, sizeof *values);
    uint32_t *order, *ends;

    runs_sort_rows(result, &order, &ends);
    for (size_t run = 0, first = 0; run < runs->count; first = ends[run++]) {
        for (size_t at = first; at < ends[run]; at++)
            if (part_of_row[order[at]] != NONE)
                values[part_of_row[order[at]]] += (double)pair_either(result->rows.items[order[at]].value);
        for (size_t at = first; at < ends[run]; at++) {
            uint32_t part = part_of_row[order[at]];

            if (part != NONE) {
                moments_add(&moments[part], &runs->items[run], values[part]);
                values[part] = 0;
            }
        }
    }
    free(order);
    free(ends);
    free(values);
    return moments;
}

/*
 * Welch's, for equal variances: if nothing changed, both sides vary alike. The `known` share of the variance
 * needs no estimate from the runs, and so gives more, by Satterthwaite's rule.
 */
static double degrees_of_freedom(const struct runs *runs, double known)
{
    double a = (double)runs->on_side[SIDE_BASE], b = (double)runs->on_side[SIDE_NEW];
    double of_runs = (a + b) * (a + b) / (b * b / (a - 1) + a * a / (b - 1));

    return fmax(of_runs, fmin(of_runs / ((1 - known) * (1 - known)), MOST_DEGREES_OF_FREEDOM));
}

/*
 * A t-test on the roots of the two means, since what grows also varies more, which would hide its growth.
 * Each side's variance is no lower than counting alone would make it, or with too few runs, than is usual.
 */
struct difference runs_test(const struct runs *runs, const struct moments *moments, bool is_own)
{
    struct difference difference = {.p = NAN, .is_rare = moments->samples + 0.5 < COMMON_SAMPLES};
    bool between_runs = runs_are_enough(runs);
    double quantum = (moments->counting_noise[SIDE_BASE] + moments->counting_noise[SIDE_NEW]) /
                     (moments->sum[SIDE_BASE] + moments->sum[SIDE_NEW]);
    double variance = 0, of_roots = 0, all_counting = 0, all_likely = 0;

    for (int side = 0; side < SIDE_COUNT; side++) {
        double n = (double)runs->on_side[side], mean = moments->sum[side] / n;
        double counting = moments->counting_noise[side] / n, usual = counting + pow(runs->spread * mean, 2);
        double seen = n > 1 ? (moments->squares[side] - n * mean * mean) / (n - 1) : 0;
        double of_run = fmax(seen, between_runs ? counting : usual);

        difference.mean[side] = mean * runs->worth[SIDE_BASE];
        variance += of_run / n;
        of_roots += (mean > 0 ? of_run / mean : quantum) / 4 / n;
        all_counting += counting;
        all_likely += fmax(seen, usual);
    }
    difference.error = sqrt(variance) * runs->worth[SIDE_BASE];
    if (moments->samples + 0.5 < FEWEST_SAMPLES ||
        runs->counting < (between_runs ? COUNTS_ROUGH : COUNTS_EXACT) || !(variance > 0))
        return difference;

    double t = (sqrt(difference.mean[SIDE_NEW]) - sqrt(difference.mean[SIDE_BASE])) /
               sqrt(of_roots * runs->worth[SIDE_BASE]);
    double known = is_own && runs->counting == COUNTS_EXACT ? all_counting / all_likely : 0;

    difference.p =
        between_runs ? statistics_student_p(t, degrees_of_freedom(runs, known)) : statistics_normal_p(t);
    return difference;
}

void runs_sort_rows(const struct result *result, uint32_t **order, uint32_t **ends)
{
    size_t count = result->profile->inputs.count;
    uint32_t *next = *ends = xcalloc(count + 1, sizeof **ends);

    *order = indices_new(result->rows.count);
    array_each (row, &result->rows)
        next[row->input + 1]++;
    for (size_t input = 1; input < count; input++)
        next[input] += next[input - 1];
    for (uint32_t row = 0; row < result->rows.count; row++)
        (*order)[next[result->rows.items[row].input]++] = row;
}
