#include "analysis/bursts.h"

#include <math.h>

#include "analysis/chart.h"
#include "analysis/surges.h"
#include "compare/causes.h"
#include "query/range.h"

/* A burst may hide in the total, so this many functions are searched as well. */
#define MOST_LINES 40
/* A function's rise, over the mean rate of the total. */
#define LEAST_RISE 0.2
/* So many of a kind are how the program works. A runtime's are its collector, and take fewer to tell. */
#define HABIT 7
#define FOREIGN_HABIT 3
/* Without a rise of the total by this share, the work on both sides of a burst must be this much alike. */
#define LEAST_TOTAL_RISE 0.2
#define LEAST_LIKENESS 0.6

/* The chart, without its gaps. */
struct record {
    struct chart chart;
    interval_list slots;
    double length;
};

static void close_gaps(struct record *record, const struct timeline *timeline)
{
    struct chart *chart = &record->chart;

    for (size_t column = 0; column < chart->columns.count; column++) {
        size_t kept = record->slots.count;

        if (chart->watched[column] <= 0)
            continue;
        chart->watched[kept] = chart->watched[column];
        chart->total.values[kept] = chart->total.values[column];
        array_each (line, &chart->lines)
            line->values[kept] = line->values[column];
        record->length += chart->watched[kept];
        array_push(&record->slots, chart->columns.count == timeline->slots.count
                                       ? timeline->slots.items[column]
                                       : chart->columns.items[column]);
    }
}

static double sum_of(const double *values, size_t from, size_t to)
{
    double sum = 0;

    for (size_t i = from; i < to; i++)
        sum += values[i];
    return sum;
}

/* What the line has outside the surge, in as long a time. */
static double usual_of(const struct record *record, const struct chart_line *line, struct surge surge)
{
    double length = sum_of(record->chart.watched, surge.from, surge.to);

    return (line->amount - sum_of(line->values, surge.from, surge.to)) * length / (record->length - length);
}

static const struct chart_line *line_that_rose(const struct record *record, struct surge surge)
{
    const struct chart_line *best = record->chart.lines.items;
    double most = 0;

    array_each (line, &record->chart.lines) {
        double rise = sum_of(line->values, surge.from, surge.to) - usual_of(record, line, surge);

        best = rise > most ? line : best;
        most = fmax(most, rise);
    }
    return best;
}

/* On a machine that is full, a burst only displaces other work. So do the phases of a job, but that work does
 * not come back. */
static bool is_phase(const struct record *record, struct surge surge)
{
    const struct chart_line *total = &record->chart.total;
    size_t count = record->slots.count;
    double before = sum_of(total->values, 0, surge.from), after = sum_of(total->values, surge.to, count);
    double likeness = 0;

    if (sum_of(total->values, surge.from, surge.to) >=
        (1 + LEAST_TOTAL_RISE) * usual_of(record, total, surge))
        return false;
    array_each (line, &record->chart.lines)
        if (before > 0 && after > 0)
            likeness += fmin(sum_of(line->values, 0, surge.from) / before,
                             sum_of(line->values, surge.to, count) / after);
    return likeness < LEAST_LIKENESS;
}

static void search_line(const struct record *record, const struct chart_line *line, surge_list *surges)
{
    surges_find((struct signal){line->values, record->chart.watched, record->slots.count, line->quantum,
                                LEAST_RISE * record->chart.total.amount / record->length},
                surges);
}

static int strongest_first(const void *left, const void *right, void *context)
{
    return ORDER(((const struct surge *)right)->evidence, ((const struct surge *)left)->evidence);
}

static int earliest_first(const void *left, const void *right, void *context)
{
    return ORDER(((const struct burst *)left)->range.from, ((const struct burst *)right)->range.from);
}

static void add_burst(burst_list *bursts, const struct timeline *timeline, const struct record *record,
                      struct surge surge)
{
    const struct chart_line *line = line_that_rose(record, surge);
    const struct timeline_row *row = line ? line->row : NULL;

    if (!row || !record->slots.items)
        return;

    struct interval range = {record->slots.items[surge.from].from, record->slots.items[surge.to - 1].to};

    if (surge.peers >= (row->is_foreign ? FOREIGN_HABIT : HABIT) || is_phase(record, surge))
        return;
    array_each (burst, bursts) /* each line that it shows in finds it */
        if (MIN(range.to, burst->range.to) - MAX(range.from, burst->range.from) >
            MIN(interval_length(range), interval_length(burst->range)) / 10)
            return;
    array_push(bursts, (struct burst){range, sum_of(record->chart.total.values, surge.from, surge.to),
                                      usual_of(record, &record->chart.total, surge),
                                      (uint32_t)(row - timeline->functions.rows.items), NULL});
}

burst_list bursts_find(const struct timeline *timeline)
{
    burst_list bursts = {0};
    surge_list surges = {0};

    if (timeline->of_snapshots)
        return bursts;

    struct record record = {.chart = chart_make(timeline, (struct chart_plan){&timeline->functions,
                                                                              {0, timeline->axis.length},
                                                                              .most_lines = MOST_LINES})};

    close_gaps(&record, timeline);
    if (record.chart.lines.count && record.length > 0) {
        search_line(&record, &record.chart.total, &surges);
        array_each (line, &record.chart.lines)
            search_line(&record, line, &surges);
    }
    array_sort(&surges, strongest_first, NULL);
    array_each (surge, &surges)
        add_burst(&bursts, timeline, &record, *surge);
    array_sort(&bursts, earliest_first, NULL);
    array_free(&surges);
    array_free(&record.slots);
    chart_free(&record.chart);
    return bursts;
}

bool burst_find_cause(struct burst *burst, const struct timeline *timeline, const struct progress *progress,
                      struct error *err)
{
    struct result_cache cache = {timeline->profile, progress, .compare = comparison_attach};
    struct query query = query_comparing(&timeline->query);
    struct short_text time = range_spell(timeline_round(timeline, burst->range));
    struct causes causes = {0};

    query.time = time.text;
    query.base_time = CUT_REST;
    query.only_sums = true;

    bool ok = timeline_is_served(timeline) || causes_find(&causes, &cache, &query, err) ||
              err->kind != ERROR_CANCELLED;

    array_each (cause, &causes.list)
        if (!burst->cause && cause->change.delta > 0)
            burst->cause = xstrdup(result_label(causes.result, cause->node));
    if (ok && !burst->cause)
        burst->cause = xstrdup(timeline_name(timeline, &timeline->functions.rows.items[burst->row]));
    causes_free(&causes);
    cache_clear(&cache);
    return ok;
}

const struct burst *bursts_largest(const burst_list *bursts, struct interval range)
{
    const struct burst *largest = NULL;

    array_each (burst, bursts)
        if (intervals_overlap(burst->range, range) &&
            (!largest || burst->amount - burst->usual > largest->amount - largest->usual))
            largest = burst;
    return largest;
}

void bursts_free(burst_list *bursts)
{
    array_each (burst, bursts)
        free(burst->cause);
    array_free(bursts);
}
