#include "ui/actions.h"

#include "command/handover/handover.h"
#include "query/subject.h"
#include "symbol/source.h"
#include "ui/bookmarks.h"

static void want(struct scene *scene, const char *option, const char *sign, const char *value)
{
    scene->wanted_command = xformat("%s%s%s", option, sign, value);
}

static void filter_on_selection(struct app *app, enum action action)
{
    struct scene *scene = &app->scene;
    struct view_selection selection = app_selection(app);
    bool keeps = action == ACTION_FOCUS;
    char *pattern = selection.node != NONE ? subject_of_node(scene->result, selection.node)
                    : selection.function   ? subject_of_function(selection.function)
                                           : NULL;

    if (selection.tag && (keeps || action == ACTION_IGNORE))
        want(scene, keeps != selection.tag_is_absent ? "tagfocus" : "tagignore", "+=", selection.tag);
    else if (!pattern)
        scene_say(scene, ROLE_WARM, "Select something that has a name first");
    else if (action == ACTION_ROOT)
        want(scene, "show_from", "=", pattern);
    else
        want(scene, keeps ? "focus" : action == ACTION_IGNORE ? "ignore" : "hide", "+=", pattern);
    free(pattern);
}

static void cycle(struct scene *scene, const char *name)
{
    const struct option *option = option_find(name);
    char *value = option_get(option, &scene->settings);
    const char *next = text_equal(value, "true") ? "false" : "true";

    for (const char *const *choice = option->choices; choice && *choice; choice++)
        if (text_equal(*choice, value))
            next = choice[1] ? choice[1] : option->choices[0];
    /* Without durations there is no such scale, and the key must not get stuck before it. */
    if (text_equal(next, "second") && !scene->session->profile->inputs.items[0].duration_nanos)
        next = "share";
    want(scene, name, "=", next);
    free(value);
}

static void next_sort(struct app *app)
{
    struct scene *scene = &app->scene;
    struct view *view = app->current;

    if (view->bound && view->ops->next_sort)
        view->ops->next_sort(scene);
    else
        cycle(scene, scene_compares(scene) ? "order" : "sort");
}

/* With nothing else to compare with, a time is compared with the rest. Two files are each other's base. */
static void ask_why(struct scene *scene)
{
    const struct profile *profile = scene->session->profile;
    const struct query *query = &scene->settings.query;
    bool of_time =
        scene->has_time && !result_has_base(profile, query) && (*query->time || profile->inputs.count != 2);

    scene->wanted_command = xstrdup(of_time ? "burst" : "why");
}

static void next_granularity(struct scene *scene)
{
    int now = scene->settings.query.granularity;

    want(scene, "granularity", "=",
         now == BY_FUNCTIONS ? "lines"
         : now == BY_LINES   ? "files"
         : now == BY_FILES   ? "packages"
                             : "functions");
}

static void next_sample_type(struct scene *scene)
{
    const struct profile *profile = scene->session->profile;
    uint32_t next =
        (profile_find_type(profile, scene->settings.query.sample_index) + 1) % (uint32_t)profile->types.count;
    const char *name = profile_type_name(profile, next);
    bool typable = *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz_-")] &&
                   profile_find_type(profile, name) == next;

    if (profile->types.count == 1)
        scene_say(scene, ROLE_WARM, "This profile has only one sample type");
    else
        scene->wanted_command = typable ? xformat("sample_index=%s", name) : xformat("sample_index=%u", next);
}

static void edit_selection(struct app *app)
{
    struct view_selection selection = app_selection(app);
    const char *editor = getenv("EDITOR");
    string_list words = text_split(editor && editor[strspn(editor, " ")] ? editor : "vi", " ");
    struct source_file file = {0};
    struct error err;
    bool ok = (selection.file && *selection.file) || error_set(&err, "the selection has no source file");

    ok = ok && source_open(&file, selection.file, scene_source_path(&app->scene, SIDE_NEW), &err);
    if (ok && app->host.run) {
        /* The path is from the profile: it goes in as one argument, and cannot pass for a flag. */
        array_push(&words, xformat("+%d", MAX(selection.line, 1)));
        array_push(&words, xformat("%s%s", *file.path == '/' ? "" : "./", file.path));
        array_push(&words, NULL);
        ok = app->host.run(words.items, &err);
    }
    if (!ok)
        scene_say(&app->scene, ROLE_ERROR, "%s", err.message);
    source_close(&file);
    string_list_free(&words);
}

static void copy_selection(struct app *app)
{
    struct view_selection selection = app_selection(app);
    char *name = text_escaped(selection.label   ? selection.label
                              : selection.value ? selection.value
                              : selection.tag   ? selection.tag
                                                : "");

    if (*name && app->host.copy)
        app->host.copy(name);
    scene_say(&app->scene, ROLE_ACCENT, *name ? "Sent to the clipboard: %s" : "Nothing is selected%s", name);
    free(name);
}

static void copy_ticket(struct app *app)
{
    struct scene *scene = &app->scene;
    struct error err;
    char *text = NULL;

    bookmarks_note(app);
    if (!handover_write_ticket(scene->session, &scene->settings, &app->here, "", &text, &err)) {
        scene_say(scene, ROLE_ERROR, "%s", err.message);
        return;
    }
    if (app->host.copy)
        app->host.copy(text);
    scene_say(scene, ROLE_ACCENT, "Sent a report to the clipboard; \"report >bug.md\" writes it to a file");
    free(text);
}

