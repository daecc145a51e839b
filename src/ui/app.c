#include "ui/app.h"

#include "command/line.h"
#include "profile/goroutines.h"
#include "profile/series.h"
#include "query/subject.h"
#include "ui/bookmarks.h"
#include "ui/terminal/editor.h"
#include "ui/terminal/user_files.h"

/* Log keeps this many samples of `traces`. */
#define LOG_ROW_LIMIT 500

/* A series opens on Timeline from so many on. Fewer files are more often runs of one job. */
#define FEWEST_SNAPSHOTS 3
#define FEWEST_FILES 8

#define BLANK_VIEW(its_id, its_ops) {.id = (its_id), .ops = &(its_ops)},

static bool applies(const struct app *app, const struct view_ops *ops)
{
    const struct session *session = app->scene.session;

    if (ops->needs_events && !profile_has_events(session->profile))
        return false;
    if (ops->needs_dump && !profile_has_goroutine_ids(session->profile))
        return false;
    if (ops->needs_time && !scene_has_time(session))
        return false;
    if (ops->needs_inputs && watch_has_series(session))
        return false;
    if (ops->needs_inputs && (session->profile->inputs.count < 2 || session->settings.query.split ||
                              profile_count_inputs(session->profile, SIDE_BASE)))
        return false;
    return ops->sides == SIDES_ANY ||
           (ops->sides == SIDES_TWO) == result_has_base(session->profile, &session->settings.query);
}

struct view *app_view(struct app *app, enum view_id id)
{
    struct view *view = &app->views[id - 1];

    return applies(app, view->ops) ? view : app->tabs.items[0].view;
}

static void list_tabs(struct app *app)
{
    const struct session *session = app->scene.session;
    /* A comparison fills the bar, and a series has Timeline, so Inputs is then left to its key. */
    bool hides_inputs = result_has_base(session->profile, &session->settings.query) ||
                        series_judge(session->profile, NULL) == INPUTS_SERIES;

    app->tabs.count = 0;
    for (size_t i = 0; i < COUNT_OF(app->views); i++)
        if (!app->views[i].ops->under_tab && !(hides_inputs && app->views[i].ops->needs_inputs) &&
            applies(app, app->views[i].ops))
            array_push(&app->tabs, (struct tab){.view = &app->views[i]});
    for (size_t i = 0; i < app->tabs.count; i++) {
        struct tab *tab = &app->tabs.items[i];

        tab->key = (char)(i < 9 && tab->view->id != VIEW_FINDINGS ? '1' + (int)i : tab->view->ops->key);
    }
}

struct view_selection app_selection(const struct app *app)
{
    struct view_selection selection = {.node = NONE};

    if (app->current->bound && app->current->ops->select)
        app->current->ops->select(app->current, &app->scene, &selection);
    return selection;
}

static void take_selection(struct app *app, bool chosen)
{
    struct view_selection selection = app_selection(app);

    if (!selection.label)
        return;
    scene_select(&app->scene, selection.label, selection.function ? selection.function : "");
    app->scene.selection_is_chosen |= chosen;
}

/* Only a banner that tells the outcome needs the causes. */
static bool prepare_banner(struct app *app, struct error *err)
{
    return !scene_compares(&app->scene) || app->current->ops->banner == BANNER_SIDES ||
           scene_need_causes(&app->scene, err);
}

static bool refresh(struct app *app, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(app->views); i++)
        app->views[i].bound = false;
    return scene_refresh(&app->scene, err);
}

/* Takes back what a look at one of them, or at something else, has set. A failure shows when the view binds.
 */
static void return_to_findings(struct app *app)
{
    struct scene *scene = &app->scene;
    struct error ignored;

    if (!scene->passing.is_for_findings)
        scene->passing = (struct passing){0};
    found_return(&scene->found, scene->session, &ignored);
    refresh(app, &ignored);
    list_tabs(app);
}

void app_open(struct app *app, struct view *view)
{
    struct scene *scene = &app->scene;
    struct error err;

    if (view->ops->is_text)
        bookmarks_note(app);
    if (view->id == VIEW_FINDINGS && app->current != view)
        return_to_findings(app);
    app->current = view = app_view(app, view->id);
    view->bound = (view->ops->is_text || scene->result || scene_refresh(scene, &err)) &&
                  (prepare_banner(app, &err) || view->ops->is_text) && view->ops->bind(view, scene, &err);
    if (!view->bound)
        scene_say(scene, ROLE_ERROR, "%s", err.message);
    /* A chosen function that this view lacks stays selected for the next one. */
    if (!scene->selection_is_chosen)
        take_selection(app, false);
    scene->selection_is_fresh = false;
}

