/* Stats: how long single events took. With a base, each group has a line for each side and one for their
 * ratio. */
#include <math.h>

#include "analysis/tags.h"
#include "ui/views/view.h"
#include "ui/widgets/label.h"
#include "ui/widgets/numbers.h"

#define NAME_ROOM 22
/* A ratio beyond this, either way, is worth a colour. */
#define NOTABLE_RATIO 1.25

enum { LINE_RATIO = SIDE_COUNT, LINES_WITH_BASE };

struct stats_state {
    size_t shown;   /* groups */
    char *selected; /* the name of the group at the cursor, which outlives the scene's stats */
    char *term;     /* for tagfocus, of that group; or NULL */
    struct number_span spans[FIGURES];
};

static size_t lines_each(const struct scene *scene)
{
    return stats_has_base(&scene->stats) ? LINES_WITH_BASE : 1;
}

/* NULL for the line that offers more. */
static const struct stats_group *group_at(const struct view *view, const struct scene *scene, size_t line)
{
    size_t index = line / lines_each(scene);

    return index < ((const struct stats_state *)view->state)->shown ? &scene->stats.groups.items[index]
                                                                    : NULL;
}

static void show_groups(struct view *view, const struct scene *scene, size_t count, size_t cursor)
{
    struct stats_state *state = view->state;

    state->shown = count ? MIN(count, scene->stats.groups.count) : scene->stats.groups.count;
    list_reset(&view->list, state->shown * lines_each(scene) + (state->shown < scene->stats.groups.count),
               cursor);
}

static void measure(struct stats_state *state, const struct stats *stats)
{
    memset(state->spans, 0, sizeof state->spans);
    array_each (group, &stats->groups)
        for (enum figure figure = 0; figure < FIGURES; figure++)
            for (enum side side = 0; side < SIDE_COUNT; side++)
                numbers_widen(&state->spans[figure], (double)stats_figure(stats, group, side, figure));
}

static bool bind_stats(struct view *view, struct scene *scene, struct error *err)
{
    const struct stats_state *state = view->state;
    size_t cursor = 0;

    if (!scene_need_stats(scene, err))
        return false;
    measure(view->state, &scene->stats);

    const char *wanted = *scene->stats.by             ? (view->list.cursor ? state->selected : NULL)
                         : scene->selection_is_chosen ? scene->selected_label
                                                      : NULL;

    array_each (group, &scene->stats.groups)
        if (wanted && text_equal(stats_name(&scene->stats, group), wanted))
            cursor = (size_t)(group - scene->stats.groups.items) * lines_each(scene);
    show_groups(view, scene, (size_t)settings_trimming(&scene->settings, 0).node_count, cursor);
    return true;
}

static struct short_text spell(const struct view *view, const struct scene *scene, enum figure figure,
                               double value)
{
    struct number_span span = ((const struct stats_state *)view->state)->spans[figure];
    const char *unit = scene->settings.query.unit;

    if (figure == FIGURE_COUNT || isnan(value) || value == 0)
        return stats_spell(&scene->settings, figure, value);
    if (figure == FIGURE_FAILED) /* so that 100% means all */
        return numbers_share(&(struct value_format){.total = 1000},
                             llround((value < 1 ? CLAMP(value, 1e-6, 0.999) : 1) * 1e6), 1000000);
    return figure == FIGURE_RATE ? numbers_in_span(span, value, "", "auto")
                                 : numbers_in_span(span, value, "ns", units_is_time(unit) ? unit : "auto");
}

/* The width of each column, or 0. In a narrow terminal the least telling go first, but never the sorted one.
 */