static void step_through_matches(struct app *app, bool forward)
{
    struct scene *scene = &app->scene;
    size_t count = scene->matches.count;

    if (count < 2) {
        scene_say(scene, ROLE_WARM, "[ and ] go through the functions when peek or list matched several");
        return;
    }
    scene->match = (scene->match + (forward ? 1 : count - 1)) % count;
    scene_select(scene, scene->matches.items[scene->match], scene->matches.items[scene->match]);
    scene->selection_is_fresh = true;
    app_open(app, app->current);
}

bool actions_find(struct app *app, int step)
{
    struct view *view = app->current;
    struct scene *scene = &app->scene;

    if (!scene->search.text.count || !view->bound)
        return false;

    bool found = view->ops->find ? view->ops->find(view, scene, step) : view_find_row(view, scene, step);

    if (!found && view->ops->shows_one_function && scene->search.node_count) {
        uint32_t node = search_heaviest(&scene->search, scene->result);

        scene_select(scene, result_label(scene->result, node), result_function(scene->result, node));
        scene->selection_is_chosen = scene->selection_is_fresh = found = true;
        app_open(app, view);
    }
    if (!found && step)
        scene_say(scene, ROLE_WARM, "Nothing in this view matches '%s'", text_of(&scene->search.text));
    app_settle(app, found);
    return found;
}

static void start_search(struct app *app, bool typing)
{
    app->scene.search.text.count = 0;
    search_update(&app->scene.search, app->scene.result);
    if (typing) {
        app->focus_before_search = app->focus;
        free(app->search_origin.label);
        free(app->search_origin.function);
        app->search_origin = (struct visit){app->current, xstrdup(app->scene.selected_label),
                                            xstrdup(app->scene.selected_function)};
        app_set_focus(app, FOCUS_SEARCH);
    }
}

static void toggle_help(struct app *app)
{
    if (app->current->id == VIEW_HELP) {
        app_set_focus(app, app->focus_before_help);
        app_open(app, app->behind_help);
        return;
    }
    app->behind_help = app->current;
    app->focus_before_help = app->focus;
    app_set_focus(app, FOCUS_VIEW);
    app_open(app, app_view(app, VIEW_HELP));
}

static void run_display_action(struct app *app, enum action action)
{
    struct scene *scene = &app->scene;
    bool in_help = app->current->id == VIEW_HELP;

    if (action == ACTION_HELP || (in_help && (action == ACTION_BACK || action == ACTION_CANCEL))) {
        toggle_help(app);
    } else if (action == ACTION_BACK) {
        app_go_back(app);
    } else if (action == ACTION_SEARCH || action == ACTION_CANCEL) {
        start_search(app, action == ACTION_SEARCH);
    } else if (action == ACTION_PROMPT) {
        app_set_focus(app, FOCUS_PROMPT);
    } else if (action == ACTION_FULL_NAMES) {
        scene->full_names = !scene->full_names;
        scene_say(scene, ROLE_ACCENT,
                  scene->full_names ? "Full names; ← and → scroll them" : "Names are shortened to fit");
    } else if (action == ACTION_DIFFERENTIAL && scene_compares(scene)) {
        scene->differential = !scene->differential || app->current->id != VIEW_FLAME;
        app_open(app, app_view(app, VIEW_FLAME));
    } else if (action == ACTION_INSTRUCTIONS) {
        app_settle(app, true);
        app_open(app, app_view(app, app->current->id == VIEW_INSTRUCTIONS ? VIEW_SOURCE : VIEW_INSTRUCTIONS));
    } else if (action == ACTION_SIDE_PANE) {
        app->side_pane = !app->side_pane;
        scene_say(scene, ROLE_ACCENT, app->side_pane ? "Side pane on, from 120 columns" : "Side pane off");
    }
}

static void run_app_action(struct app *app, enum action action, const char *argument)
{
    struct scene *scene = &app->scene;

    switch (action) {
    case ACTION_FOCUS:
    case ACTION_IGNORE:
    case ACTION_HIDE:
    case ACTION_ROOT:
        filter_on_selection(app, action);
        start_search(app, false); /* it has served its purpose */
        break;
    case ACTION_CYCLE:
        cycle(scene, argument);
        break;
    case ACTION_SORT:
        next_sort(app);
        break;
    case ACTION_COMMAND:
        if (app->current->id == VIEW_HELP && text_equal(argument, "quit"))
            toggle_help(app);
        else
            scene->wanted_command = xstrdup(argument);
        break;
    case ACTION_WHY:
        ask_why(scene);
        break;
    case ACTION_SAMPLE_TYPE:
        next_sample_type(scene);
        break;
    case ACTION_GRANULARITY:
        next_granularity(scene);
        break;
    case ACTION_SEARCH_NEXT:
    case ACTION_SEARCH_PREVIOUS:
        actions_find(app, action == ACTION_SEARCH_NEXT ? 1 : -1);
        break;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        step_through_matches(app, action == ACTION_NEXT_MATCH);
        break;
    case ACTION_EDIT:
        edit_selection(app);
        break;
    case ACTION_COPY:
        copy_selection(app);
        break;
    case ACTION_COPY_TICKET:
        copy_ticket(app);
        break;
    default:
        run_display_action(app, action);
    }
}

void actions_run(struct app *app, enum action action, const char *argument)
{
    struct view *view = app->current;
    bool moved = view->bound && ((view->ops->act && view->ops->act(view, &app->scene, action)) ||
                                 list_act(&view->list, action));

    if (!moved)
        run_app_action(app, action, argument);
    app_settle(app, moved || (action >= ACTION_FOCUS && action <= ACTION_ROOT));
}
