#include "analysis/chart.h"

#include <math.h>

/* Snapshots further apart than this many of their usual steps have a gap between them. */
#define SNAPSHOT_GAP 3
/* A leak may begin small, so this many rows get a shape before the few are chosen. */
#define MOST_SHAPED 1000

static bool is_in_range(const struct timeline *timeline, uint32_t input, struct interval range)
{
    if (timeline->axis.starts[input] == NO_TIME)
        return false;
    return timeline->profile->inputs.items[input].has_times ||
           cut_keeps_file(range, axis_of_input(&timeline->axis, input));
}

struct interval chart_span(const struct timeline *timeline, struct interval range)
{
    struct interval span = {INT64_MAX, INT64_MIN};

    for (uint32_t input = 0; !timeline->has_times && input < timeline->profile->inputs.count; input++) {
        if (!is_in_range(timeline, input, range))
            continue;

        struct interval file = axis_of_input(&timeline->axis, input);

        if (timeline->of_snapshots)
            file = (struct interval){file.from - timeline->usual_step / 2,
                                     file.from + (timeline->usual_step + 1) / 2};
        span = (struct interval){MIN(span.from, file.from), MAX(span.to, file.to)};
    }
    span = span.from > span.to ? range : span;
    return (struct interval){span.from, MAX(span.to, span.from + 1)};
}

size_t chart_column_at(const struct chart *chart, int64_t time)
{
    size_t low = 0, high = chart->columns.count;

    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        bool is_past = chart->columns.items[middle].from > time;

        low = is_past ? low : middle;
        high = is_past ? middle : high;
    }
    return low;
}

/* They touch, and together are the span. */
static interval_list lay_out(const struct timeline *timeline, struct chart_plan plan)
{
    struct interval span = chart_span(timeline, plan.range);
    interval_list columns = {0};

    array_push(&columns, span);
    for (size_t i = 1; i < plan.columns; i++)
        array_push(&columns,
                   (struct interval){
                       .from = span.from + (int64_t)((long double)interval_length(span) * i / plan.columns)});
    for (int64_t at = span.from + plan.step; !plan.columns && plan.step && at + plan.step / 10 < span.to;
         at += plan.step)
        array_push(&columns, (struct interval){.from = at});
    if (!plan.columns && !plan.step) {
        columns.count = 0;
        array_each (slot, &timeline->slots)
            if (timeline->has_times ? intervals_overlap(*slot, span) : cut_keeps_file(plan.range, *slot))
                array_push(&columns, *slot);
        if (!columns.count)
            array_push(&columns, span);
    }
    for (size_t i = 0; i < columns.count; i++)
        columns.items[i].to = i + 1 < columns.count ? columns.items[i + 1].from : span.to;
    return columns;
}

/* Adds to each column its part of the value, and returns the sum of those parts. */
static double spread(const struct chart *chart, double *values, struct interval when, double value,
                     size_t *last_column)
{
    const struct interval *columns = chart->columns.items;
    size_t column = *last_column;
    double added = 0;

    if (when.from < columns[column].from || when.from >= columns[column].to)
        column = *last_column = chart_column_at(chart, when.from);
    if (when.from >= columns[column].from && when.from < columns[column].to &&
        when.to <= columns[column].to) {
        values[column] += value;
        return value;
    }
    for (; column < chart->columns.count && columns[column].from < when.to; column++) {
        int64_t shared = MIN(when.to, columns[column].to) - MAX(when.from, columns[column].from);
        double part = shared > 0 ? value * (double)shared / (double)interval_length(when) : 0;

        values[column] += part;
        added += part;
    }
    return added;
}

static struct interval when_of_input(const struct timeline *timeline, uint32_t input)
{
    struct interval when = axis_of_input(&timeline->axis, input);

    return timeline->of_snapshots ? (struct interval){when.from, when.from}
                                  : (struct interval){when.from, MAX(when.to, when.from + 1)};
}

static int earliest_first(const void *left, const void *right, void *context)
{
    return ORDER(((const struct interval *)left)->from, ((const struct interval *)right)->from);
}

static void measure_cover(struct chart *chart, const struct timeline *timeline)
{
    interval_list inputs = {0};
    int64_t reached = INT64_MIN;
    size_t column = 0;

    chart->covered = xcalloc(chart->columns.count, sizeof *chart->covered);
    chart->watched = xcalloc(chart->columns.count, sizeof *chart->watched);
    for (uint32_t input = 0; input < timeline->profile->inputs.count; input++)
        if (is_in_range(timeline, input, chart->range))
            array_push(&inputs, when_of_input(timeline, input));
    array_sort(&inputs, earliest_first, NULL);
    array_each (input, &inputs) {
        struct interval fresh = {MAX(input->from, reached), input->to};

        spread(chart, chart->watched, *input, (double)interval_length(*input), &column);
        if (input->to > reached)
            spread(chart, chart->covered, fresh, timeline->of_snapshots ? 1 : (double)interval_length(fresh),
                   &column);
        chart->snapshots += timeline->of_snapshots && input->to > reached;
        reached = MAX(reached, input->to);
    }
    array_free(&inputs);
}

