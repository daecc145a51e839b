#include "ui/run.h"

#include "base/signals.h"
#include "ui/app.h"
#include "ui/picker.h"
#include "ui/plain.h"
#include "ui/terminal/terminal.h"
#include "ui/terminal/typeahead.h"

#define PROGRESS_INTERVAL 0.1 /* seconds */
#define KEY_POLL_INTERVAL 0.005
#define WATCH_POLL_MS 50

/* How the user, or a terminal that cannot be drawn on, has cut the start short. */
enum ending { GOES_ON, ENDED_BY_QUIT, ENDED_BY_INTERRUPT, ENDED_BY_FAILURE };

struct screen {
    struct session *session;
    FILE *keys;
    bool is_open;
    struct canvas canvas;
    double next_progress;
    struct typeahead typeahead;
    enum terminal_event pending; /* what stopped the catching up */
    struct key pending_key;
    enum ending ending;
    struct error failure;
};

static bool open_terminal(struct screen *screen)
{
    screen->is_open = screen->is_open || terminal_open(screen->keys, &screen->failure);
    if (!screen->is_open)
        screen->ending = ENDED_BY_FAILURE;
    return screen->is_open;
}

static void show(const struct screen *screen, const struct canvas *canvas)
{
    terminal_show(canvas, (enum theme)screen->session->settings.theme);
}

static void show_bar(struct screen *screen, const char *activity, double done, const char *hint)
{
    enum { BAR = 20 };
    struct canvas copy = canvas_copy(&screen->canvas); /* the work may be part of drawing the next screen */
    struct pen pen = area_pen(canvas_area(&copy), copy.height - 1);
    int filled = (int)(MIN(done, 1) * BAR);

    pen_format(&pen, ROLE_ACCENT, " %s ", activity);
    if (done >= 0) {
        pen_repeat(&pen, ROLE_ACCENT, "█", filled);
        pen_repeat(&pen, ROLE_DIM, "▒", BAR - filled);
    }
    pen_format(&pen, ROLE_DIM, "  %s", hint);
    pen_repeat(&pen, ROLE_TEXT, " ", pen_room(&pen));
    show(screen, &copy);
    canvas_free(&copy);
    screen->next_progress = progress_clock() + PROGRESS_INTERVAL;
}

/* Paints over the last screen, since the views may be half rebuilt. */
static bool show_progress(void *context, const char *activity, double done)
{
    struct screen *screen = context;

    if (signals_take(SIGINT))
        return false;
    if (progress_clock() >= screen->next_progress)
        show_bar(screen, activity, done, "Ctrl-C cancels");
    return true;
}

static enum ending gather_keys(struct screen *screen)
{
    struct key key;

    for (enum terminal_event event; (event = terminal_read(&key, 0)) != TERMINAL_NOTHING;) {
        if (event == TERMINAL_GONE)
            return ENDED_BY_QUIT;
        if (event == TERMINAL_KEY && !typeahead_add(&screen->typeahead, key))
            return key.code == CONTROL('c') ? ENDED_BY_INTERRUPT : ENDED_BY_QUIT;
    }
    return GOES_ON;
}

/* The progress until the first view is ready. A load that is quick, or that fails at once, never shows it. */
static bool show_start(void *context, const char *activity, double done)
{
    struct screen *screen = context;

    if (screen->ending == GOES_ON && progress_clock() >= screen->next_progress && open_terminal(screen)) {
        screen->ending = gather_keys(screen);
        terminal_prepare(&screen->canvas);

        struct area area = canvas_area(&screen->canvas);

        area_take_bottom(&area, 1);
        typeahead_draw(&screen->typeahead, area);
        show_bar(screen, activity, done, "Ctrl-C quits");
    }
    return screen->ending == GOES_ON;
}

/*
 * The writer of a pipe may ask for a password on the terminal. A pipe reports no progress until data arrives,
 * but a source that is read before it does.
 */
static bool has_pipe_among_others(const struct sources *sources)
{
    return sources->sides[SIDE_BASE].count + sources->sides[SIDE_NEW].count > 1 &&
           !load_can_repeat(sources, &(struct error){0});
}

/* A source that offers choices is no failure. */
static bool load(struct screen *screen, const struct invocation *invocation)
{
    struct session *session = screen->session;
    struct error err;
    bool ok = has_pipe_among_others(&session->sources) ? plain_open(invocation, &err)
                                                       : flags_open(invocation, &err);

    if (screen->ending == GOES_ON && !ok && !session->choices.count) {
        screen->ending = ENDED_BY_FAILURE;
        screen->failure = err;
    }
    if (screen->is_open)
        terminal_forget(); /* the writer of a pipe may have printed on it */
    return screen->ending == GOES_ON;
}

static enum terminal_event next_event(struct screen *screen, struct key *key, int milliseconds)
{
    enum terminal_event event = screen->pending;

