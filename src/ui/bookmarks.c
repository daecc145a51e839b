#include "ui/bookmarks.h"

#include "analysis/route.h"
#include "findings/finding.h"
#include "query/subject.h"

static const char *name_of(const struct view_selection *selection)
{
    return selection->value   ? selection->value
           : selection->label ? selection->label
           : selection->tag   ? selection->tag
                              : "";
}

static char *copy_unless_empty(const char *text)
{
    return text && *text ? xstrdup(text) : NULL;
}

/* In these, no two rows have one name. */
static bool names_suffice(enum view_id view)
{
    return view == VIEW_TOP || view == VIEW_COMPARE || view == VIEW_STATS || view == VIEW_TIMELINE;
}

static void note_cursor(struct bookmark *here, const struct app *app, const struct view_selection *selection)
{
    const struct view *view = app->current;
    bool is_away = selection->within && !text_equal(selection->within, name_of(selection));

    if (view->id == VIEW_SOURCE) { /* the calls of a line are not unfolded again */
        here->select = copy_unless_empty(is_away ? selection->within : name_of(selection));
        here->at = is_away || !selection->line ? NULL : xformat("%d", selection->line);
        return;
    }
    /* The name of an event is its whole stack. */
    here->select = view->id == VIEW_EVENTS ? NULL : copy_unless_empty(name_of(selection));
    if (selection->tree)
        here->at = route_spell(selection->tree, selection->branch);
    else if (view->list.cursor && !names_suffice(view->id) && (view->id != VIEW_CALLS || is_away))
        here->at = xformat("%zu", view->list.cursor + 1);
    if (is_away)
        here->within = xstrdup(selection->within);
}

void bookmarks_note(struct app *app)
{
    const struct view *view = app->current;
    const struct scene *scene = &app->scene;
    struct bookmark *here = &app->here;

    if (!view || !view->bound || view->ops->is_text)
        return;

    struct view_selection selection = app_selection(app);

    bookmark_free(here);
    here->view = view->id;
    here->differential = view->id == VIEW_FLAME && scene->differential && scene_compares(scene);
    here->function = copy_unless_empty(selection.function);
    if (!here->function)
        here->function = copy_unless_empty(selection.label);
    here->finding = selection.finding ? xstrdup(selection.finding->summary) : NULL;
    /* Left to itself, any other view opens as it is now. */
    if (scene->selection_is_chosen || view->ops->shows_one_function || view->id == VIEW_INSTRUCTIONS ||
        (view->list.cursor && !selection.tree))
        note_cursor(here, app, &selection);
    if (view->id == VIEW_EVENTS)
        here->within = copy_unless_empty(scene->passing.events_of);
    if (selection.tree && selection.zoom != TREE_ROOT)
        here->within = route_spell(selection.tree, selection.zoom);
}

static void choose(struct scene *scene, const char *name)
{
    uint32_t node = scene->result ? scene_find_node(scene, name, name) : NONE;

    scene_select(scene, name, node == NONE ? name : result_function(scene->result, node));
    scene->selection_is_chosen = scene->selection_is_fresh = true;
}

/* Moves the cursor there, if the row is what the bookmark names. */
static bool try_row(struct app *app, size_t row, const struct bookmark *bookmark, long line)
{
    struct list *list = &app->current->list;
    size_t before = list->cursor;

    if (row >= list->count)
        return false;
    list->cursor = row;

    struct view_selection selection = app_selection(app);
    bool fits = line ? selection.line == line
                     : !bookmark->select || text_equal(name_of(&selection), bookmark->select);

    list->cursor = before;
    if (fits && row != before)
        list_reset(list, list->count, row);
    return fits;
}

static bool find_row(struct app *app, const struct bookmark *bookmark)
{
    const struct list *list = &app->current->list;
    long at = bookmark->at ? strtol(bookmark->at, NULL, 10) : 0;
    long line = app->current->id == VIEW_SOURCE ? at : 0;
    bool found =
        (!line && try_row(app, (size_t)at - 1, bookmark, 0)) || try_row(app, list->cursor, bookmark, line);

    for (size_t row = 0; !found && row < list->count; row++)
        found = try_row(app, row, bookmark, line);
    return found;
}

/* What someone typed may be only a part of a name. */
static void choose_match(struct app *app, const char *text)
{
    struct scene *scene = &app->scene;
    struct error err;

    if (!scene->result || scene_find_node(scene, text, text) != NONE)
        return;
    if (subject_rank(scene->result, text, &scene->matches, &err)) {
        choose(scene, scene->matches.items[0]);
        app_open(app, app->current);
    } else {
        scene_say(scene, ROLE_WARM, "-select: %s", err.message);
    }
}

void bookmarks_open(struct app *app, const struct bookmark *bookmark)
{
    struct scene *scene = &app->scene;
    struct view *view = bookmark->view ? app_view(app, bookmark->view) : app->current;

    if (!bookmark->view && !bookmark->select)
        return;
    if (bookmark->view && view->id != bookmark->view && bookmark->view != VIEW_TOP)
        scene_say(scene, ROLE_WARM, "The view %s does not apply to this profile",
                  app->views[bookmark->view - 1].ops->name);
    scene->differential = bookmark->differential;
    scene->passing.events_of = view->id == VIEW_EVENTS ? bookmark->within : NULL;
    if (bookmark->select)
        choose(scene, view->id == VIEW_CALLS && bookmark->within ? bookmark->within : bookmark->select);
    scene->opening = bookmark;
    app_open(app, view);
    scene->opening = NULL;
    if (!view->bound || view->ops->is_text || (!bookmark->select && !bookmark->at))
        return;

    bool is_tree = view->id == VIEW_TREE || view->id == VIEW_FLAME;

    if ((is_tree || !find_row(app, bookmark)) && bookmark->select)
        choose_match(app, bookmark->select);
    app_settle(app, true);
}