static void lay_out(const struct view *view, const struct scene *scene, int room, int widths[FIGURES])
{
    static const enum figure expendable[] = {FIGURE_RATE,   FIGURE_P95,    FIGURE_P99,
                                             FIGURE_FAILED, FIGURE_MEDIAN, FIGURE_MAX};
    const struct stats *stats = &scene->stats;
    const struct number_span *spans = ((const struct stats_state *)view->state)->spans;

    for (enum figure figure = 0; figure < FIGURES; figure++) {
        int width = room >= 100 ? 8 : MAX(6, (int)strlen(figure_names[figure]) + 1); /* with room for ▾ */

        width = MAX(width, canvas_measure(spell(view, scene, figure, spans[figure].most).text));
        width = MAX(width, canvas_measure(spell(view, scene, figure, spans[figure].least).text));
        widths[figure] = stats_knows(stats, figure) ? width + 1 : 0;
    }
    for (enum figure figure = 0; figure < FIGURES; figure++)
        room -= widths[figure];
    for (size_t i = 0; i < COUNT_OF(expendable) && room < NAME_ROOM; i++) {
        if (expendable[i] != stats_order(stats, &scene->settings)) {
            room += widths[expendable[i]];
            widths[expendable[i]] = 0;
        }
    }
}

static void draw_titles(struct pen pen, const struct scene *scene, const int widths[FIGURES])
{
    enum figure order = stats_order(&scene->stats, &scene->settings);

    pen.x++;
    for (enum figure figure = 0; figure < FIGURES; figure++) {
        if (!widths[figure])
            continue;

        int start = pen.x;

        pen.x += figure > 0 && figure - 1 == order && widths[order];
        pen_right(&pen, figure == order ? ROLE_HEADING : ROLE_DIM, stats_title(figure),
                  start + widths[figure] - pen.x);
        if (figure == order)
            pen_text(&(struct pen){pen.canvas, pen.x, pen.y, pen.end, 0}, ROLE_HEADING, "▾");
    }
    pen.x += 2;
    pen_clipped(&pen, ROLE_DIM, *scene->stats.by ? scene->stats.by : view_subject(scene));
}

static enum role role_of(const struct scene *scene, const struct stats_group *group, size_t part,
                         enum figure figure)
{
    if (part == LINE_RATIO) {
        long double ratio = stats_ratio(&scene->stats, group, figure);

        return ratio >= NOTABLE_RATIO ? ROLE_UP : ratio <= 1 / NOTABLE_RATIO ? ROLE_DOWN : ROLE_DIM;
    }
    if (!(stats_figure(&scene->stats, group, (enum side)part, figure) > 0))
        return ROLE_DIM;
    return figure == FIGURE_FAILED ? ROLE_WARM : ROLE_TEXT;
}

static void draw_line(struct view *view, struct scene *scene, size_t line, const int widths[FIGURES])
{
    const struct stats_group *group = group_at(view, scene, line);
    struct pen pen = list_pen(&view->list, line);
    size_t part = line % lines_each(scene);
    bool selected = line == view->list.cursor;

    if (!group) {
        view_draw_more(&pen, scene, scene->stats.groups.count - line / lines_each(scene), "",
                       line == view->list.cursor);
        return;
    }
    for (enum figure figure = 0; figure < FIGURES; figure++)
        if (widths[figure])
            pen_right(&pen, role_of(scene, group, part, figure),
                      (part == LINE_RATIO
                           ? stats_spell_ratio(stats_ratio(&scene->stats, group, figure))
                           : spell(view, scene, figure,
                                   (double)stats_figure(&scene->stats, group, (enum side)part, figure)))
                          .text,
                      widths[figure]);
    pen_text(&pen, ROLE_TEXT, "  ");
    pen.skip = view->list.shift;

    const char *name = stats_name(&scene->stats, group);

    if (part != SIDE_NEW) {
        pen_text(&pen, selected ? label_role(scene, "", true) : ROLE_DIM,
                 part == SIDE_BASE ? "├ base" : "└ new/base");
    } else if (group->node != NONE) {
        label_draw(&pen, scene, name, selected);
    } else {
        char *fitted = scene->full_names ? xstrdup(name) : label_fit_path(name, pen_room(&pen));

        pen_clipped(&pen, group->label || selected ? label_role(scene, name, selected) : ROLE_DIM, fitted);
        free(fitted);
    }
}

