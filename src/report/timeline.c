/* timeline: rows over time, with the bursts or the shapes in them. */
#include "report/timeline.h"

#include <math.h>

#include "base/date.h"
#include "query/range.h"
#include "report/header.h"

#define DEFAULT_LINES 20
#define TEXT_COLUMNS 40
#define MOST_VALUES 240
/* A capture longer than this has the time of day on its axis. */
#define LONG_CAPTURE (600 * NANOS_PER_SECOND)

struct short_text timeline_spell(const struct value_format *format, double value)
{
    return values_text(format, llround(CLAMP(value, -0x1p62, 0x1p62)));
}

struct short_text timeline_spell_shape(const struct value_format *format, struct shape shape)
{
    struct short_text text;
    bool by_hour = shape.rate * 60 * format->ratio < 10;

    snprintf(text.text, sizeof text.text, shape.kind == SHAPE_GROWING ? "%s +%.30s/%s" : "%s",
             shape_name(shape.kind), timeline_spell(format, shape.rate * (by_hour ? 3600 : 60)).text,
             by_hour ? "h" : "min");
    return text;
}

struct short_text timeline_spell_range(const struct timeline *timeline, struct interval range)
{
    const struct axis *axis = &timeline->axis;

    if (timeline_is_served(timeline)) /* these still mean the same after a reload */
        return date_spell_range(axis->origin + MAX(range.from, 0),
                                axis->origin + MIN(range.to, axis->length));
    return range_spell(timeline_round(timeline, range));
}

struct short_text timeline_show_range(const struct timeline *timeline, struct interval range)
{
    struct short_text text = timeline_spell_range(timeline, range);

    if (timeline_is_served(timeline))
        snprintf(text.text, sizeof text.text, "%.8s..%.8s", timeline_spell_clock(timeline, range.from).text,
                 timeline_spell_clock(timeline, MIN(range.to, timeline->axis.length)).text);
    return text;
}

/* How far the clock that people read is ahead of the axis. */
static int64_t time_of_day_at_start(const struct axis *axis)
{
    return (axis->origin % NANOS_PER_DAY + NANOS_PER_DAY +
            (axis->clock == SINCE_EPOCH ? date_local_offset(axis->origin) : 0)) %
           NANOS_PER_DAY;
}

struct short_text timeline_spell_clock(const struct timeline *timeline, int64_t time)
{
    struct short_text text = {""};
    int seconds = (int)((time_of_day_at_start(&timeline->axis) + MAX(time, 0)) / NANOS_PER_SECOND % 86400);

    if (timeline->axis.clock != SINCE_START)
        snprintf(text.text, sizeof text.text, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60,
                 seconds % 60);
    return text;
}

char *timeline_describe_burst(const struct timeline *timeline, const struct value_format *format,
                              const struct burst *burst)
{
    struct short_text clock = timeline_is_served(timeline)
                                  ? (struct short_text){""}
                                  : timeline_spell_clock(timeline, burst->range.from);

    return xformat("%s%s%s%s: %s, usually %s", timeline_show_range(timeline, burst->range).text,
                   *clock.text ? " (" : "", clock.text, *clock.text ? ")" : "",
                   timeline_spell(format, burst->amount).text, timeline_spell(format, burst->usual).text);
}

const char *timeline_caveat(const struct timeline *timeline, const struct query *asked)
{
    if (timeline_is_served(timeline))
        return "The server's totals, which no filter changes; a range fetches its profile";
    if (!text_equal(timeline->query.sample_index, asked->sample_index))
        return "This is cpu, which shows what ran; sample_index= chooses another type";
    if (timeline->of_snapshots && !profile_type_is(timeline->profile, timeline->type, TYPE_SNAPSHOT))
        return "This type counts from the start of the process, so growth is no leak";
    return NULL;
}

static void widen(struct extent *extent, const struct chart *chart, const struct chart_line *line)
{
    for (size_t column = 0; column < chart->columns.count; column++) {
        if (chart->covered[column] > 0) {
            extent->low = fmin(extent->low, chart_height(chart, line, column));
            extent->high = fmax(extent->high, chart_height(chart, line, column));
        }
    }
}

struct extent timeline_extent(const struct chart *chart, const struct chart_line *line)
{
    struct extent extent = {INFINITY, 0};

    widen(&extent, chart, line);
    array_each (other, &chart->lines)
        if (line->row && !chart->snapshots)
            widen(&extent, chart, other);
    extent.low = line->shape.kind == SHAPE_GROWING && extent.low < extent.high ? extent.low : 0;
    extent.high *= chart->snapshots && line->row && line->shape.kind == SHAPE_LEVEL ? 2 : 1;
    return extent;
}