void app_go_back(struct app *app)
{
    if (!app->visits.count)
        return;

    struct visit visit = app->visits.items[--app->visits.count];

    scene_select(&app->scene, visit.label, visit.function);
    app->scene.selection_is_fresh = visit.view == app->current;
    app_open(app, visit.view);
    free(visit.label);
    free(visit.function);
}

void app_settle(struct app *app, bool chosen)
{
    struct scene *scene = &app->scene;
    struct view *wanted = scene->wanted_view ? app_view(app, scene->wanted_view) : NULL;
    char *command = scene->wanted_command;

    scene->wanted_view = VIEW_NONE;
    scene->wanted_command = NULL;
    if (wanted) {
        /* In Calls, Backspace returns to the function in the middle, not to the row that was entered. */
        if (wanted != app->current)
            take_selection(app, true);
        array_push(&app->visits, (struct visit){app->current, xstrdup(scene->selected_label),
                                                xstrdup(scene->selected_function)});
    }
    if (chosen || wanted)
        take_selection(app, true);
    if (wanted) {
        scene->selection_is_fresh = true;
        app_open(app, wanted);
    }
    if (command) {
        editor_remember(command);
        app_run(app, command);
    }
    free(command);
}

void app_set_focus(struct app *app, enum focus focus)
{
    app->focus = focus;
    app->scene.view_has_focus = focus != FOCUS_PROMPT;
}

static void show_note(void *context, const char *text)
{
    scene_say(context, ROLE_WARM, "%s", text);
    scene_log(context, ROLE_WARM, text);
}

static FILE *capture(char **text, size_t *size)
{
    FILE *out = open_memstream(text, size);

    if (!out)
        memory_exhausted();
    return out;
}

/* After peek or list: the exact name opens first, else the heaviest match. */
static void select_matches(struct scene *scene, const char *argument)
{
    struct error ignored;

    scene->match = 0;
    string_list_free(&scene->matches);
    if (scene->result && subject_rank(scene->result, argument, &scene->matches, &ignored) &&
        scene->matches.count) {
        scene_select(scene, scene->matches.items[0], scene->matches.items[0]);
        scene->selection_is_chosen = scene->selection_is_fresh = true;
    }
}

static struct view *view_after(struct app *app, const struct request *request, bool printed)
{
    const struct command *command = request->command;

    if (command && command->view && !*request->settings.output)
        return app_view(app, command->view);
    if (printed)
        return app_view(app, VIEW_LOG);
    if (!applies(app, app->current->ops) && app->visits.count &&
        array_last(&app->visits).view->id == VIEW_INPUTS) {
        struct visit visit = app->visits.items[--app->visits.count];

        free(visit.label);
        free(visit.function);
        return visit.view; /* the comparison that began there is over */
    }
    return app->current->id == VIEW_HELP ? app->behind_help : app->current;
}

bool app_poll_watch(struct app *app)
{
    struct session *session = app->scene.session;
    bool ends = !session_is_watching(session) && session->watch.captures;
    struct error err;

    if (ends)
        watch_stop(&session->watch);
    if (!ends && !(session_is_watching(session) && watch_poll(session)))
        return false;
    refresh(app, &err);
    list_tabs(app);
    if (app->current->ops->is_text) { /* it does not depend on the profile, and must keep its place */
        prepare_banner(app, &err);
        app->current->bound = true;
    } else {
        app_open(app, app->current);
    }
    return true;
}

static bool catch_up_course(struct app *app)
{
    struct scene *scene = &app->scene;
    struct course *course = &scene->course;
    struct error err;

    if (!scene->has_time || course->has_failed)
        return false;
    if (!course->timeline.result)
        return scene_need_course(scene, &err) || course->has_failed;
    array_each (burst, &course->bursts)
        if (!burst->cause && app->current->id == VIEW_TIMELINE)
            return burst_find_cause(burst, &course->timeline, &scene->session->progress, &err);
    return false;
}

bool app_catch_up(struct app *app)
{
    struct found *found = &app->scene.found;
    struct error err;

    if (app->picking)
        return false;
    return catch_up_course(app) ||
           (app->scene.result && !found->is_current && !found->has_failed &&
            app->current->id != VIEW_FINDINGS && /* which gathers them itself, and points into them */
            (found_need(found, app->scene.session, &err) || found->has_failed));
}