    if (event != TERMINAL_NOTHING)
        *key = screen->pending_key;
    screen->pending = TERMINAL_NOTHING;
    if (event == TERMINAL_NOTHING)
        event = typeahead_take(&screen->typeahead, key) ? TERMINAL_KEY : terminal_read(key, milliseconds);
    if (milliseconds) /* queued keys and the drawing after them are one wait for the user */
        screen->next_progress = progress_clock() + PATIENCE;
    if (event == TERMINAL_REDRAW)
        terminal_prepare(&screen->canvas);
    return event;
}

static bool is_left_alone(void *context, const char *activity, double done)
{
    struct screen *screen = context;

    if (screen->pending == TERMINAL_NOTHING && progress_clock() >= screen->next_progress) {
        screen->pending = next_event(screen, &screen->pending_key, 0);
        screen->next_progress = progress_clock() + KEY_POLL_INTERVAL;
    }
    return screen->pending == TERMINAL_NOTHING;
}

/* Any key comes first. */
static bool catch_up(struct app *app, struct screen *screen)
{
    screen->session->progress = (struct progress){is_left_alone, screen};
    screen->next_progress = 0;

    bool changed = is_left_alone(screen, "", 0) && app_catch_up(app);

    screen->session->progress = (struct progress){show_progress, screen};
    screen->next_progress = progress_clock() + PATIENCE;
    return changed;
}

/* Waits for something to happen, and then takes all keys that are queued, so that they cost one redraw. */
static bool handle_events(struct app *app, struct screen *screen)
{
    struct session *session = screen->session;

    for (bool changed = false; !session->finished;) {
        bool watching = session_is_watching(session);
        struct key key;
        enum terminal_event event = next_event(screen, &key, changed ? 0 : watching ? WATCH_POLL_MS : -1);

        if (event == TERMINAL_GONE)
            return false;
        if (event == TERMINAL_KEY)
            app_key(app, key);
        changed |= event != TERMINAL_NOTHING;
        if (event == TERMINAL_NOTHING && (app_poll_watch(app) || changed))
            return true;
    }
    return false;
}

/* Before there is a profile. Returns whether one has been opened. */
static bool pick(struct screen *screen)
{
    struct session *session = screen->session;
    struct picker picker = {0};
    struct error err = {0};

    session->progress = (struct progress){show_progress, screen};
    while (!session->profile) {
        struct key key;

        terminal_prepare(&screen->canvas);
        picker_draw(&picker, &session->choices, *err.message ? err.message : NULL,
                    canvas_area(&screen->canvas));
        show(screen, &screen->canvas);

        enum terminal_event event = next_event(screen, &key, -1);
        enum picker_outcome outcome =
            event == TERMINAL_KEY ? picker_key(&picker, &session->choices, key) : PICKER_GOES_ON;

        if (event == TERMINAL_GONE || outcome == PICKER_GAVE_UP)
            return false;
        if (event == TERMINAL_KEY)
            *err.message = '\0';
        if (outcome == PICKER_CHOSE && !session_pick(session, picker.list.cursor, &err))
            picker.list.cursor = session->picked;
    }
    return true;
}

static void explore(struct screen *screen)
{
    struct session *session = screen->session;
    struct app app;

    terminal_prepare(&screen->canvas);
    session->progress = (struct progress){show_start, screen};
    app_init(&app, session, (struct host){terminal_run, terminal_copy, terminal_forget});
    session->progress = (struct progress){show_progress, screen};
    if (screen->ending == GOES_ON) {
        app_poll_watch(&app);
        do {
            terminal_prepare(&screen->canvas);
            app_draw(&app, &screen->canvas);
            show(screen, &screen->canvas);
        } while (catch_up(&app, screen) || handle_events(&app, screen));
    }
    app_free(&app);
}

int ui_run(const struct invocation *invocation, FILE *keys)
{
    struct session *session = invocation->session;
    struct screen screen = {.session = session,
                            .keys = keys,
                            .next_progress = progress_clock() + PATIENCE,
                            .pending = TERMINAL_NOTHING};

    session->progress = (struct progress){show_start, &screen};
    if (load(&screen, invocation) && open_terminal(&screen) && pick(&screen))
        explore(&screen);
    session->progress = (struct progress){0};
    if (screen.is_open)
        terminal_close();
    session->copies_told = 0; /* the Log has gone with the screen */
    plain_tell_copies(session);
    canvas_free(&screen.canvas);
    typeahead_free(&screen.typeahead);
    if (screen.ending == ENDED_BY_INTERRUPT) /* the same end as before the terminal is open */
        signals_die(SIGINT);
    return screen.ending == ENDED_BY_FAILURE ? plain_fail(&screen.failure) : EXIT_OK;
}