static void draw_stats(struct view *view, struct scene *scene, struct area area)
{
    const char *caveat = stats_caveat(&scene->stats);
    int widths[FIGURES];

    if (caveat) {
        struct pen pen = area_pen(area_take_bottom(&area, area.height > 6), 0);

        pen_format(&pen, ROLE_WARM, " %s", caveat);
    }
    lay_out(view, scene, area.width - 3, widths);
    draw_titles(area_pen(area_take_top(&area, area.height > 1), 0), scene, widths);
    for (size_t end = list_layout(&view->list, area), line = view->list.top; line < end; line++)
        draw_line(view, scene, line, widths);
}

static void replace(char **text, char *with)
{
    free(*text);
    *text = with;
}

static char *term_of(const struct stats *stats, const struct stats_group *group)
{
    const struct profile *profile = stats->result->profile;
    const struct label *any = stats->groups.items[0].label;

    if (group->label)
        return tags_term_for_label(profile, group->label);
    return any ? tags_term_for_any(profile, any->key, any->text == NONE) : NULL;
}

static void select_stats(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    struct stats_state *state = view->state;
    const struct stats *stats = &scene->stats;
    const struct stats_group *group = group_at(view, scene, view->list.cursor);

    if (!group)
        return;

    const struct event_run *run = &group->sides[view->list.cursor % lines_each(scene) == SIDE_BASE];
    uint32_t node = group->node == NONE ? NONE : scene_find_node(scene, stats_name(stats, group), "");

    replace(&state->selected, xstrdup(stats_name(stats, group)));
    replace(&state->term, term_of(stats, group));
    if (node != NONE) {
        view_select_node(scene, node, selection);
    } else if (group->node != NONE) { /* its events took no time */
        selection->label = stats_name(stats, group);
        selection->function = result_function(stats->result, group->node);
    }
    selection->tag = state->term;
    selection->tag_is_absent = !group->label;
    selection->value = state->selected;
    if (run->failed)
        snprintf(selection->detail, sizeof selection->detail, "%zu of %zu failed", (size_t)run->failed,
                 run->count);
}

static bool act_stats(struct view *view, struct scene *scene, enum action action)
{
    const struct stats_group *group = group_at(view, scene, view->list.cursor);

    if (action == ACTION_GRANULARITY) {
        view_next_label(scene);
    } else if (action == ACTION_MEANWHILE && group && group->sides[SIDE_NEW].count) {
        struct timed_event slowest = stats_event(&scene->stats, &group->sides[SIDE_NEW], 0);

        view_show_meanwhile(scene, &slowest);
        return true;
    } else if (action == ACTION_ENTER && group) {
        bool of_base = view->list.cursor % lines_each(scene) == SIDE_BASE || !group->sides[SIDE_NEW].count;

        scene->passing.events_of = pool_keep(&scene->session->pool, stats_name(&scene->stats, group));
        scene->passing.events_side = of_base ? SIDE_BASE : SIDE_NEW;
        scene->wanted_view = VIEW_EVENTS;
    } else if (action == ACTION_ENTER) {
        show_groups(view, scene, 0, view->list.cursor);
    }
    return action == ACTION_GRANULARITY || action == ACTION_ENTER;
}

static void next_figure(struct scene *scene)
{
    enum figure figure = stats_order(&scene->stats, &scene->settings);

    do
        figure = (figure + 1) % FIGURES;
    while (!stats_knows(&scene->stats, figure));
    scene->wanted_command = xformat("stats_sort=%s", figure_names[figure]);
}

static const char *stats_text(const struct view *view, const struct scene *scene, size_t line)
{
    const struct stats_group *group = group_at(view, scene, line);

    return group && line % lines_each(scene) == SIDE_NEW ? stats_name(&scene->stats, group) : NULL;
}

static void clear_stats(struct view *view)
{
    struct stats_state *state = view->state;

    free(state->selected);
    free(state->term);
}

const struct view_ops stats_view = {
    .name = "Stats",
    .hints = "Enter:slowest,a:by label,s:sort,f:focus,i:ignore,t:type,M:meanwhile,/:search,u:undo,m:mine",
    .state_size = sizeof(struct stats_state),
    .needs_events = true,
    .banner = BANNER_SIDES,
    .bind = bind_stats,
    .draw = draw_stats,
    .act = act_stats,
    .select = select_stats,
    .row_text = stats_text,
    .next_sort = next_figure,
    .clear = clear_stats,
};
