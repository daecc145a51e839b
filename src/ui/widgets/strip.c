#include "ui/widgets/strip.h"

#include "ui/widgets/hints.h"

#define LEAST_COLUMNS 16
#define PART_TITLE " selected"

void strip_find_columns(const struct chart *chart, struct interval range, size_t *first, size_t *end)
{
    int64_t half = interval_length(chart->columns.items[0]) / 2;

    *first = chart_column_at(chart, range.from + half);
    *end = chart_column_at(chart, range.to - half - 1) + 1;
    if (*end <= *first) {
        *first = chart_column_at(chart, range.from + interval_length(range) / 2);
        *end = *first + 1;
    }
}

static bool is_in_burst(struct strip strip, size_t column)
{
    struct interval span = {strip.chart->columns.items[0].from, array_last(&strip.chart->columns).to};
    size_t first, end;

    for (size_t i = 0; strip.bursts && i < strip.bursts->count; i++) {
        strip_find_columns(strip.chart, strip.bursts->items[i].range, &first, &end);
        if (intervals_overlap(span, strip.bursts->items[i].range) && column >= first && column < end)
            return true;
    }
    return false;
}

void strip_draw_bars(struct pen *pen, struct strip strip, const struct chart_line *line, struct extent extent,
                     int row, enum role role)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const struct chart *chart = strip.chart;
    size_t first = SIZE_MAX, end = SIZE_MAX - 1;

    if (interval_length(strip.marked))
        strip_find_columns(chart, strip.marked, &first, &end);
    pen_text(pen, ROLE_ACCENT, first == 0 ? "[" : " ");
    for (size_t column = 0; column < chart->columns.count; column++) {
        /* A full top row would run into the line above. */
        int level = timeline_level(chart, line, extent, column, 8 * strip.height - 1) - 8 * row;

        if (column + 1 == first || column == end)
            pen_text(pen, ROLE_ACCENT, column == end ? "]" : "[");
        else if (chart->covered[column] <= 0)
            pen_text(pen, ROLE_DIM, row ? " " : pen->canvas->ascii ? "." : "·");
        else
            pen_text(pen, level > 0 && is_in_burst(strip, column) ? ROLE_HOT : role,
                     bars[CLAMP(level, 0, 8)]);
    }
    pen_text(pen, ROLE_ACCENT, end == chart->columns.count ? "]" : " ");
}

static struct short_text describe(const struct scene *scene)
{
    const struct course *course = &scene->course;
    size_t count = course->bursts.count;
    bool asks_why = !scene_compares(scene) && !*scene->settings.query.time;
    const char *hint = scene->view_has_focus ? hint_why(scene) : "type burst";
    struct short_text text = {""};

    if (count)
        snprintf(text.text, sizeof text.text, " %zu burst%s%s%s ", count, text_plural(count),
                 asks_why ? ": " : "", asks_why ? hint : "");
    else if (course->total.total.shape.kind == SHAPE_GROWING)
        snprintf(text.text, sizeof text.text, " growing ");
    return text;
}

static void make_charts(struct course *course, size_t columns, const char *label, const char *function)
{
    const struct timeline *timeline = &course->timeline;
    struct chart_plan plan = {&timeline->functions, {0, timeline->axis.length}, .columns = columns};

    if (course->total.columns.count != columns) {
        chart_free(&course->total);
        course->total = chart_make(timeline, plan);
    }
    if (!label || (course->part.columns.count == columns && text_equal(label, course->part_label)))
        return;

    struct grouping through = timeline_through(timeline, label, function ? function : "");

    plan.grouping = &through;
    chart_free(&course->part);
    course->part = chart_make(timeline, plan);
    free(course->part_label);
    course->part_label = xstrdup(label);
    grouping_free(&through);
}

void strip_draw(struct pen pen, struct scene *scene, const char *label, const char *function)
{
    struct course *course = &scene->course;
    const struct timeline *timeline = &course->timeline;
    struct strip strip = {&course->total, .bursts = &course->bursts, .height = 1};

    if (!timeline->result)
        return;
    pen_format(&pen, ROLE_DIM, " %.14s", profile_type_name(timeline->profile, timeline->type));

    int room =
        pen_room(&pen) - (int)strlen(course->bursts.count ? " 2 bursts: W says why " : " growing ") - 2;
    int half = (room - (int)strlen(PART_TITLE) - 2) / 2;
    bool has_part = label && !timeline_is_served(timeline) && half >= LEAST_COLUMNS;

    if (room < LEAST_COLUMNS / 2)
        return;
    make_charts(course, (size_t)(has_part ? half : room), has_part ? label : NULL, function);
    pen_trailer(&pen, ROLE_WARM, describe(scene).text);
    if (*scene->settings.query.time &&
        !timeline_range(timeline, scene->settings.query.time, &strip.marked, &(struct error){0}))
        strip.marked = (struct interval){0};

    struct extent extent = {0, timeline_extent(&course->total, &course->total.total).high};

    strip_draw_bars(&pen, strip, &course->total.total, extent, 0, ROLE_TEXT);
    if (!has_part)
        return;
    pen_text(&pen, ROLE_DIM, PART_TITLE);
    strip = (struct strip){&course->part, strip.marked, .height = 1};
    strip_draw_bars(&pen, strip, &course->part.total, extent, 0, ROLE_ACCENT);
}
