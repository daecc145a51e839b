/* Inputs: a row for each file or URL, with those that differ from the others first. */
#include "report/inputs.h"

#include <math.h>

#include "ui/views/view.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/label.h"

/* Of the name of a cause, this much comes before any figure but the ratio. */
#define MOST_CAUSE_WIDTH 36
#define WIDE_FROM_COLUMNS 110

enum { CELL_WHEN, CELL_LENGTH, CELL_TOTAL, CELL_RATE, CELL_RATIO, CELL_COUNT };

static const char *const titles[] = {"when", "length", "total", "per s", "median"};

struct inputs {
    struct fleet fleet;
    struct result *judged; /* the scene's, when the fleet was */
    struct fleet_words words;
    int widths[CELL_COUNT], name_width; /* 0 for a column with nothing in it */
    int cause_width;                    /* with its change */
    struct number_span lengths;
    double highest;
    char *selected; /* by name, so that it outlives the fleet */
};

static struct short_text cell_text(const struct inputs *inputs, const struct replica *replica, int cell)
{
    const struct fleet_words *words = &inputs->words;
    double length = (double)replica->input->duration_nanos;

    switch (cell) {
    case CELL_WHEN:
        return inputs_when(words, replica);
    case CELL_LENGTH:
        return length > 0 ? numbers_in_span(inputs->lengths, length, "ns", "auto") : (struct short_text){""};
    case CELL_TOTAL:
        return numbers_value(&words->totals, replica->total);
    case CELL_RATE:
        return inputs_rate(words, replica->rate);
    default:
        return inputs_ratio(replica);
    }
}

static struct short_text change_text(const struct inputs *inputs, const struct replica *replica)
{
    return numbers_delta(&inputs->words.totals, replica->change);
}

static int measure_cause(const struct inputs *inputs, const struct replica *replica)
{
    if (replica->cause == NONE)
        return canvas_measure(inputs_remark(replica));

    char *cause = label_fit_short(result_label(inputs->fleet.result, replica->cause), MOST_CAUSE_WIDTH);
    int width = canvas_measure(cause) + 1 + canvas_measure(change_text(inputs, replica).text);

    free(cause);
    return width;
}

static void measure(struct inputs *inputs)
{
    memset(inputs->widths, 0, sizeof inputs->widths);
    inputs->name_width = (int)strlen("input");
    inputs->highest = 0;
    inputs->cause_width = 0;
    inputs->lengths = (struct number_span){0};
    inputs->words.totals.total = 0;
    array_each (replica, &inputs->fleet.replicas) {
        numbers_widen(&inputs->lengths, (double)replica->input->duration_nanos);
        inputs->words.totals.total =
            MAX(inputs->words.totals.total, llround(fmin(fabs(replica->total), 0x1p62)));
    }
    array_each (replica, &inputs->fleet.replicas) {
        for (int cell = 0; cell < CELL_COUNT; cell++) {
            int width = canvas_measure(cell_text(inputs, replica, cell).text);

            if (width)
                inputs->widths[cell] = MAX(inputs->widths[cell], 2 + MAX(width, (int)strlen(titles[cell])));
        }
        inputs->name_width = MAX(inputs->name_width, canvas_measure(inputs_name(&inputs->words, replica)));
        inputs->highest = fmax(inputs->highest, replica->rate);
        inputs->cause_width = MAX(inputs->cause_width, measure_cause(inputs, replica));
    }
}

static void forget_fleet(struct inputs *inputs)
{
    fleet_free(&inputs->fleet);
    result_release(inputs->judged);
    inputs->judged = NULL;
}

static bool bind_inputs(struct view *view, struct scene *scene, struct error *err)
{
    struct inputs *inputs = view->state;
    size_t cursor = 0;

    if (inputs->judged != scene->result) {
        forget_fleet(inputs);
        if (!fleet_judge(&inputs->fleet, &scene->session->cache, &scene->settings.query, err))
            return false;
        inputs->judged = result_retain(scene->result);
    }
    inputs->words = inputs_words(&inputs->fleet, &scene->settings);
    measure(inputs);
    for (size_t row = inputs->fleet.replicas.count; inputs->selected && row-- > 0;)
        cursor = text_equal(inputs->fleet.replicas.items[row].name, inputs->selected) ? row : cursor;
    list_reset(&view->list, inputs->fleet.replicas.count, cursor);
    return true;
}

struct layout {
    int widths[CELL_COUNT], name, bar;
};

/* Where it is narrow, the verdict and its cause keep their room longest. */
static struct layout lay_out(const struct inputs *inputs, int width)
{
    static const int dispensable[] = {CELL_LENGTH, CELL_TOTAL, CELL_WHEN, CELL_RATE};
    struct layout layout = {.bar = width >= WIDE_FROM_COLUMNS ? width / 8 : 0};
    int room = width - layout.bar - (int)strlen(">   differs  ") - inputs->cause_width;

    memcpy(layout.widths, inputs->widths, sizeof layout.widths);
    for (int cell = 0; cell < CELL_COUNT; cell++)
        room -= layout.widths[cell];
    for (size_t i = 0; i < COUNT_OF(dispensable) && room < MIN(inputs->name_width, width / 4); i++) {
        if (dispensable[i] == CELL_TOTAL && !inputs->fleet.per_second)
            continue;
        room += layout.widths[dispensable[i]];
        layout.widths[dispensable[i]] = 0;
    }
    layout.name = MIN(inputs->name_width, MAX(room, width / 4));
    return layout;
}

