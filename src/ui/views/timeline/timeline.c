/* Timeline: functions or the values of a label, with time across. */
#include "analysis/tags.h"
#include "ui/views/timeline/state.h"

static const char *timeline_text(const struct view *view, const struct scene *scene, size_t row)
{
    const struct timeline_state *state = view->state;

    return timeline_name(&state->course->timeline, state->chart.lines.items[row].row);
}

static bool bind_timeline(struct view *view, struct scene *scene, struct error *err)
{
    struct timeline_state *state = view->state;
    struct course *course = &scene->course;
    const char *time = scene->settings.query.time;
    struct interval range;
    size_t cursor = 0;

    if (!scene_need_course(scene, err) || !timeline_group(&course->timeline, scene->settings.by, err) ||
        !timeline_range(&course->timeline, time, &range, err))
        return false;

    bool is_all = !*time || (timeline_is_served(&course->timeline) &&
                             interval_length(range) == course->timeline.axis.length);
    const struct burst *largest = is_all ? bursts_largest(&course->bursts, range) : NULL;
    const char *wanted =
        *scene->settings.by          ? (view->list.cursor ? state->selected : NULL)
        : scene->selection_is_chosen ? scene->selected_label
        : largest ? timeline_name(&course->timeline, &course->timeline.functions.rows.items[largest->row])
                  : NULL;

    /* A selection stays through a new capture and a filter, and is spent once it is the range. */
    state->is_users &= intervals_overlap(state->chosen, range) &&
                       (!*time || (range.from == state->range.from && range.to == state->range.to));
    state->course = course;
    state->range = range;
    timeline_state_chart(state, MAX(state->chart.columns.count, 2));
    timeline_state_choose(state, state->is_users ? state->chosen
                                 : largest       ? largest->range
                                                 : (struct interval){0});
    for (size_t row = 0; wanted && row < state->chart.lines.count; row++)
        cursor = text_equal(timeline_text(view, scene, row), wanted) ? row : cursor;
    list_reset(&view->list, state->chart.lines.count, cursor);
    return true;
}

static void select_timeline(const struct view *view, const struct scene *scene,
                            struct view_selection *selection)
{
    struct timeline_state *state = view->state;
    const struct timeline *timeline = &state->course->timeline;

    if (!view->list.count)
        return;

    const struct timeline_row *row = state->chart.lines.items[view->list.cursor].row;
    const char *name = timeline_name(timeline, row);

    if (row->node != NONE) {
        uint32_t node = scene->result ? scene_find_node(scene, name, "") : NONE;

        selection->label = name;
        selection->function = result_function(timeline->result, row->node);
        if (node != NONE)
            view_select_node(scene, node, selection);
        return;
    }
    free(state->selected);
    free(state->term);
    selection->value = state->selected = xstrdup(name);
    selection->tag = state->term = row->label ? tags_term_for_label(timeline->profile, row->label) : NULL;
}

static void want_range(struct scene *scene, const char *command, struct interval range)
{
    scene->wanted_command =
        xformat("%s%s", command, timeline_spell_range(&scene->course.timeline, range).text);
}

/* The other views are to show the type that is on show here. */
static void apply(struct scene *scene, struct interval range)
{
    bool is_same_type =
        timeline_is_served(&scene->course.timeline) ||
        text_equal(scene->course.timeline.query.sample_index, scene->settings.query.sample_index);

    want_range(scene, is_same_type ? "time=" : "during ", range);
}

/* What is on show of a server may be another time than its source's, to which `during` returns. */
static void widen(const struct timeline_state *state, struct scene *scene)
{
    const struct timeline *timeline = &state->course->timeline;

    if (timeline_is_served(timeline) && !scene->session->times.has_own_window &&
        interval_length(state->range) < timeline->axis.length)
        apply(scene, (struct interval){0, timeline->axis.length});
    else
        scene->wanted_command = xstrdup("during");
}

