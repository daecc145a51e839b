/* Draws the frame around a view: tabs above; status, prompt and hints below. */
#include "ui/app.h"
#include "ui/picker.h"
#include "ui/side_pane.h"
#include "ui/terminal/editor.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/compare_banner.h"
#include "ui/widgets/label.h"
#include "ui/widgets/strip.h"
#include "ui/widgets/watch_state.h"

#define MAX_CANDIDATE_ROWS 8
/* From Top to Log. */
#define LASTING_TABS 8

static bool is_lit(const struct app *app, const struct tab *tab)
{
    return tab->view == app->current || tab->view->id == app->current->ops->under_tab;
}

/* Those that come and go need their names more than the last few of those that are always there. */
static size_t first_unnamed(const struct app *app, int needed, int room)
{
    size_t first = LASTING_TABS;

    while (needed >= room && first > LASTING_TABS / 2) {
        const struct tab *tab = &app->tabs.items[--first];

        needed -= is_lit(app, tab) ? 0 : 1 + (int)strlen(tab->view->ops->name);
    }
    return needed < room ? first : 0;
}

static void draw_tabs(struct app *app, struct pen pen)
{
    int needed = 0;

    array_each (tab, &app->tabs)
        needed += 3 + (int)strlen(tab->view->ops->name);

    bool roomy = needed + (int)app->tabs.count <= pen_room(&pen);
    size_t unnamed = first_unnamed(app, needed, pen_room(&pen));

    for (size_t i = 0; i < app->tabs.count; i++) {
        struct tab *tab = &app->tabs.items[i];
        const char *name = tab->view->ops->name;
        char key = tab->key;

        tab->x = pen.x;
        if (is_lit(app, tab)) {
            pen_format(&pen, ROLE_HEADING, "[%c %s]", key, name);
        } else if (unnamed && (i < unnamed || i >= LASTING_TABS)) {
            pen_format(&pen, ROLE_DIM, " %c ", key);
            pen_format(&pen, ROLE_TEXT, roomy ? "%s " : "%s", name);
        } else {
            pen_format(&pen, ROLE_DIM, !unnamed && pen.end > 40 ? " %c " : " %c", key);
        }
        tab->end = pen.x;
        tab->y = pen.y;
    }
}

static void draw_selection(struct pen *pen, const struct view_selection *selection)
{
    bool has_place = selection->file && *selection->file && !strstr(selection->label, selection->file);
    char *place =
        xformat(selection->line > 0 ? "%s:%d" : "%s", has_place ? selection->file : "", selection->line);
    const char *extra = *selection->detail ? selection->detail : has_place ? place : "";
    int room = *selection->detail && !selection->detail_is_path
                   ? MAX(pen_room(pen) - canvas_measure(extra) - 3, pen_room(pen) / 3)
                   : pen_room(pen);
    char *name = !*selection->label && selection->value ? label_fit_path(selection->value, room)
                                                        : label_fit(selection->label, room);

    pen_text(pen, ROLE_TEXT, name);
    if (*extra && pen_room(pen) > 12) {
        char *fitted = extra == place || selection->detail_is_path ? label_fit_path(extra, pen_room(pen) - 3)
                                                                   : xstrdup(extra);

        pen_text(pen, ROLE_TEXT, *name ? " · " : "");
        pen_clipped(pen, ROLE_TEXT, fitted);
        free(fitted);
    }
    free(name);
    free(place);
}

/* It changes with every move of the cursor, so it has no colours to send. */
static void draw_status(const struct app *app, struct pen pen)
{
    const struct list *list = &app->current->list;
    struct view_selection selection = app_selection(app);
    char position[48];

    pen_text(&pen, ROLE_TEXT, " ");
    if (app->scene.message) {
        pen_clipped(&pen, app->scene.message_role, app->scene.message);
        return;
    }
    snprintf(position, sizeof position, " %zu/%zu ", list->cursor + 1, list->count);
    if (app->current->bound && list->count)
        pen_trailer(&pen, ROLE_TEXT, position);
    selection.label = selection.label ? selection.label : "";
    if (app->scene.result && scene_heaviest_node(&app->scene) != NONE)
        draw_selection(&pen, &selection);
}

