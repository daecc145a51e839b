#include <math.h>

#include "ui/views/timeline/state.h"
#include "ui/widgets/hints.h"
#include "ui/widgets/label.h"
#include "ui/widgets/numbers.h"
#include "ui/widgets/strip.h"

#define AMOUNT_WIDTH 10
#define MOST_BURST_ROWS 3

struct layout {
    int name, columns, amount, shape; /* widths */
    struct value_format format;
};

static int measure_shape(const struct layout *layout, const struct chart_line *line)
{
    return canvas_measure(timeline_spell_shape(&layout->format, line->shape).text) + 3;
}

/* The bars are the last to go. */
static struct layout lay_out(const struct timeline_state *state, const struct scene *scene, int width)
{
    const struct timeline *timeline = &state->course->timeline;
    struct layout layout = {.name =
                                (int)strlen("total ") +
                                MAX(canvas_measure(profile_type_name(timeline->profile, timeline->type)), 2),
                            .format = scene_time_format(scene)};

    if (timeline->of_snapshots && text_equal(layout.format.to, "minimum"))
        layout.format.total = llround(fmin(timeline_extent(&state->chart, &state->chart.total).high, 0x1p62));
    array_each (line, &state->chart.lines) {
        layout.name = MAX(layout.name, canvas_measure(timeline_name(timeline, line->row)));
        layout.shape = MAX(layout.shape, measure_shape(&layout, line));
    }
    layout.shape =
        timeline->of_snapshots && width >= 60
            ? MAX(MAX(layout.shape, measure_shape(&layout, &state->chart.total)), (int)strlen("  sawtooth "))
            : 0;
    layout.amount = width >= 40 ? AMOUNT_WIDTH : 0;
    layout.name = MIN(layout.name, (width - layout.shape / 2) * (scene->full_names ? 5 : 3) / 10);
    layout.columns = MAX(width - 1 - layout.name - 2 - layout.amount - MAX(layout.shape, 1), 1);
    return layout;
}

static void draw_titles(struct pen pen, const struct timeline_state *state, const struct scene *scene,
                        const struct layout *layout)
{
    const struct timeline *timeline = &state->course->timeline;
    tick_list ticks = timeline_ticks(timeline, &state->chart);
    struct pen name = {pen.canvas, pen.x + 1, pen.y, MIN(pen.x + 1 + layout->name, pen.end), 0};

    pen_clipped(&name, ROLE_DIM, *timeline->by ? timeline->by : view_subject(scene));
    array_each (tick, &ticks) {
        pen.x = state->bars.x + (int)tick->column;
        if ((int)tick->column + canvas_measure(tick->text.text) <= layout->columns + 2)
            pen_text(&pen, ROLE_DIM, tick->text.text);
    }
    pen.x = state->bars.x + layout->columns + 1;
    pen.x += layout->amount - (int)strlen("selected");
    if (layout->amount)
        pen_right(&pen, ROLE_DIM,
                  timeline_state_has_choice(state) ? "selected"
                  : timeline->of_snapshots         ? "last"
                                                   : "total",
                  (int)strlen("selected"));
    pen_text(&pen, ROLE_DIM, layout->shape ? "  shape" : "");
    array_free(&ticks);
}

/* Of snapshots, only what grows is to catch the eye. */
static enum role role_of(const struct chart *chart, const struct chart_line *line)
{
    if (line->shape.kind == SHAPE_GROWING)
        return ROLE_HOT;
    return chart->snapshots || line->row->is_foreign ? ROLE_DIM : ROLE_TEXT;
}

static void draw_figures(struct pen *pen, const struct timeline_state *state, const struct layout *layout,
                         const struct chart_line *line)
{
    const struct grouping *grouping = timeline_rows(&state->course->timeline);
    size_t row = line->row ? (size_t)(line->row - grouping->rows.items) : grouping->rows.count;
    double amount = timeline_state_has_choice(state) ? state->amounts[row] : line->amount;

    if (layout->amount)
        pen_right(pen,
                  amount == 0 ? ROLE_DIM
                  : line->row ? ROLE_TEXT
                              : ROLE_STRONG,
                  numbers_value(&layout->format, amount).text, layout->amount);
    if (layout->shape)
        pen_format(pen, line->shape.kind == SHAPE_GROWING ? ROLE_HOT : ROLE_DIM, "  %s",
                   timeline_spell_shape(&layout->format, line->shape).text);
}

static void draw_total(struct area area, const struct timeline_state *state, const struct layout *layout)
{
    const struct timeline *timeline = &state->course->timeline;
    const struct chart_line *total = &state->chart.total;
    struct strip strip = {&state->chart, state->chosen, &state->course->bursts, area.height};
    struct extent extent = {0, timeline_extent(&state->chart, total).high};

    for (int row = 0; row < area.height; row++) {
        struct pen pen = area_pen(area, area.height - 1 - row), name = pen;

        pen.x = state->bars.x - 1;
        strip_draw_bars(&pen, strip, total, extent, row, ROLE_ACCENT);
        if (row)
            continue;
        name.end = MIN(name.end, state->bars.x - 1);
        pen_text(&name, ROLE_STRONG, " total ");
        pen_clipped(&name, ROLE_DIM, profile_type_name(timeline->profile, timeline->type));
        draw_figures(&pen, state, layout, total);
    }
}