static void step_through_bursts(struct timeline_state *state, struct scene *scene, bool forward)
{
    const burst_list *bursts = &state->course->bursts;
    bool is_zoomed = *scene->settings.query.time;
    struct interval here = timeline_state_has_choice(state) ? state->chosen
                           : is_zoomed                      ? state->range
                                                            : (struct interval){-1, -1};
    int64_t middle = here.from + interval_length(here) / 2;

    if (!bursts->count) {
        scene_say(scene, ROLE_WARM, "There are no bursts");
        return;
    }

    const struct burst *next = forward ? bursts->items : &array_last(bursts);

    for (size_t i = 0; i < bursts->count; i++) {
        const struct burst *burst = &bursts->items[forward ? bursts->count - 1 - i : i];

        if (forward ? burst->range.from > middle : burst->range.to <= middle)
            next = burst;
    }
    if (is_zoomed && !intervals_overlap(next->range, state->range)) {
        apply(scene, next->range);
        return;
    }
    timeline_state_choose(state, next->range);
    state->is_users = true;
}

static bool act_on_choice(struct view *view, struct scene *scene, enum action action)
{
    struct timeline_state *state = view->state;

    if (action == ACTION_ENTER) {
        apply(scene, state->chosen);
    } else if (action == ACTION_WHY) {
        want_range(scene, "burst ", state->chosen);
        scene->wanted_view = view->id; /* so that Backspace returns here */
    } else if (action == ACTION_CANCEL) {
        timeline_state_choose(state, (struct interval){0});
        state->is_users = true;
    }
    return action == ACTION_ENTER || action == ACTION_WHY || action == ACTION_CANCEL;
}

static bool act_timeline(struct view *view, struct scene *scene, enum action action)
{
    struct timeline_state *state = view->state;
    int way = action == ACTION_LEFT || action == ACTION_SHORTER ? -1 : 1;

    if (timeline_state_has_choice(state) && act_on_choice(view, scene, action))
        return true;
    if (action == ACTION_LEFT || action == ACTION_RIGHT)
        timeline_state_move(state, way, way);
    else if (action == ACTION_SHORTER || action == ACTION_LONGER)
        timeline_state_move(state, 0, way);
    else if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH)
        step_through_bursts(state, scene, action == ACTION_NEXT_MATCH);
    else if (action == ACTION_GRANULARITY)
        view_next_label(scene);
    else if (action == ACTION_BACK && *scene->settings.query.time)
        widen(state, scene);
    else if (action == ACTION_ENTER && view->list.count &&
             state->chart.lines.items[view->list.cursor].row->node != NONE)
        scene->wanted_view = VIEW_CALLS;
    else
        return false;
    return true;
}

static bool click_timeline(struct view *view, int x, int y)
{
    struct timeline_state *state = view->state;
    struct area bars = state->bars;
    size_t row = list_row_at(&view->list, x, y);
    bool again = row == view->list.cursor;

    if (x >= bars.x && (size_t)(x - bars.x) < state->chart.columns.count && y >= bars.y &&
        y < bars.y + bars.height) {
        struct interval column = state->chart.columns.items[x - bars.x];

        again = timeline_state_click(state, column.from + interval_length(column) / 2);
    }
    view->list.cursor = row < view->list.count ? row : view->list.cursor;
    return again;
}

static void clear_timeline(struct view *view)
{
    struct timeline_state *state = view->state;

    chart_free(&state->chart);
    array_free(&state->cells);
    free(state->amounts);
    free(state->selected);
    free(state->term);
}

const struct view_ops timeline_view = {
    .name = "Timeline",
    .hints =
        "←→:range,-+:size,Enter:apply,W:why,[]:bursts,Backspace:all time,a:by label,f:focus,t:type,u:undo",
    .state_size = sizeof(struct timeline_state),
    .needs_time = true,
    .key = 'T',
    .banner = BANNER_SIDES,
    .bind = bind_timeline,
    .draw = timeline_draw,
    .act = act_timeline,
    .select = select_timeline,
    .row_text = timeline_text,
    .click = click_timeline,
    .clear = clear_timeline,
};
