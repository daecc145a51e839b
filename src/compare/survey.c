#include "compare/survey.h"

#include <math.h>

#include "base/statistics.h"

/* Values with no count behind them are taken to be no finer than this many samples. */
#define ASSUMED_SAMPLES 500
/* With less of the usual total than this, own code does not tell the load alone. */
#define LEAST_OWN_SHARE 0.1
/* A part within this many standard errors of the median ratio goes with the load. */
#define FOLLOWS_WITHIN 2.5
/* One function alone can claim at most this many times the load that all else shows. */
#define MOST_LOAD_ALONE 3
#define FEWEST_ACTIVE_VOTERS 3
#define MOST_LOAD_VARIANCE 0.05

static double middle_of(const double *values, size_t count, bool upper)
{
    struct weighted *items = xcalloc(count, sizeof *items);

    for (size_t i = 0; i < count; i++)
        items[i] = (struct weighted){upper ? -values[i] : values[i], 1};

    double median = statistics_weighted_median(items, count);

    free(items);
    return upper ? -median : median;
}

double survey_median(const double *values, size_t count)
{
    return middle_of(values, count, false);
}

/* On this scale the noise is the same at any size: it is a root for few samples, and a logarithm for many. */
static double level_noise(double samples, double spread)
{
    return 2 / spread * asinh(spread * sqrt(fmax(samples, 0) + 3.0 / 8));
}

double survey_deviation(double value, double expected, double quantum, double spread)
{
    return level_noise(value / quantum, spread) - level_noise(expected / quantum, spread);
}

static void add_row(struct survey_column *column, const struct row *row, struct pair count)
{
    if (!column->cells.count || array_last(&column->cells).input != row->input)
        array_push(&column->cells, (struct survey_cell){row->input, 0});
    array_last(&column->cells).value += (double)pair_either(row->value);
    column->sum += (double)pair_either(row->value);
    column->partner += (double)pair_either(count);
}

static bool fill_columns(struct survey *survey, const struct chains *chains, const struct progress *progress,
                         struct error *err)
{
    const struct result *result = survey->result;
    uint32_t *order, *ends, *last_row = indices_new(result->nodes.count);
    bool ok = true;

    for (size_t i = 0; i < 2 * result->nodes.count; i++)
        array_push(&survey->columns, (struct survey_column){0});
    runs_sort_rows(result, &order, &ends);
    for (uint32_t at = 0; ok && at < result->rows.count; at++) {
        const struct row *row = &result->rows.items[order[at]];

        if (chains->of_row[order[at]] == NONE || pair_is_zero(row->value))
            continue;

        struct index_span functions = chains_functions(chains, chains->of_row[order[at]]);
        struct pair count = result_row_count(result, row);

        array_each (node, &functions) {
            if (last_row[*node] != at)
                add_row(&survey->columns.items[2 * (size_t)*node], row, count);
            last_row[*node] = at;
        }
        add_row(&survey->columns.items[2 * (size_t)array_last(&functions) + 1], row, count);
        ok = progress_step(progress, "Comparing inputs", at, result->rows.count, err);
    }
    free(order);
    free(ends);
    free(last_row);
    return ok;
}

static void settle_quanta(struct survey *survey)
{
    double *quanta = xcalloc(survey->count, sizeof *quanta);
    size_t known = 0;

    array_each (run, &survey->runs) {
        if (survey->runs.counting == COUNTS_NONE)
            run->quantum = run->total / ASSUMED_SAMPLES;
        if (run->total > 0)
            quanta[known++] = run->quantum;
    }
    survey->quantum = known ? survey_median(quanta, known) : 1;
    array_each (run, &survey->runs)
        if (run->total <= 0 || survey->runs.counting == COUNTS_NONE)
            run->quantum = survey->quantum;
    free(quanta);
}

bool survey_take(struct survey *survey, const struct result *result, const double *lengths,
                 const struct progress *progress, struct error *err)
{
    size_t count = result->profile->inputs.count;
    double usual_length = survey_median(lengths, count);
    struct chains chains;

    *survey =
        (struct survey){result, runs_describe(result), count, .lengths = xcalloc(count, sizeof(double))};
    for (size_t i = 0; i < count; i++)
        survey->lengths[i] = lengths[i] / usual_length;
    settle_quanta(survey);

    bool ok =
        chains_gather(&chains, result, NULL, progress, err) && fill_columns(survey, &chains, progress, err);

    chains_free(&chains);
    return ok;
}

void survey_free(struct survey *survey)
{
    array_each (column, &survey->columns)
        array_free(&column->cells);
    array_free(&survey->columns);
    free(survey->runs.items);
    free(survey->lengths);
}

static void add_rates(const struct survey *survey, const struct survey_column *column, double *rates)
{
    array_each (cell, &column->cells)
        rates[cell->input] += fmax(cell->value, 0) / survey->lengths[cell->input];
}

void survey_rates(const struct survey *survey, const struct survey_column *column, double *rates)
{
    memset(rates, 0, survey->count * sizeof *rates);
    add_rates(survey, column, rates);
}

/* A part of the program that has a say in the load. Parts share no sample. */
struct voter {
    double *rates;
    double usual, weight;
};

struct electorate {
    ARRAY(struct voter) voters; /* with `has_runtime`, the last is all that has no own code */
    bool has_runtime;
    bool by_upper_half;
    double own_share;
};

