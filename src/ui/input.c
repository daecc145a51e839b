/* Sends each key to the prompt, the search or the view. */
#include "query/subject.h"
#include "ui/actions.h"
#include "ui/picker.h"
#include "ui/terminal/editor.h"

static void complete(struct app *app, bool backwards)
{
    struct completion *completion = &app->completion;
    size_t count = completion->candidates.count;

    if (count) { /* a further Tab goes through those on show */
        app->candidate =
            backwards ? (app->candidate > 1 ? app->candidate - 1 : count) : app->candidate % count + 1;
        editor_replace(completion->start, completion->candidates.items[app->candidate - 1]);
        return;
    }

    char *line = xstrndup(editor_text(), editor_cursor());

    *completion = complete_line(app->scene.session, line);
    app->candidate = 0;
    count = completion->candidates.count;

    size_t shared = completion_shared(completion);
    char *common = xstrndup(count ? completion->candidates.items[0] : "", shared);

    if (count == 1 || (count && strcasestr(common, line + completion->start)))
        editor_replace(completion->start, common);
    if (count <= 1)
        string_list_free(&completion->candidates);
    if (count == 0)
        scene_say(&app->scene, ROLE_DIM, "No completions");
    free(common);
    free(line);
}

static void edit(struct app *app, struct key key)
{
    const char *bytes = key_bytes(&key);
    char *line = editor_feed(bytes, strlen(bytes));

    if (line && line[strspn(line, " ")])
        app_run(app, line);
    free(line);
}

/* A new string: the command, with the selection's pattern in place of each {}. */
static char *expand_binding(struct app *app, const char *command)
{
    struct view_selection selection = app_selection(app);
    char *pattern = selection.function ? subject_of_function(selection.function) : NULL;

    if (!pattern && strstr(command, "{}")) {
        scene_say(&app->scene, ROLE_WARM, "Select a function first");
        return NULL;
    }

    char *word = pattern_as_word(pattern ? pattern : "");
    text_buffer line = {0};

    for (const char *slot; (slot = strstr(command, "{}")); command = slot + strlen("{}")) {
        text_append(&line, command, (size_t)(slot - command));
        text_add(&line, word);
    }
    text_add(&line, command);
    free(word);
    free(pattern);
    return text_take(&line);
}

static void view_key(struct app *app, struct key key)
{
    const struct binding *binding = binding_find(key.code);
    const char *bound = session_binding(app->scene.session, key.code);
    struct view *numbered = NULL;

    array_each (tab, &app->tabs)
        numbered = tab->key == key.code && key.code <= '9' ? tab->view : numbered;
    if (bound) {
        app->scene.wanted_command = expand_binding(app, bound);
        app_settle(app, true);
    } else if (numbered) {
        /* A selection that is lit up counts as chosen, even if the cursor never moved. */
        if (!app->scene.selection_is_chosen)
            app_settle(app, app->focus == FOCUS_VIEW);
        app_open(app, numbered);
    } else if (binding) {
        actions_run(app, binding->action, binding->argument);
    }
}

static void prompt_key(struct app *app, struct key key)
{
    bool busy = editor_is_busy(), empty = !*editor_text() && !busy;
    bool is_view_key = key.code > 0 && key.code < KEY_CODE_UP && strchr("0123456789/?WTFL", key.code);

    is_view_key |= key.code == KEY_CODE_ENTER && app->current->id == VIEW_FINDINGS;
    if (key.code == KEY_CODE_ESCAPE && busy)
        editor_clear();
    else if ((key.code == KEY_CODE_ESCAPE && (empty || !key.more_follows)) ||
             (key.code == KEY_CODE_DOWN && empty))
        app_set_focus(app, FOCUS_VIEW);
    else if ((empty && is_view_key) || key.code >= KEY_CODE_F1)
        view_key(app, key);
    else if ((key.code == KEY_CODE_TAB || key.code == KEY_CODE_BACK_TAB) && !busy)
        complete(app, key.code == KEY_CODE_BACK_TAB);
    else
        edit(app, key);
}

