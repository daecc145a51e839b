/* The UI without a terminal: keys go in, and a canvas comes out. */
#ifndef UI_APP_H
#define UI_APP_H

#include "command/complete.h"
#include "ui/picker.h"
#include "ui/views/view.h"

enum focus { FOCUS_PROMPT, FOCUS_VIEW, FOCUS_SEARCH };

/* What only a real terminal can do. Any may be NULL. */
struct host {
    bool (*run)(char *const *arguments, struct error *err);
    void (*copy)(const char *text);
    void (*repaint)(void);
};

/* A place that Backspace returns to. */
struct visit {
    struct view *view;
    char *label, *function;
};

struct tab {
    struct view *view;
    char key;
    int x, end, y; /* where it was drawn */
};

struct app {
    struct scene scene;
    struct host host;
    struct view views[VIEW_END - 1]; /* see app_view */
    ARRAY(struct tab) tabs;          /* the views that apply, in the order of their digits */
    struct view *current, *behind_help;
    ARRAY(struct visit) visits;
    struct visit search_origin;
    struct bookmark here; /* see bookmarks_note */

    enum focus focus, focus_before_search, focus_before_help;
    struct completion completion; /* on show while it has candidates */
    size_t candidate;             /* the one that Tab put in, counting from 1 */
    int prompt_row;
    bool side_pane;
    bool picking; /* the picker covers the screen */
    struct picker picker;
    bool interrupted; /* the last key was a Ctrl-C that had nothing to cancel */
};

/* An app does not move once it is initialized, and there is one at a time. */
void app_init(struct app *app, struct session *session, struct host host);
void app_free(struct app *app);

void app_key(struct app *app, struct key key);
/* Runs a line as if it had been typed. */
bool app_run(struct app *app, const char *line);
void app_draw(struct app *app, struct canvas *canvas);
/* Keeps a watch going, or ends it. Returns whether the screen has changed. */
bool app_poll_watch(struct app *app);

/* A piece of the work that a screen need not wait for. Returns whether the screen has changed. */
bool app_catch_up(struct app *app);

/* For the app's own parts. */
/* The first tab, if that view does not apply. */
struct view *app_view(struct app *app, enum view_id id);
void app_open(struct app *app, struct view *view);
void app_go_back(struct app *app);
void app_set_focus(struct app *app, enum focus focus);
struct view_selection app_selection(const struct app *app);
/* Follows up on what a view did: its new selection, and what it asked for. */
void app_settle(struct app *app, bool chosen);

#endif
