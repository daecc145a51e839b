#include "compare/outliers.h"

#include <math.h>

#include "base/statistics.h"
#include "compare/survey.h"

/* The chance that noise alone marks any input at all. */
#define FALSE_ALARMS 0.01
/* Of the usual total. Less is no reason to look at a replica, however certain. */
#define LEAST_SHARE 0.05
/* Busier and idler start at this ratio to the median. */
#define CLEARLY_MORE 1.3
#define SPREAD_OF_TOTAL 0.03
/* Assumed of a runtime, which works in bursts, and of snapshots and estimates. */
#define SPREAD_WHEN_ROUGH 0.25
/* Cost follows load only roughly: this many assumed spreads for each factor of e. */
#define SPREAD_PER_LOAD 1.5
#define LEAST_LOAD 0.1
/* Under less load, an input says little about what load costs. */
#define IDLE_LOAD 0.25
/* The assumed noise counts for as many inputs, while the real ones agree with it. A few cannot refute it. */
#define ASSUMED_INPUTS 10
#define STUBBORN_INPUTS 4
/* An input further out than this many times the median deviation has no say in what inputs vary by. */
#define FAR_OUT 5
#define USUAL_DEVIATION 0.675

/* What the inputs vary by, in units of the assumed noise. */
struct variation {
    double scale, degrees_of_freedom;
};

struct trial {
    const struct survey *survey;
    const struct runs *whole; /* without filters */
    const struct load *loads;
    double usual_total, bar;                        /* the latter is the largest p-value that counts */
    double *rates, *if_fixed, *if_scaled, *scratch; /* for each input */
    oddity_list *oddities;
};

/* The variance of the median, as a share of that of one input. */
static double doubt_of_median(size_t count)
{
    return count > 2 ? M_PI / 2 / (double)(count - 1) : 1;
}

static struct variation measure_variation(const struct trial *trial, const double *deviations)
{
    size_t count = trial->survey->count;
    double squares = 0, others = -1; /* one of them is the median itself */

    for (size_t i = 0; i < count; i++)
        trial->scratch[i] = fabs(deviations[i]);

    double limit = FAR_OUT * fmax(survey_median(trial->scratch, count), USUAL_DEVIATION);

    for (size_t i = 0; i < count; i++) {
        squares += trial->scratch[i] <= limit ? deviations[i] * deviations[i] : 0;
        others += trial->scratch[i] <= limit;
    }

    double assumed = ASSUMED_INPUTS / fmax((squares + STUBBORN_INPUTS) / (others + STUBBORN_INPUTS), 1);

    return (struct variation){sqrt((squares + assumed) / (others + assumed)), others + assumed};
}

/* One sample of a heap stands for many small objects, or for one that is larger than the period. */
static double quantum_of(const struct trial *trial, const struct survey_column *column, size_t input)
{
    const struct result *result = trial->survey->result;
    double period = (double)result->profile->inputs.items[input].period;
    double quantum = trial->whole->items[input].quantum;

    if (result->profile->types.items[result->type].partner == NONE || column->sum <= 0 ||
        column->partner <= 0)
        return quantum;
    return profile_type_is(result->profile, result->type, TYPE_OBJECTS)
               ? fmax(quantum, period * column->sum / column->partner)
               : fmax(quantum, column->sum / column->partner);
}

static double deviation_of(const struct trial *trial, const struct survey_column *column, size_t input,
                           double expected)
{
    const struct survey *survey = trial->survey;
    struct load load = trial->loads[input];
    bool is_steady = survey_is_own(survey, column) && trial->whole->counting == COUNTS_EXACT &&
                     !profile_type_is(survey->result->profile, survey->result->type, TYPE_SNAPSHOT);
    double spread = is_steady ? SPREAD_WHEN_SCALED : SPREAD_WHEN_ROUGH,
           doubt = doubt_of_median(survey->count);
    double unlike = SPREAD_PER_LOAD * log(CLAMP(load.factor, LEAST_LOAD, 1 / LEAST_LOAD));
    double quantum =
        quantum_of(trial, column, input) * (1 / survey->lengths[input] + doubt * fmax(load.factor, 1));

    return survey_deviation(trial->rates[input], expected, quantum,
                            sqrt(spread * spread * (1 + doubt + unlike * unlike) + load.variance));
}

static double usual_per_load(const struct trial *trial)
{
    size_t count = 0;

    for (size_t i = 0; i < trial->survey->count; i++)
        if (trial->loads[i].factor >= IDLE_LOAD)
            trial->scratch[count++] = trial->rates[i] / trial->loads[i].factor;
    return count ? survey_median(trial->scratch, count) : 0;
}

/* A cost may be fixed, follow the load, or be some of each. Only what lies beyond both is odd. */
static void try_column(const struct trial *trial, const struct survey_column *column)
{
    const struct survey *survey = trial->survey;

    survey_rates(survey, column, trial->rates);

    double fixed = survey_median(trial->rates, survey->count), per_load = usual_per_load(trial);

    for (size_t i = 0; i < survey->count; i++) {
        trial->if_fixed[i] = deviation_of(trial, column, i, fixed);
        trial->if_scaled[i] = deviation_of(trial, column, i, per_load * trial->loads[i].factor);
    }

    struct variation variation = measure_variation(trial, trial->if_fixed),
                     other = measure_variation(trial, trial->if_scaled);

    variation = other.scale < variation.scale ? other : variation;
    for (uint32_t i = 0; i < survey->count; i++) {
        bool is_fixed = fabs(trial->if_fixed[i]) < fabs(trial->if_scaled[i]);
        double deviation = fabs(is_fixed ? trial->if_fixed[i] : trial->if_scaled[i]);
        double excess = trial->rates[i] - (is_fixed ? fixed : per_load * trial->loads[i].factor);

        if (trial->if_fixed[i] * trial->if_scaled[i] > 0 &&
            fabs(excess) >= LEAST_SHARE * trial->usual_total * fmax(trial->loads[i].factor, 1) &&
            statistics_normal_p(deviation) <= trial->bar &&
            statistics_student_p(deviation / variation.scale, variation.degrees_of_freedom) <= trial->bar)
            array_push(trial->oddities,
                       (struct oddity){i, survey_node(survey, column), survey_is_ending(survey, column),
                                       excess * survey->lengths[i], deviation});
    }
}