static void draw_search_result(struct pen *pen, struct app *app)
{
    struct scene *scene = &app->scene;
    struct view_search *search = &scene->search;
    struct view_selection selection = app_selection(app);
    bool among_labels = !selection.label && (selection.tag || selection.value);
    char text[200];

    if (!search->nodes || app->current->ops->is_text || among_labels) /* what follows counts functions */
        return;

    snprintf(text, sizeof text, " %zu match%s: %s ", search->node_count, search->node_count == 1 ? "" : "es",
             columns_summary(scene, (struct amount){.value = search_value(search, scene->result)}).text);
    pen_trailer(pen, ROLE_ACCENT, text);
}

static void draw_prompt(struct app *app, struct pen pen)
{
    bool searching = app->focus == FOCUS_SEARCH || (app->focus == FOCUS_VIEW && app->scene.search.text.count);
    bool typing = app->focus != FOCUS_VIEW;
    const char *text = searching ? text_of(&app->scene.search.text) : editor_text();
    char *before = xstrndup(text, searching ? strlen(text) : editor_cursor());

    app->prompt_row = pen.y;
    if (searching)
        draw_search_result(&pen, app);
    pen_format(&pen, typing ? ROLE_HEADING : ROLE_DIM, " %s", searching ? "/" : editor_prompt());

    const char *visible = canvas_tail(before, pen_room(&pen) - 1);

    if (typing && pen_room(&pen)) {
        pen.canvas->cursor_x = MIN(pen.x + canvas_measure(visible), pen.end - 1);
        pen.canvas->cursor_y = pen.y;
    }
    pen_text(&pen, typing ? ROLE_TEXT : ROLE_DIM, text + (visible - before));
    free(before);
}

/* Draws as many whole hints as leave `reserved` columns free. */
static void draw_hint_list(struct pen *pen, const char *hints, int reserved)
{
    string_list items = text_split(hints, ",");

    array_each (item, &items) {
        char *colon = strchr(*item + 1, ':');

        if (!colon || canvas_measure(*item) + 2 + reserved > pen_room(pen))
            continue;
        pen_format(pen, ROLE_ACCENT, " %.*s", (int)(colon - *item), *item);
        pen_format(pen, ROLE_DIM, " %s ", colon + 1);
    }
    string_list_free(&items);
}

static void draw_hints(const struct app *app, struct pen pen)
{
    static const char always[] = "::prompt,?:help,q:quit";
    char hints[128];

    if (app->focus == FOCUS_SEARCH) {
        draw_hint_list(&pen, "Enter:keep,↑↓:other matches,Esc:cancel", 0);
    } else if (app->focus == FOCUS_PROMPT && (*editor_text() || editor_is_busy())) {
        draw_hint_list(&pen, "Enter:run,Tab:complete,↑:history,Esc:browse,Ctrl-C:clear", 0);
    } else if (app->focus == FOCUS_PROMPT) {
        snprintf(hints, sizeof hints, "Enter:%s,Tab:complete,↑:history,↓:browse,0-%zu:views,/:search",
                 app->current->id == VIEW_FINDINGS ? "show it" : "run", MIN(app->tabs.count - 1, 9));
        draw_hint_list(&pen, hints, (int)strlen(" ? help "));
        draw_hint_list(&pen, "?:help", 0);
    } else if (app->current->id == VIEW_HELP) {
        draw_hint_list(&pen, app->current->ops->hints, 0);
    } else {
        draw_hint_list(&pen, app->current->ops->hints, (int)sizeof always + 3);
        draw_hint_list(&pen, always, 0);
    }
}