bool app_run(struct app *app, const char *line)
{
    struct scene *scene = &app->scene;
    char *harmless = fetch_redact(line), *echo = xformat(PROMPT "%s", harmless), *text = NULL;
    size_t size = 0;
    struct console console = {capture(&text, &size), show_note,         scene,
                              LOG_ROW_LIMIT,         .has_views = true, .shown = &scene->settings,
                              .here = &app->here};
    struct settings before = scene->session->settings;
    struct request request;
    struct error err;
    size_t offer_count = scene->session->offer_count;

    bookmarks_note(app);
    scene->log_mark = scene->log.count;
    scene_log(scene, ROLE_HEADING, *line ? echo : "");
    free(echo);
    free(harmless);

    bool ok = line_run(scene->session, line, &console, &request, &err);

    fclose(console.out);
    scene_log(scene, ROLE_TEXT, text);
    free(text);
    if (ok) {
        scene_follow(scene, &request, &before);
        ok = refresh(app, &err);
        if (request.command && request.command->view)
            string_list_free(&scene->matches);
        if (request.command && request.command->arguments == ARGS_FUNCTION)
            select_matches(scene, request.argument);
        list_tabs(app);
    }
    scene->found.is_leaving = false;
    if (ok || !app->current->bound)
        app_open(app, ok ? view_after(app, &request, size > 0) : app->current);
    app->picking = scene->session->offer_count != offer_count;
    app->picker = (struct picker){
        .list = {.count = scene->session->choices.count, .cursor = scene->session->picked, .recenter = true}};
    if (!ok && !app->picking) {
        scene_say(scene, ROLE_ERROR, "%s", err.message);
        scene_log(scene, ROLE_ERROR, err.message);
    }
    return ok;
}

static void log_opening(struct scene *scene)
{
    char *text = NULL;
    size_t size;
    FILE *out = capture(&text, &size);
    struct error ignored; /* opening the first view meets the same error */

    command_print_header(scene->session, out, &ignored);
    fclose(out);
    scene_log(scene, ROLE_TEXT, text);
    free(text);
    command_tell_copies(scene->session, &(struct console){.note = show_note, .context = scene});
    array_each (warning, &scene->session->notes)
        show_note(scene, *warning);
}

/* The config gives defaults, so an option that a flag has set keeps the flag's value. */
static void run_config(struct app *app)
{
    struct session *session = app->scene.session;
    struct settings flagged = session->settings;
    char *path;
    struct error err;
    string_list lines = user_read_config(&path, &err), warnings = {0};

    if (*err.message)
        array_push(&warnings, xstrdup(err.message));
    for (size_t i = 0; i < lines.count; i++)
        if (*lines.items[i] && *lines.items[i] != '#' && !app_run(app, lines.items[i]))
            array_push(&warnings, xformat("config line %zu: %s (%s)", i + 1, app->scene.message, path));
    if (lines.count) {
        session_start_from(session, &flagged);
        session->finished = false;
        app_run(app, "");
    }
    array_each (warning, &warnings)
        show_note(&app->scene, *warning);
    string_list_free(&warnings);
    string_list_free(&lines);
    free(path);
}

static enum view_id opening_view(const struct session *session)
{
    const struct profile *profile = session->profile;
    const struct query *query = &session->settings.query;
    bool is_one = !result_has_base(profile, query) && !*query->input;
    enum arrangement arrangement = is_one ? series_judge(profile, NULL) : INPUTS_SINGLE;

    if (session_is_watching(session))
        return result_has_base(profile, query) ? VIEW_COMPARE : VIEW_TIMELINE;
    if (arrangement == INPUTS_REPLICAS)
        return VIEW_INPUTS;
    if (arrangement == INPUTS_SERIES && !profile_has_events(profile) &&
        profile->inputs.count >= (session_shows_last(session, query) ? FEWEST_SNAPSHOTS : FEWEST_FILES))
        return VIEW_TIMELINE;
    return profile_counts_goroutines(profile) ? VIEW_STACKS : VIEW_STATS;
}

void app_init(struct app *app, struct session *session, struct host host)
{
    *app = (struct app){.host = host, .views = {EACH_VIEW(BLANK_VIEW)}, .side_pane = true};
    for (size_t i = 0; i < COUNT_OF(app->views); i++)
        app->views[i].state = xcalloc(1, app->views[i].ops->state_size);
    scene_init(&app->scene, session);
    editor_open_fed();
    log_opening(&app->scene);
    list_tabs(app);
    app_open(app, app_view(app, opening_view(session)));
    run_config(app);
    bookmarks_open(app, &session->opening);
}

void app_free(struct app *app)
{
    for (size_t i = 0; i < COUNT_OF(app->views); i++) {
        if (app->views[i].ops->clear)
            app->views[i].ops->clear(&app->views[i]);
        free(app->views[i].state);
    }
    array_each (visit, &app->visits) {
        free(visit->label);
        free(visit->function);
    }
    array_free(&app->visits);
    free(app->search_origin.label);
    free(app->search_origin.function);
    bookmark_free(&app->here);
    array_free(&app->tabs);
    string_list_free(&app->completion.candidates);
    scene_free(&app->scene);
    editor_close();
}
