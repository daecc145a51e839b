/* Events: the single events of a row of Stats, or all of them, slowest first. */
#include "ui/views/view.h"
#include "ui/widgets/label.h"
#include "ui/widgets/numbers.h"

struct events {
    struct event_run run;
    struct number_span durations;
    text_buffer line; /* scratch */
};

static bool bind_events(struct view *view, struct scene *scene, struct error *err)
{
    struct events *events = view->state;
    const struct passing *passing = &scene->passing;

    if (!scene_need_stats(scene, err))
        return false;
    events->run = passing->events_of ? (struct event_run){0} : scene->stats.all[SIDE_NEW];
    array_each (group, &scene->stats.groups)
        if (passing->events_of && text_equal(stats_name(&scene->stats, group), passing->events_of))
            events->run = group->sides[stats_has_base(&scene->stats) ? passing->events_side : SIDE_NEW];
    events->durations = (struct number_span){0};
    for (size_t i = 0; i < events->run.count; i++) {
        struct timed_event event = stats_event(&scene->stats, &events->run, i);

        numbers_widen(&events->durations, (double)stats_duration(&scene->stats, &event));
    }
    list_reset(&view->list, events->run.count, 0);
    return true;
}

/* What the heading does not already say: the event's name, and its labels. */
static const char *event_text(const struct view *view, const struct scene *scene, size_t row)
{
    struct events *events = view->state;
    const struct stats *stats = &scene->stats;
    struct timed_event event = stats_event(stats, &events->run, row);
    string_list labels = slowest_labels(stats, &event);
    char *said = xformat("%s=%s", stats->by, scene->passing.events_of ? scene->passing.events_of : "");

    events->line.count = 0;
    if (*stats->by || !scene->passing.events_of)
        text_add(&events->line, slowest_name(stats, &event));
    array_each (label, &labels)
        if (!text_equal(*label, said))
            text_join(&events->line, "  ", *label);
    free(said);
    string_list_free(&labels);
    return text_of(&events->line);
}

static void draw_heading(struct pen pen, const struct scene *scene)
{
    const struct passing *passing = &scene->passing;
    bool timed = stats_knows(&scene->stats, FIGURE_MAX);

    if (stats_has_base(&scene->stats))
        pen_trailer(&pen, ROLE_ACCENT, passing->events_side == SIDE_BASE ? " base " : " new ");
    pen_text(&pen, ROLE_DIM, timed ? " The slowest of " : " The events of ");
    if (passing->events_of && *scene->stats.by)
        pen_format(&pen, ROLE_DIM, "%s ", scene->stats.by);

    char *name = label_fit_path(passing->events_of ? passing->events_of : "all", pen_room(&pen));

    pen_text(&pen, ROLE_STRONG, name);
    free(name);
}

static struct short_text spell_duration(const struct events *events, const struct scene *scene,
                                        const struct timed_event *event)
{
    const char *unit = scene->settings.query.unit;

    return numbers_in_span(events->durations, (double)stats_duration(&scene->stats, event), "ns",
                           units_is_time(unit) ? unit : "auto");
}

static void draw_events(struct view *view, struct scene *scene, struct area area)
{
    const struct events *events = view->state;
    const struct stats *stats = &scene->stats;
    int duration_width = stats_knows(stats, FIGURE_MAX) ? 8 : 0, time_width = 0;

    draw_heading(area_pen(area_take_top(&area, area.height > 1), 0), scene);
    if (!events->run.count)
        view_draw_notice(area, "The filters keep none of them. In the view, Backspace goes back.");

    size_t end = list_layout(&view->list, area);

    for (size_t row = view->list.top; row < end; row++) {
        struct timed_event event = stats_event(stats, &events->run, row);

        time_width = MAX(time_width, canvas_measure(slowest_time(stats, &event, area.width >= 140).text));
        if (duration_width)
            duration_width = MAX(duration_width, canvas_measure(spell_duration(events, scene, &event).text));
    }
    for (size_t row = view->list.top; row < end; row++) {
        struct timed_event event = stats_event(stats, &events->run, row);
        struct pen pen = list_pen(&view->list, row);
        const char *text = event_text(view, scene, row);

        if (duration_width)
            pen_right(&pen, ROLE_STRONG, spell_duration(events, scene, &event).text, duration_width);
        if (time_width)
            pen_right(&pen, ROLE_DIM, slowest_time(stats, &event, area.width >= 140).text, time_width + 2);
        pen_text(&pen, ROLE_WARM,
                 !events->run.failed                  ? "  "
                 : stats_has_failed(stats, event.row) ? " failed "
                                                      : "        ");
        pen.skip = view->list.shift;
        pen_clipped(&pen, label_role(scene, text, row == view->list.cursor), text);
    }
}

static const char *join(struct events *events, string_list texts, const char *separator)
{
    events->line.count = 0;
    array_each (text, &texts)
        text_join(&events->line, separator, *text);
    string_list_free(&texts);
    return text_of(&events->line);
}

static void select_event(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    struct events *events = view->state;

    if (!events->run.count)
        return;

    struct timed_event event = stats_event(&scene->stats, &events->run, view->list.cursor);

    selection->value = join(events, slowest_stack(&scene->stats, &event), " › ");
}

/* A row has room for only some of the labels. */
static bool act_events(struct view *view, struct scene *scene, enum action action)
{
    struct events *events = view->state;

    if ((action != ACTION_ENTER && action != ACTION_MEANWHILE) || !events->run.count)
        return false;

    struct timed_event event = stats_event(&scene->stats, &events->run, view->list.cursor);

    if (action == ACTION_MEANWHILE)
        view_show_meanwhile(scene, &event);
    else
        scene_say(scene, ROLE_TEXT, "%s  %s", slowest_time(&scene->stats, &event, true).text,
                  join(events, slowest_labels(&scene->stats, &event), "  "));
    return true;
}

static void clear_events(struct view *view)
{
    array_free(&((struct events *)view->state)->line);
}

const struct view_ops events_view = {
    .name = "Events",
    .hints = "Backspace:back,Enter:all labels,M:meanwhile,←→:scroll,/:search,y:copy stack",
    .state_size = sizeof(struct events),
    .needs_events = true,
    .under_tab = VIEW_STATS,
    .banner = BANNER_SIDES,
    .bind = bind_events,
    .draw = draw_events,
    .act = act_events,
    .select = select_event,
    .row_text = event_text,
    .clear = clear_events,
};