/* Takes the rates, if there are enough samples in most inputs. */
static bool enrol(struct electorate *electorate, const struct survey *survey, const double *rates)
{
    double usual = middle_of(rates, survey->count, electorate->by_upper_half);

    if (usual < VOTING_SAMPLES * survey->quantum)
        return false;
    array_push(&electorate->voters,
               (struct voter){xcalloc(survey->count, sizeof *rates), usual, sqrt(usual)});
    memcpy(array_last(&electorate->voters).rates, rates, survey->count * sizeof *rates);
    return true;
}

static size_t count_own(const struct electorate *electorate)
{
    return electorate->voters.count - electorate->has_runtime;
}

/* No function may outvote the next, or it would pass its own change off as load. The runtime breaks ties. */
static void limit_weights(struct electorate *electorate)
{
    size_t count = count_own(electorate);
    double first = 0, second = 0;

    for (size_t i = 0; i < count; i++) {
        second = fmax(second, fmin(first, electorate->voters.items[i].weight));
        first = fmax(first, electorate->voters.items[i].weight);
    }
    for (size_t i = 0; i < electorate->voters.count; i++)
        electorate->voters.items[i].weight =
            fmin(electorate->voters.items[i].weight, (count > 1 ? second : first) / (i < count ? 1 : 2));
}

static struct electorate gather_voters(const struct survey *survey, bool all_are_own, bool by_upper_half)
{
    struct electorate electorate = {.by_upper_half = by_upper_half};
    size_t count = survey->count;
    double *rates = xcalloc(3 * count, sizeof *rates), *small = rates + count, *runtime = small + count,
           own = 0;

    array_each (column, &survey->columns) {
        bool is_own = all_are_own || survey_is_own(survey, column);
        bool may_vote = is_own && 2 * column->cells.count >= count;

        if (!survey_is_ending(survey, column))
            continue;
        if (may_vote)
            survey_rates(survey, column, rates);
        if (!may_vote || !enrol(&electorate, survey, rates))
            add_rates(survey, column, is_own ? small : runtime);
    }
    enrol(&electorate, survey, small);
    array_each (voter, &electorate.voters)
        own += voter->usual;
    electorate.own_share = own > 0 ? own / (own + survey_median(runtime, count)) : 0;
    electorate.has_runtime = enrol(&electorate, survey, runtime);
    limit_weights(&electorate);
    free(rates);
    return electorate;
}

static void dismiss(struct electorate *electorate)
{
    array_each (voter, &electorate->voters)
        free(voter->rates);
    array_free(&electorate->voters);
}

static double median_ratio(const struct survey *survey, const struct electorate *electorate, size_t input)
{
    ARRAY(struct weighted) votes = {0};

    array_each (voter, &electorate->voters)
        array_push(&votes, (struct weighted){voter->rates[input] / voter->usual, voter->weight});

    bool is_snapshot = profile_type_is(survey->result->profile, survey->result->type, TYPE_SNAPSHOT);
    double most = HUGE_VAL;

    if (count_own(electorate) == 1 && (electorate->has_runtime || is_snapshot))
        most = (is_snapshot ? 1 : MOST_LOAD_ALONE) *
               fmax(electorate->has_runtime ? array_last(&votes).value : 1, 1);
    array_push(&votes, (struct weighted){1, 1e-6 * sqrt(survey->quantum)}); /* a tie goes to the usual load */

    double median = statistics_weighted_median(votes.items, votes.count);

    array_free(&votes);
    return fmin(median, most);
}

/* The median finds the parts that go with the load, and their sum measures it. */
static struct load load_of(const struct survey *survey, const struct electorate *electorate, size_t input)
{
    double median = median_ratio(survey, electorate, input), sum = 0, usual = 0;
    double quantum = survey->runs.items[input].quantum / survey->lengths[input];

    array_each (voter, &electorate->voters) {
        if (fabs(survey_deviation(voter->rates[input], median * voter->usual, quantum, SPREAD_WHEN_SCALED)) >
            FOLLOWS_WITHIN)
            continue;
        sum += voter->rates[input];
        usual += voter->usual;
    }
    return usual > 0 ? (struct load){sum / usual, fmin(quantum / (sum + quantum), MOST_LOAD_VARIANCE)}
                     : (struct load){median, 0};
}

/* If half of the inputs lack most of the program, they stand by, and the others show what load is. */
static struct electorate choose_voters(const struct survey *survey)
{
    struct electorate lower = gather_voters(survey, false, false), upper = gather_voters(survey, false, true);
    bool half_are_idle = count_own(&upper) >= MAX(2 * count_own(&lower), FEWEST_ACTIVE_VOTERS);
    struct electorate chosen = half_are_idle ? upper : lower;

    dismiss(half_are_idle ? &lower : &upper);
    if (chosen.own_share >= LEAST_OWN_SHARE)
        return chosen;
    dismiss(&chosen);
    return gather_voters(survey, true, false);
}

struct load *survey_loads(const struct survey *survey)
{
    struct load *loads = xcalloc(survey->count, sizeof *loads);
    struct electorate electorate = choose_voters(survey);

    for (size_t input = 0; input < survey->count; input++)
        loads[input] = load_of(survey, &electorate, input);
    dismiss(&electorate);
    return loads;
}