static void draw_candidates(const struct app *app, struct area *area)
{
    const string_list *all = &app->completion.candidates;
    int width = 1;

    array_each (candidate, all)
        width = MAX(width, MIN(canvas_measure(*candidate) + 2, MAX(area->width / 2, 40)));

    size_t across = (size_t)MAX((area->width - 1) / width, 1);
    struct area box =
        area_take_bottom(area, (int)MIN((all->count + across - 1) / across, MAX_CANDIDATE_ROWS) + 1);
    struct pen rule = area_pen(area_take_top(&box, 1), 0);
    size_t page = across * (size_t)MAX(box.height, 1),
           first = app->candidate ? (app->candidate - 1) / page * page : 0;

    pen_format(&rule, ROLE_DIM, "─ %zu completions; Tab goes through them ", all->count);
    pen_repeat(&rule, ROLE_DIM, "─", pen_room(&rule));
    for (size_t i = first; i < MIN(all->count, first + page); i++) {
        struct pen pen = area_pen(box, (int)((i - first) / across));
        char *text = label_fit(all->items[i], width - 2);

        pen.x += 1 + (int)((i - first) % across) * width;
        pen_text(&pen, i + 1 == app->candidate ? ROLE_SELECTED : ROLE_TEXT, text);
        free(text);
    }
}

static void draw_body(struct app *app, struct area area)
{
    struct view *view = app->current;
    char *reason = view->ops->is_text ? NULL : banner_explain_empty(&app->scene);

    view->list.area = (struct area){0};
    if (reason || !view->bound) {
        view_draw_notice(area, reason ? reason : "Press this view's number to try again.");
    } else {
        if (view->ops->has_side_pane && app->side_pane && area.width >= SIDE_PANE_FROM_COLUMNS) {
            struct view_selection selection = app_selection(app);

            /* Or every key would start the work again. */
            app->side_pane =
                side_pane_draw(&app->scene, &selection, area_take_right(&area, area.width * 3 / 8));
        }
        view->ops->draw(view, &app->scene, area);
    }
    free(reason);
}

void app_draw(struct app *app, struct canvas *canvas)
{
    struct area area = canvas_area(canvas);
    const char *message = app->scene.message;
    int rows = area.height;

    if (app->picking) {
        picker_draw(&app->picker, &app->scene.session->choices, NULL, area);
        return;
    }
    /* On a small screen the view keeps its rows longest. */
    label_begin_screen(&app->scene);
    if (scene_compares(&app->scene))
        compare_banner_draw(&area, &app->scene, app->current->ops->banner);
    else
        banner_draw_profile(area_pen(area_take_top(&area, rows >= 9), 0), &app->scene);
    if (app->scene.session->watch.captures)
        watch_draw_state(area_pen(area_take_top(&area, rows >= 8), 0), &app->scene);
    draw_tabs(app, area_pen(area_take_top(&area, rows >= 7), 0));
    if (banner_has_filters(&app->scene))
        banner_draw_filters(area_pen(area_take_top(&area, rows >= 8), 0), &app->scene);
    if (app->scene.has_time && rows >= 14 && app->current->id != VIEW_HELP &&
        (app->current->id != VIEW_TIMELINE || *app->scene.settings.query.time)) {
        struct view_selection selection = app_selection(app);

        strip_draw(area_pen(area_take_top(&area, 1), 0), &app->scene, selection.label, selection.function);
    }
    draw_hints(app, area_pen(area_take_bottom(&area, rows >= 10), 0));
    draw_prompt(app, area_pen(area_take_bottom(&area, rows >= 3 || app->focus != FOCUS_VIEW), 0));

    struct area status = {0};

    if (message && rows >= 12 && canvas_measure(message) >= area.width) {
        struct area lines =
            area_take_bottom(&area, area_paragraph((struct area){.width = area.width - 1, .height = 5}, 0,
                                                   ROLE_TEXT, message));

        area_paragraph(area_take_right(&lines, lines.width - 1), 0, app->scene.message_role, message);
    } else {
        status = area_take_bottom(&area, rows >= 5);
    }
    if (app->completion.candidates.count)
        draw_candidates(app, &area);
    draw_body(app, area);
    if (status.height) /* last, since a tree fits itself to the screen as it is drawn */
        draw_status(app, area_pen(status, 0));
}