/* The times, on the input's own clock, of the samples that may reach into the chart. */
static struct interval times_to_read(const struct chart *chart, const struct timeline *timeline,
                                     uint32_t input)
{
    struct interval whole = when_of_input(timeline, input), times = {INT64_MIN, INT64_MAX};
    int64_t from = chart->columns.items[0].from, to = array_last(&chart->columns).to, edge;
    int64_t start = timeline->profile->inputs.items[input].clock_start;

    if (from > whole.from &&
        !__builtin_add_overflow(start, from - whole.from - timeline->longest_wait, &edge))
        times.from = edge;
    if (to < whole.to && !__builtin_add_overflow(start, to - whole.from + timeline->longest_wait, &edge))
        times.to = edge;
    return times;
}

/* `line_of_row` has NONE for a row that counts only in the total. */
static void add_samples(struct chart *chart, const struct timeline *timeline, const uint32_t *row_of_kind,
                        const uint32_t *line_of_row)
{
    const struct profile *profile = timeline->profile;
    bool spreads = axis_spreads(profile, timeline->type), is_wanted = false;
    uint32_t input = NONE;
    struct interval whole = {0}, times = {0};
    size_t column = 0;

    for (size_t i = 0, count = profile_count_singles(profile); i < count; i++) {
        size_t sample = profile_sample_of(profile, i);
        uint32_t kind = timeline->kind_of_sample[sample];
        int64_t time = profile_time(profile, i);

        if (kind == NONE)
            continue;
        if (profile->samples.items[sample].input != input) {
            input = profile->samples.items[sample].input;
            is_wanted = is_in_range(timeline, input, chart->range);
            whole = when_of_input(timeline, input);
            times = times_to_read(chart, timeline, input);
        }
        if (!is_wanted || (time != NO_TIME && (time < times.from || time > times.to)) ||
            row_of_kind[kind] == NONE)
            continue;

        uint32_t place = line_of_row[row_of_kind[kind]];
        struct chart_line *line = place < chart->lines.count ? &chart->lines.items[place] : &chart->total;
        struct interval when = whole;

        if (time != NO_TIME) { /* what is past an end of its input belongs to that end */
            when = axis_of_sample(&timeline->axis, i);
            when.from = CLAMP(when.from, whole.from, whole.to - 1);
            when.to = spreads ? CLAMP(when.to, when.from, whole.to) : when.from;
        }

        /* A single column is the line's amount. With many lines, reaching it would be most of the work. */
        double added = spread(chart, chart->columns.count > 1 ? line->values : &(double){0}, when,
                              (double)profile_single_value(profile, i, timeline->type), &column);

        line->amount += added;
        line->quantum += added * added;
    }
    if (chart->columns.count > 1)
        return;
    *chart->total.values = chart->total.amount;
    array_each (line, &chart->lines)
        *line->values = line->amount;
}

/* Samples with times are single, and may differ in size; the large ones then make most of the noise. */
static void sum_up(struct chart *chart, const struct timeline *timeline)
{
    struct chart_line *total = &chart->total;

    array_each (line, &chart->lines) {
        for (size_t column = 0; column < chart->columns.count; column++)
            total->values[column] += line->values[column];
        total->amount += line->amount;
        total->quantum += line->quantum;
        line->quantum =
            timeline->has_times && line->amount > 0 ? line->quantum / line->amount : line->row->quantum;
    }
    total->quantum =
        timeline->has_times && total->amount > 0 ? total->quantum / total->amount : timeline->quantum;
}

/* With a line for each of these rows. */
static struct chart fill(const struct timeline *timeline, struct chart_plan plan, const index_list *rows)
{
    struct chart chart = {plan.range, .columns = lay_out(timeline, plan)};
    uint32_t *line_of_row = indices_new(plan.grouping->rows.count);

    chart.total.values = xcalloc(chart.columns.count, sizeof(double));
    array_each (row, rows) {
        line_of_row[*row] = (uint32_t)chart.lines.count;
        array_push(&chart.lines, (struct chart_line){&plan.grouping->rows.items[*row],
                                                     .values = xcalloc(chart.columns.count, sizeof(double))});
    }
    measure_cover(&chart, timeline);
    add_samples(&chart, timeline, plan.grouping->row_of_kind, line_of_row);
    sum_up(&chart, timeline);
    free(line_of_row);
    return chart;
}