int timeline_level(const struct chart *chart, const struct chart_line *line, struct extent extent,
                   size_t column, int levels)
{
    double height = chart_height(chart, line, column);

    /* The edge of a file may reach just into a column. */
    bool is_sliver =
        !chart->snapshots &&
        line->values[column] * 20 < fmin(line->quantum * 10, line->amount / (double)chart->columns.count);

    if (height <= 0 || is_sliver || extent.high <= extent.low)
        return 0;
    return (int)fmin(fmax(round((height - extent.low) / (extent.high - extent.low) * levels), 1), levels);
}

static int64_t tick_step(int64_t least, bool of_clock)
{
    static const int minutes[] = {1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720};

    for (size_t i = 0; of_clock && least > 20 * NANOS_PER_SECOND && i < COUNT_OF(minutes); i++)
        if (minutes[i] * (60 * NANOS_PER_SECOND) >= least)
            return minutes[i] * (60 * NANOS_PER_SECOND);
    return of_clock && least > NANOS_PER_DAY / 2 ? (least / NANOS_PER_DAY + 1) * NANOS_PER_DAY
                                                 : timeline_round_step(least);
}

tick_list timeline_ticks(const struct timeline *timeline, const struct chart *chart)
{
    enum { ROOM = 8 };
    struct interval span = {chart->columns.items[0].from, array_last(&chart->columns).to};
    int64_t least = MIN(interval_length(span) / (int64_t)chart->columns.count + 1, INT64_MAX / 64) * ROOM;
    bool of_clock = timeline->axis.clock != SINCE_START && timeline->axis.length > LONG_CAPTURE &&
                    least > NANOS_PER_SECOND / 2;
    int64_t step = tick_step(least, of_clock), phase = of_clock ? time_of_day_at_start(&timeline->axis) : 0;
    tick_list ticks = {0};
    size_t free_from = 0;

    for (int64_t time = (MAX(span.from, 0) + phase + step - 1) / step * step - phase; time < span.to;
         time += step) {
        struct tick tick = {chart_column_at(chart, time), range_spell((struct interval){time, time})};

        *strstr(tick.text.text, "..") = '\0';
        if (of_clock && step >= NANOS_PER_DAY && timeline->axis.clock == SINCE_EPOCH &&
            time < INT64_MAX - timeline->axis.origin)
            tick.text = date_format(timeline->axis.origin + time, "%b %d");
        else if (of_clock)
            tick.text = timeline_spell_clock(timeline, time);
        if (of_clock && step % (60 * NANOS_PER_SECOND) == 0 && tick.text.text[5] == ':')
            tick.text.text[5] = '\0';
        if (tick.column >= free_from) {
            array_push(&ticks, tick);
            free_from = tick.column + strlen(tick.text.text) + 2;
        }
    }
    return ticks;
}

struct printing {
    const struct timeline *timeline;
    struct chart chart;
    burst_list bursts;
    struct value_format format;
    struct sheet sheet;
};

/* In ASCII, like all printed reports. */
static char *draw_line(const struct chart *chart, const struct chart_line *line)
{
    static const char marks[] = " .:-=+*#";
    struct extent extent = timeline_extent(chart, line);
    char *text = xcalloc(chart->columns.count + 1, 1);

    for (size_t column = 0; column < chart->columns.count; column++)
        text[column] = (char)(chart->covered[column] > 0
                                  ? marks[timeline_level(chart, line, extent, column, (int)sizeof marks - 2)]
                                  : '?');
    return text;
}

static char *draw_axis(const struct printing *printing)
{
    tick_list ticks = timeline_ticks(printing->timeline, &printing->chart);
    text_buffer text = {0};

    array_each (tick, &ticks)
        if (tick->column + strlen(tick->text.text) <= printing->chart.columns.count)
            text_addf(&text, "%*s%s", (int)(tick->column - text.count), "", tick->text.text);
    array_free(&ticks);
    return text_take(&text);
}

static void put_values(struct printing *printing, const struct chart_line *line)
{
    const struct chart *chart = &printing->chart;
    long double *values = xcalloc(chart->columns.count, sizeof *values);

    for (size_t column = 0; column < chart->columns.count; column++) {
        long double scale =
            line->amount < 1e6 ? 100 : 1; /* spreading makes fractions, which matter in a count */

        values[column] = chart->covered[column] > 0
                             ? roundl(line->values[column] * scale) / scale * printing->format.ratio
                             : NAN;
    }
    sheet_numbers(&printing->sheet, values, chart->columns.count);
    free(values);
}