/* Under the selection, as far as there is room. */
static void draw_choice(struct pen pen, const struct timeline_state *state)
{
    size_t first, end;

    if (!timeline_state_has_choice(state))
        return;

    struct short_text range = timeline_show_range(&state->course->timeline, state->chosen);
    int width = canvas_measure(range.text);

    strip_find_columns(&state->chart, state->chosen, &first, &end);
    pen.x = MAX(MIN(state->bars.x + ((int)(first + end) - width) / 2, pen.end - width - 1), pen.x);
    pen_text(&pen, ROLE_ACCENT, range.text);
}

static void draw_row(struct view *view, struct scene *scene, const struct layout *layout, size_t row)
{
    const struct timeline_state *state = view->state;
    const struct chart_line *line = &state->chart.lines.items[row];
    const char *text = timeline_name(&state->course->timeline, line->row);
    struct pen pen = list_pen(&view->list, row), name = pen;
    bool selected = row == view->list.cursor;

    name.end = MIN(name.x + layout->name, name.end);
    if (*state->course->timeline.by) {
        char *fitted = label_fit_path(text, pen_room(&name));

        pen_clipped(&name, label_role(scene, text, selected), fitted);
        free(fitted);
    } else {
        label_draw(&name, scene, text, selected);
    }
    pen.x = state->bars.x - 1;
    strip_draw_bars(&pen, (struct strip){&state->chart, state->chosen, .height = 1}, line,
                    timeline_extent(&state->chart, line), 0, role_of(&state->chart, line));
    draw_figures(&pen, state, layout, line);
}

static void draw_burst(struct pen pen, const struct scene *scene, const struct timeline_state *state,
                       const struct layout *layout, const struct burst *burst)
{
    const burst_list *bursts = &state->course->bursts;
    char *facts = timeline_describe_burst(&state->course->timeline, &layout->format, burst);
    bool is_chosen = burst->range.from == state->chosen.from && burst->range.to == state->chosen.to;

    pen_text(&pen, ROLE_HOT, " burst ");
    if (bursts->count > 1)
        pen_format(&pen, ROLE_DIM, "%zu/%zu ", (size_t)(burst - bursts->items) + 1, bursts->count);
    pen_clipped(&pen, is_chosen ? ROLE_STRONG : ROLE_TEXT, facts);
    pen_text(&pen, ROLE_TEXT, ": ");

    const struct timeline *timeline = &state->course->timeline;
    char *name = label_fit_short(
        burst->cause ? burst->cause : timeline_name(timeline, &timeline->functions.rows.items[burst->row]),
        pen_room(&pen));

    pen_clipped(&pen, burst->cause ? ROLE_STRONG : ROLE_DIM,
                name); /* the row stands in until the cause is found */
    if (is_chosen && scene->view_has_focus && pen_room(&pen) >= 14) /* "why" knows nothing of the choice */
        pen_format(&pen, ROLE_ACCENT, " · %s", hint_why(scene));
    free(name);
    free(facts);
}

/* Those around the selection. */
static void draw_bursts(struct area *area, const struct scene *scene, const struct timeline_state *state,
                        const struct layout *layout)
{
    const burst_list *bursts = &state->course->bursts;
    size_t shown = MIN(bursts->count, (size_t)MIN(area->height / 5, MOST_BURST_ROWS + area->height / 30)),
           first = 0;
    int64_t near = timeline_state_has_choice(state) ? state->chosen.from : state->range.from;

    while (shown && first + shown < bursts->count && bursts->items[first + shown / 2].range.to <= near)
        first++;
    for (size_t i = first; i < first + shown; i++)
        draw_burst(area_pen(area_take_top(area, 1), 0), scene, state, layout, &bursts->items[i]);
}

void timeline_draw(struct view *view, struct scene *scene, struct area area)
{
    struct timeline_state *state = view->state;
    const char *caveat = timeline_caveat(&state->course->timeline, &scene->settings.query);
    struct layout layout = lay_out(state, scene, area.width);
    int rows = area.height;

    if (state->chart.columns.count != (size_t)layout.columns)
        timeline_state_chart(state, (size_t)layout.columns);
    if (caveat) {
        struct pen pen = area_pen(area_take_bottom(&area, rows > 8), 0);

        pen_format(&pen, ROLE_DIM, " %s", caveat);
    }
    draw_bursts(&area, scene, state, &layout);
    state->bars = (struct area){area.canvas, area.x + layout.name + 2, area.y, layout.columns, area.height};
    draw_titles(area_pen(area_take_top(&area, rows > 2), 0), state, scene, &layout);
    draw_total(area_take_top(&area, rows > 3 ? CLAMP(rows / 8, 1, 5) : 0), state, &layout);
    draw_choice(area_pen(area_take_top(&area, rows > 6), 0), state);
    if (!view->list.count)
        view_draw_notice(area, "Nothing was sampled in this time.");
    for (size_t end = list_layout(&view->list, area), row = view->list.top; row < end; row++)
        draw_row(view, scene, &layout, row);
}