/* Whether it is large enough anywhere to matter, and no copy of the column beside it. */
static bool is_worth_trying(const struct trial *trial, const struct survey_column *column)
{
    if (!survey_is_ending(trial->survey, column) && column[0].sum == column[1].sum)
        return false;
    array_each (cell, &column->cells)
        if (cell->value >= FEWEST_SAMPLES * trial->whole->items[cell->input].quantum &&
            cell->value >= LEAST_SHARE * trial->usual_total * trial->survey->lengths[cell->input])
            return true;
    return false;
}

static bool try_columns(struct trial *trial, const struct progress *progress, struct error *err)
{
    const struct survey *survey = trial->survey;
    index_list tried = {0};
    bool ok = true;

    for (uint32_t i = 0; i < survey->columns.count; i++)
        if (is_worth_trying(trial, &survey->columns.items[i]))
            array_push(&tried, i);
    trial->bar = FALSE_ALARMS / fmax((double)(tried.count * survey->count), 1);
    for (size_t i = 0; ok && i < tried.count; i++) {
        try_column(trial, &survey->columns.items[tried.items[i]]);
        ok = progress_step(progress, "Comparing inputs", i * survey->count, tried.count * survey->count, err);
    }
    array_free(&tried);
    return ok;
}

/* Of the total. Where samples differ in worth, the large ones make the noise. */
static double mean_quantum(const struct trial *trial)
{
    double sum = 0, weighted = 0;

    array_each (column, &trial->survey->columns) {
        if (survey_is_ending(trial->survey, column) && column->sum > 0) {
            sum += column->sum;
            weighted += column->sum * quantum_of(trial, column, column->cells.items[0].input);
        }
    }
    return sum > 0 ? weighted / sum : 0;
}

static struct level *find_levels(struct trial *trial)
{
    const struct survey *survey = trial->survey;
    struct level *levels = xcalloc(survey->count, sizeof *levels);
    double least_quantum = mean_quantum(trial);

    for (size_t i = 0; i < survey->count; i++)
        trial->rates[i] = survey->runs.items[i].total / survey->lengths[i];
    trial->usual_total = survey_median(trial->rates, survey->count);
    for (size_t i = 0; i < survey->count; i++) {
        double rate = trial->rates[i], usual = trial->usual_total;
        double quantum = fmax(trial->whole->items[i].quantum, least_quantum) *
                         (1 / survey->lengths[i] + doubt_of_median(survey->count));
        bool is_beyond_noise = statistics_normal_p(survey_deviation(rate, usual, quantum, SPREAD_OF_TOTAL)) <=
                               FALSE_ALARMS / (double)survey->count;

        levels[i] = (struct level){survey->runs.items[i].total, usual > 0 ? rate / usual : NAN,
                                   is_beyond_noise *
                                       ((rate >= usual * CLEARLY_MORE) - (rate * CLEARLY_MORE <= usual))};
    }
    return levels;
}

static int compare_oddities(const void *left, const void *right, void *context)
{
    const struct oddity *a = left, *b = right;

    if (a->input != b->input)
        return ORDER(a->input, b->input);
    if (a->is_own_work != b->is_own_work)
        return ORDER(b->is_own_work, a->is_own_work);

    int order = a->is_own_work ? ORDER(fabs(b->excess), fabs(a->excess)) : ORDER(b->deviation, a->deviation);

    return order ? order : ORDER(a->node, b->node);
}

bool outliers_find(struct outliers *outliers, const struct result *result, const struct result *unfiltered,
                   const double *lengths, const struct progress *progress, struct error *err)
{
    struct survey whole = {0}, kept = {0};
    size_t count = result->profile->inputs.count;
    bool ok = survey_take(&whole, unfiltered, lengths, progress, err) &&
              (result == unfiltered || survey_take(&kept, result, lengths, progress, err));

    *outliers = (struct outliers){0};
    if (ok) {
        struct load *loads = survey_loads(&whole);
        double *room = xcalloc(4 * count, sizeof *room);
        struct trial trial = {result == unfiltered ? &whole : &kept,
                              &whole.runs,
                              loads,
                              .rates = room,
                              .if_fixed = room + count,
                              .if_scaled = room + 2 * count,
                              .scratch = room + 3 * count,
                              .oddities = &outliers->oddities};

        outliers->levels = find_levels(&trial);
        outliers->median = trial.usual_total / survey_median(lengths, count);
        ok = try_columns(&trial, progress, err);
        array_sort(&outliers->oddities, compare_oddities, NULL);
        free(room);
        free(loads);
    }
    survey_free(&whole);
    survey_free(&kept);
    return ok;
}

void outliers_free(struct outliers *outliers)
{
    free(outliers->levels);
    array_free(&outliers->oddities);
}
