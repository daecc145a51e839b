#include "ui/run.h"

#include "base/signals.h"
#include "ui/app.h"
#include "ui/picker.h"
#include "ui/plain.h"
#include "ui/terminal.h"

/* Work shows its progress after this many seconds, and then this often. */
#define PATIENCE 0.2
#define PROGRESS_INTERVAL 0.1
#define WATCH_POLL_MS 50

struct screen {
    struct session *session;
    struct canvas canvas;
    double next_progress;
};

static void show(const struct screen *screen)
{
    terminal_show(&screen->canvas, (enum theme)screen->session->settings.theme);
}

/* Paints over the last screen, since the views may be half rebuilt. */
static bool show_progress(void *context, const char *activity, double done)
{
    enum { BAR = 20 };
    struct screen *screen = context;
    double now = progress_clock();

    if (signals_take(SIGINT))
        return false;
    if (now < screen->next_progress)
        return true;

    struct pen pen = area_pen(canvas_area(&screen->canvas), screen->canvas.height - 1);
    int filled = (int)(MIN(done, 1) * BAR);

    pen_format(&pen, ROLE_ACCENT, " %s ", activity);
    if (done >= 0) {
        pen_repeat(&pen, ROLE_ACCENT, "█", filled);
        pen_repeat(&pen, ROLE_DIM, "▒", BAR - filled);
    }
    pen_text(&pen, ROLE_DIM, "  Ctrl-C cancels");
    pen_repeat(&pen, ROLE_TEXT, " ", pen_room(&pen));
    show(screen);
    screen->next_progress = now + PROGRESS_INTERVAL;
    return true;
}

static enum terminal_event next_event(struct screen *screen, struct key *key, int milliseconds)
{
    enum terminal_event event = terminal_read(key, milliseconds);

    screen->next_progress = progress_clock() + PATIENCE;
    if (event == TERMINAL_REDRAW)
        terminal_prepare(&screen->canvas);
    return event;
}

/* Waits for something to happen, and then takes all keys that are queued, so that they cost one redraw. */
static bool handle_events(struct app *app, struct screen *screen)
{
    struct session *session = screen->session;

    for (bool changed = false; !session->finished;) {
        bool watching = session->settings.watch > 0;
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
    struct list list = {0};
    struct error err = {0};

    while (!session->profile) {
        struct key key;

        terminal_prepare(&screen->canvas);
        picker_draw(&list, &session->choices, *err.message ? err.message : NULL,
                    canvas_area(&screen->canvas));
        show(screen);

        enum terminal_event event = next_event(screen, &key, -1);
        enum picker_outcome outcome = event == TERMINAL_KEY ? picker_key(&list, key) : PICKER_GOES_ON;

        if (event == TERMINAL_GONE || outcome == PICKER_GAVE_UP)
            return false;
        if (outcome == PICKER_CHOSE)
            session_open_other(session, &session->choices.items[list.cursor].sources, &err);
    }
    return true;
}

static void explore(struct screen *screen)
{
    struct app app;

    app_init(&app, screen->session, (struct host){terminal_run, terminal_copy, terminal_forget});
    app_poll_watch(&app);
    do {
        terminal_prepare(&screen->canvas);
        app_draw(&app, &screen->canvas);
        show(screen);
    } while (handle_events(&app, screen));
    app_free(&app);
}

int ui_run(struct session *session, FILE *keys)
{
    struct screen screen = {.session = session, .next_progress = progress_clock() + PATIENCE};
    struct error err;

    if (!terminal_open(keys, &err)) {
        error_print(err.message);
        return EXIT_FAILED;
    }
    terminal_prepare(&screen.canvas);
    session->progress = (struct progress){show_progress, &screen};
    if (pick(&screen))
        explore(&screen);
    terminal_close();
    canvas_free(&screen.canvas);
    session->progress = (struct progress){0};
    return EXIT_OK;
}