/* Of a URL the host tells the replica, and of a file the end of its path. */
static void draw_name(struct pen *pen, enum role role, const char *name, bool is_url, int width)
{
    struct pen cell = *pen;
    char *fitted = is_url ? xstrdup(name) : label_fit_path(name, width);

    cell.end = MIN(pen->end, pen->x + width);
    pen_clipped(&cell, role, fitted);
    pen->x += width;
    free(fitted);
}

static void draw_row(struct pen pen, const struct inputs *inputs, struct scene *scene,
                     const struct layout *layout, const struct replica *replica, bool selected)
{
    static const enum role roles[] = {ROLE_HOT, ROLE_WARM, ROLE_WARM, ROLE_DIM};
    const char *name = inputs_name(&inputs->words, replica);

    pen_text(&pen, ROLE_TEXT, " ");
    draw_name(&pen, label_role(scene, name, selected), name, strstr(replica->name, "://"), layout->name);
    for (int cell = 0; cell < CELL_COUNT; cell++)
        if (layout->widths[cell])
            pen_right(&pen, cell < CELL_TOTAL ? ROLE_DIM : ROLE_TEXT, cell_text(inputs, replica, cell).text,
                      layout->widths[cell]);
    if (layout->bar) {
        int64_t part = replica->rate > 0 ? llround(replica->rate / inputs->highest * 10000) : 0;

        columns_bar(&pen, part, part, 10000, layout->bar);
    }
    pen_format(&pen, roles[replica->standing], "  %-7s  ", standing_name(replica->standing));
    if (replica->cause == NONE) {
        pen_clipped(&pen, ROLE_DIM, inputs_remark(replica));
        return;
    }

    struct short_text change = change_text(inputs, replica);
    char *cause = label_fit_short(result_label(inputs->fleet.result, replica->cause),
                                  MAX(pen_room(&pen) - canvas_measure(change.text) - 1, 1));

    pen_text(&pen, ROLE_STRONG, cause);
    pen_format(&pen, replica->change > 0 ? ROLE_UP : ROLE_DOWN, " %s", change.text);
    free(cause);
}

static void draw_line(struct area *area, enum role role, const char *text)
{
    struct pen pen = area_pen(area_take_top(area, area->height > 4), 0);

    pen_text(&pen, role, " ");
    pen_clipped(&pen, role, text);
}

static void draw_inputs(struct view *view, struct scene *scene, struct area area)
{
    const struct inputs *inputs = view->state;
    struct layout layout = lay_out(inputs, area.width);
    char *summary = inputs_summary(&inputs->words);

    draw_line(&area, ROLE_TEXT, summary);
    free(summary);
    if (inputs_caveat(&inputs->fleet))
        draw_line(&area, ROLE_WARM, inputs_caveat(&inputs->fleet));

    struct pen pen = area_pen(area_take_top(&area, area.height > 1), 0);

    pen_text(&pen, ROLE_DIM, "  ");
    draw_name(&pen, ROLE_DIM, "input", true, layout.name);
    for (int cell = 0; cell < CELL_COUNT; cell++)
        if (layout.widths[cell])
            pen_right(&pen, ROLE_DIM, titles[cell], layout.widths[cell]);
    if (layout.bar)
        columns_bar(&pen, 0, 0, 1, layout.bar);
    pen_text(&pen, ROLE_DIM, "  verdict");

    size_t end = list_layout(&view->list, area);

    for (size_t row = view->list.top; row < end; row++)
        draw_row(list_pen(&view->list, row), inputs, scene, &layout, &inputs->fleet.replicas.items[row],
                 row == view->list.cursor);
}

static bool act_inputs(struct view *view, struct scene *scene, enum action action)
{
    struct inputs *inputs = view->state;
    bool moved = list_act(&view->list, action);
    const struct replica *replica = &inputs->fleet.replicas.items[view->list.cursor];

    free(inputs->selected);
    inputs->selected = xstrdup(replica->name);
    if (action != ACTION_ENTER)
        return moved;

    char *pattern = replica_pattern(replica, scene->session->profile, inputs_name(&inputs->words, replica));

    scene->wanted_view = view->id; /* so that Backspace returns here */
    scene->wanted_command = xformat("versus %s", pattern);
    free(pattern);
    return true;
}

static void select_input(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    const struct inputs *inputs = view->state;
    const struct replica *replica = &inputs->fleet.replicas.items[view->list.cursor];
    const char *cause = replica->cause == NONE ? NULL : result_label(inputs->fleet.result, replica->cause);
    uint32_t node = cause && scene->result ? scene_find_node(scene, cause, cause) : NONE;

    if (node != NONE)
        view_select_node(scene, node, selection);
    selection->value = replica->name;
}

static const char *input_text(const struct view *view, const struct scene *scene, size_t row)
{
    const struct inputs *inputs = view->state;

    return inputs_name(&inputs->words, &inputs->fleet.replicas.items[row]);
}

static void clear_inputs(struct view *view)
{
    struct inputs *inputs = view->state;

    forget_fleet(inputs);
    free(inputs->selected);
}

const struct view_ops inputs_view = {
    .name = "Inputs",
    .hints = "Enter:compare with the rest,/:search,t:type",
    .state_size = sizeof(struct inputs),
    .key = 'F',
    .needs_inputs = true,
    .banner = BANNER_SIDES,
    .bind = bind_inputs,
    .draw = draw_inputs,
    .act = act_inputs,
    .select = select_input,
    .row_text = input_text,
    .clear = clear_inputs,
};