static int most_telling_first(const void *left, const void *right, void *context)
{
    const struct chart_line *a = left, *b = right;

    if (a->shape.rate != b->shape.rate)
        return ORDER(b->shape.rate, a->shape.rate);
    return a->amount != b->amount ? ORDER(fabs(b->amount), fabs(a->amount)) : ORDER(a->row, b->row);
}

static void keep_lines(struct chart *chart, size_t most)
{
    array_sort(&chart->lines, most_telling_first, NULL);
    while (chart->lines.count && (chart->lines.count > most || array_last(&chart->lines).amount == 0)) {
        chart->left_out += array_last(&chart->lines).amount != 0;
        free(chart->lines.items[--chart->lines.count].values);
    }
}

static struct chart fill_heaviest(const struct timeline *timeline, struct chart_plan plan, size_t most)
{
    index_list rows = {0};
    size_t left_out = 0;

    for (uint32_t row = 0; row < plan.grouping->rows.count; row++)
        array_push(&rows, row);
    if (rows.count > most && plan.columns != 1) {
        struct chart sums =
            fill(timeline, (struct chart_plan){plan.grouping, plan.range, .columns = 1}, &rows);

        keep_lines(&sums, most);
        left_out = sums.left_out;
        rows.count = 0;
        array_each (line, &sums.lines)
            array_push(&rows, (uint32_t)(line->row - plan.grouping->rows.items));
        chart_free(&sums);
    }

    struct chart chart = fill(timeline, plan, &rows);

    keep_lines(&chart, most);
    chart.left_out += left_out;
    array_free(&rows);
    return chart;
}

/* NONE in a gap. */
static uint32_t snapshot_for(const struct chart *chart, const struct timeline *timeline,
                             struct interval column)
{
    const struct interval *snapshots = chart->columns.items;
    int64_t middle = column.from + interval_length(column) / 2;
    size_t before = chart_column_at(chart, middle), after = MIN(before + 1, chart->columns.count - 1);
    size_t nearest = snapshots[after].from - middle < middle - snapshots[before].from ? after : before;
    bool in_gap =
        snapshots[after].from - snapshots[before].from > SNAPSHOT_GAP * timeline->usual_step &&
        llabs(snapshots[nearest].from - middle) > MAX(timeline->usual_step, interval_length(column)) / 2;

    return in_gap || !chart->snapshots ? NONE : (uint32_t)nearest;
}

static void resample_line(struct chart_line *line, const index_list *snapshots)
{
    double *values = xcalloc(snapshots->count, sizeof *values);

    for (size_t column = 0; column < snapshots->count; column++)
        values[column] = snapshots->items[column] == NONE ? 0 : line->values[snapshots->items[column]];
    free(line->values);
    line->values = values;
}

/* From a column for each snapshot to the plan's, each of which shows the nearest one. */
static void resample(struct chart *chart, const struct timeline *timeline, struct chart_plan plan)
{
    interval_list columns = lay_out(timeline, plan);
    index_list snapshots = {0};

    chart->covered = xreallocarray(chart->covered, columns.count, sizeof *chart->covered);
    chart->watched = xreallocarray(chart->watched, columns.count, sizeof *chart->watched);
    for (size_t i = 0; i < columns.count; i++) {
        array_push(&snapshots, snapshot_for(chart, timeline, columns.items[i]));
        chart->covered[i] = chart->watched[i] = array_last(&snapshots) != NONE;
    }
    resample_line(&chart->total, &snapshots);
    array_each (line, &chart->lines)
        resample_line(line, &snapshots);
    array_free(&chart->columns);
    chart->columns = columns;
    array_free(&snapshots);
}

static void find_shape(struct chart_line *line, const struct chart *chart)
{
    line->shape = shape_find(line->values, chart->columns.items, chart->columns.count, line->quantum);
}

struct chart chart_make(const struct timeline *timeline, struct chart_plan plan)
{
    if (!timeline->of_snapshots)
        return fill_heaviest(timeline, plan, plan.most_lines);

    struct chart chart = fill_heaviest(timeline, (struct chart_plan){plan.grouping, plan.range, .columns = 0},
                                       plan.most_lines ? MAX(plan.most_lines, MOST_SHAPED) : 0);
    size_t last = chart.columns.count - 1;

    find_shape(&chart.total, &chart);
    chart.total.amount = chart.total.values[last];
    array_each (line, &chart.lines)
        find_shape(line, &chart);
    keep_lines(&chart, plan.most_lines);
    array_each (line, &chart.lines)
        line->amount = line->values[last];
    if (plan.columns || plan.step)
        resample(&chart, timeline, plan);
    return chart;
}

void chart_free(struct chart *chart)
{
    array_each (line, &chart->lines)
        free(line->values);
    array_free(&chart->lines);
    array_free(&chart->columns);
    free(chart->total.values);
    free(chart->covered);
    free(chart->watched);
    *chart = (struct chart){0};
}