static void search_key(struct app *app, struct key key)
{
    struct view_search *search = &app->scene.search;
    bool erases = key.code == KEY_CODE_BACKSPACE;

    if (key.code == KEY_CODE_ENTER) {
        app_set_focus(app, FOCUS_VIEW);
        return;
    }
    if (key.code == KEY_CODE_UP || key.code == KEY_CODE_DOWN) {
        actions_find(app, key.code == KEY_CODE_UP ? -1 : 1);
        return;
    }
    if (key.code == KEY_CODE_ESCAPE || key.code == CONTROL('c') || (erases && !search->text.count)) {
        app_set_focus(app, app->focus_before_search);
        search->text.count = 0;
    } else {
        key_edit(key, &search->text);
    }
    search_update(search, app->scene.result);
    /* What a shorter text matched is no answer to this one. */
    if (!actions_find(app, 0) && !text_equal(app->scene.selected_label, app->search_origin.label)) {
        scene_select(&app->scene, app->search_origin.label, app->search_origin.function);
        app_open(app, app->current);
    }
}

static void click(struct app *app, struct key key)
{
    struct view *view = app->current;
    size_t row = list_row_at(&view->list, key.x, key.y);
    bool had_focus = app->focus == FOCUS_VIEW, again = row == view->list.cursor;

    array_each (tab, &app->tabs) {
        if (key.y == tab->y && key.x >= tab->x && key.x < tab->end) {
            app_open(app, tab->view);
            return;
        }
    }
    app_set_focus(app, key.y == app->prompt_row ? FOCUS_PROMPT : FOCUS_VIEW);
    if (!view->bound || key.y == app->prompt_row)
        return;
    if (view->ops->click)
        again = view->ops->click(view, key.x, key.y);
    else if (row < view->list.count && !view->list.cursorless)
        view->list.cursor = row;
    app_settle(app, true);
    if (again && had_focus)
        actions_run(app, ACTION_ENTER, NULL);
}

static void pick(struct app *app, struct key key)
{
    enum picker_outcome outcome = picker_key(&app->picker, &app->scene.session->choices, key);
    char *line = xformat("pick %zu", app->picker.list.cursor + 1);

    app->picking = outcome == PICKER_GOES_ON;
    if (outcome == PICKER_CHOSE)
        app_run(app, line);
    free(line);
}

static void interrupt(struct app *app, bool again)
{
    if (*editor_text() || editor_is_busy()) {
        editor_clear();
    } else if (again) {
        app->scene.session->finished = true;
    } else {
        app->interrupted = true;
        scene_say(&app->scene, ROLE_WARM, "Press Ctrl-C again to quit");
    }
}

void app_key(struct app *app, struct key key)
{
    bool interrupted = app->interrupted, completing = app->completion.candidates.count;
    bool scrolls = key.code == KEY_CODE_PAGE_UP || key.code == KEY_CODE_PAGE_DOWN ||
                   key.code == KEY_CODE_WHEEL_UP || key.code == KEY_CODE_WHEEL_DOWN;

    if (key.code == KEY_CODE_SEQUENCE && !*key.sequence)
        return;
    app->interrupted = false;
    scene_say(&app->scene, ROLE_TEXT, "%s", "");
    if (key.code != KEY_CODE_TAB && key.code != KEY_CODE_BACK_TAB)
        string_list_free(&app->completion.candidates);
    if (key.code == KEY_CODE_ESCAPE && completing)
        return;
    if (app->picking)
        pick(app, key);
    else if (key.code == KEY_CODE_CLICK)
        click(app, key);
    else if (key.code == CONTROL('l') && app->host.repaint)
        app->host.repaint();
    else if (key.code == CONTROL('d') && (app->focus != FOCUS_PROMPT || !*editor_text()))
        app->scene.session->finished = true;
    else if (app->focus == FOCUS_SEARCH && !scrolls)
        search_key(app, key);
    else if (key.code == CONTROL('c'))
        interrupt(app, interrupted);
    else if (app->focus == FOCUS_PROMPT && !scrolls)
        prompt_key(app, key);
    else
        view_key(app, key);
}