static void put_line(struct printing *printing, const struct chart_line *line, const char *name)
{
    struct sheet *sheet = &printing->sheet;
    char *drawn = draw_line(&printing->chart, line);

    sheet_text(sheet, name);
    sheet_number(sheet, roundl(line->amount) * printing->format.ratio,
                 timeline_spell(&printing->format, line->amount).text);
    sheet_text(sheet, drawn);
    if (printing->timeline->of_snapshots)
        sheet_text(sheet, sheet_is_for_readers(sheet)
                              ? timeline_spell_shape(&printing->format, line->shape).text
                              : shape_name(line->shape.kind));
    else
        sheet_optional(sheet, NAN, "");
    sheet_optional(sheet, line->shape.kind == SHAPE_GROWING ? line->shape.rate * printing->format.ratio : NAN,
                   "");
    put_values(printing, line);
    free(drawn);
}

static void put_lines(struct printing *printing)
{
    const struct timeline *timeline = printing->timeline;
    struct chart *chart = &printing->chart;
    char *axis = draw_axis(printing);
    int shape_width = (int)strlen("sawtooth");

    for (size_t i = 0; i <= chart->lines.count; i++)
        shape_width =
            MAX(shape_width,
                (int)strlen(timeline_spell_shape(&printing->format,
                                                 i ? chart->lines.items[i - 1].shape : chart->total.shape)
                                .text));

    const struct sheet_column columns[] = {
        {"name", FOR_ALL, .title = *timeline->by ? timeline->by : "function"},
        {timeline->of_snapshots ? "last" : "total", FOR_ALL, .is_number = true, .width = 10},
        {"chart", 1 << FORMAT_TEXT, .gap = 2, .width = (int)chart->columns.count, .title = axis},
        {"shape", timeline->of_snapshots ? FOR_ALL : FOR_SCRIPTS, .gap = 2, .width = shape_width},
        {"rate", FOR_SCRIPTS, .is_number = true},
        {"values", .formats = FOR_SCRIPTS}};

    sheet_start_rows(&printing->sheet, "rows", columns, COUNT_OF(columns));
    if (sheet_is_for_readers(&printing->sheet))
        put_line(printing, &chart->total, "total");
    array_each (line, &chart->lines)
        put_line(printing, line, timeline_name(timeline, line->row));
    free(axis);
}

static void put_bursts(struct printing *printing)
{
    static const struct sheet_column columns[] = {{"from", .formats = FOR_ALL},
                                                  {"to", .formats = FOR_ALL},
                                                  {"name", .formats = FOR_ALL},
                                                  {"total", .formats = FOR_ALL},
                                                  {"usual", .formats = FOR_ALL}};
    struct sheet *sheet = &printing->sheet;

    sheet_end_rows(sheet);
    sheet_start_rows(sheet, "bursts", columns, COUNT_OF(columns));
    array_each (burst, &printing->bursts) {
        sheet_number(sheet, burst->range.from, "");
        sheet_number(sheet, burst->range.to, "");
        sheet_text(sheet, burst->cause);
        sheet_number(sheet, roundl(burst->amount) * printing->format.ratio, "");
        sheet_number(sheet, roundl(burst->usual) * printing->format.ratio, "");
    }
}

static void describe_bursts(text_buffer *lines, const struct printing *printing)
{
    const struct timeline *timeline = printing->timeline;
    const struct burst *largest = bursts_largest(&printing->bursts, printing->chart.range);

    array_each (burst, &printing->bursts) {
        char *facts = timeline_describe_burst(timeline, &printing->format, burst),
             *name = text_escaped(burst->cause);

        text_addf(lines, "Burst %s: %s\n", facts, name);
        free(facts);
        free(name);
    }
    if (largest)
        text_addf(lines, "To see why: -why -time=%s -base_time=rest%s\n",
                  timeline_spell_range(timeline, largest->range).text,
                  text_equal(timeline->query.sample_index, "cpu") ? " -sample_index=cpu" : "");
    else
        text_add(lines, "No bursts\n");
}

static void introduce(struct printing *printing, const struct report *report, const struct result *result)
{
    const struct chart *chart = &printing->chart;
    const char *caveat = timeline_caveat(printing->timeline, &report->settings->query);
    text_buffer lines = {0};
    bool has_gaps = false;

    if (!report->settings->compact_labels)
        header_describe(&lines, report, result, &printing->format, HEADER_OURS);
    header_list_filters(&lines, result);
    if (caveat)
        text_addf(&lines, "%s\n", caveat);
    if (printing->timeline->of_snapshots)
        text_addf(&lines, "%zu %s%s, %s apart\n", chart->snapshots,
                  timeline_is_served(printing->timeline) ? "mean" : "snapshot", text_plural(chart->snapshots),
                  units_format((double)printing->timeline->usual_step, "ns", "auto").text);
    else
        describe_bursts(&lines, printing);
    if (chart->left_out)
        text_addf(&lines, "Showing %zu rows out of %zu\n", chart->lines.count,
                  chart->lines.count + chart->left_out);
    for (size_t column = 0; column < chart->columns.count; column++)
        has_gaps |= chart->covered[column] <= 0;
    if (has_gaps && printing->sheet.format == FORMAT_TEXT)
        text_add(&lines, "Nothing was captured where it says ?\n");
    sheet_introduce(&printing->sheet, text_of(&lines));
    array_free(&lines);
}

/* A value for each file or snapshot, unless they are too many. */
static int64_t step_for_scripts(const struct timeline *timeline, struct interval range)
{
    int64_t length = interval_length(chart_span(timeline, range)), step = timeline->usual_step;

    if (timeline->has_times)
        return timeline_round_step(length / MOST_VALUES + 1);
    array_each (slot, &timeline->slots) /* or files with gaps between them would have none */
        if (interval_length(*slot) && interval_length(*slot) < timeline->usual_step * 2 / 3)
            step = MIN(step, interval_length(*slot));
    return length / MAX(MIN((length + step / 2) / step, MOST_VALUES), 1);
}

static void print_timeline(struct printing *printing, const struct report *report,
                           const struct result *result, struct interval range)
{
    const struct timeline *timeline = printing->timeline;
    struct sheet *sheet = &printing->sheet;
    size_t wanted = (size_t)settings_trimming(report->settings, DEFAULT_LINES).node_count;
    struct chart_plan plan = {timeline_rows(timeline), range, wanted ? wanted : SIZE_MAX,
                              sheet_is_for_readers(sheet) ? TEXT_COLUMNS : 0,
                              step_for_scripts(timeline, range)};

    printing->chart = chart_make(timeline, plan);
    printing->format = values_each(result, report->settings);
    introduce(printing, report, result);
    sheet_fact(sheet, "sample_type", profile_type_name(result->profile, result->type));
    sheet_fact(sheet, "unit", result_unit(result));
    sheet_fact_number(sheet, "total", roundl(printing->chart.total.amount) * printing->format.ratio);
    sheet_fact_number(
        sheet, "from",
        MAX(printing->chart.columns.items[0].from + (timeline->of_snapshots ? timeline->usual_step / 2 : 0),
            0));
    sheet_fact_number(sheet, "step", plan.step);
    put_lines(printing);
    if (sheet->format == FORMAT_JSON)
        put_bursts(printing);
    sheet_close(sheet);
    chart_free(&printing->chart);
}

static bool find_bursts(struct printing *printing, struct interval range, const struct progress *progress,
                        struct error *err)
{
    burst_list all = bursts_find(printing->timeline);
    bool ok = true;

    array_each (burst, &all)
        if (intervals_overlap(burst->range, range))
            array_push(&printing->bursts, *burst);
    array_each (burst, &printing->bursts)
        ok = ok && burst_find_cause(burst, printing->timeline, progress, err);
    bursts_free(&all);
    return ok;
}

bool report_timeline(const struct report *report, struct error *err)
{
    const struct settings *settings = report->settings;
    struct timeline timeline;
    struct printing printing = {&timeline, .sheet = sheet_open(report)};
    struct result *result = NULL;
    struct interval range;
    bool ok = timeline_open(&timeline, report->cache->profile, &settings->query, settings->watch > 0,
                            report->cache->progress, err) &&
              timeline_group(&timeline, settings->by, err) &&
              timeline_range(&timeline, settings->query.time, &range, err);
    struct query of_header = timeline.query;

    of_header.time = settings->query.time;
    ok = ok && find_bursts(&printing, range, report->cache->progress, err) &&
         cache_get(report->cache, &of_header, &result, err);
    if (ok)
        print_timeline(&printing, report, result, range);
    result_release(result);
    bursts_free(&printing.bursts);
    timeline_free(&timeline);
    return ok;
}
