#include "ui/run.h"

#include "base/signals.h"
#include "ui/app.h"
#include "ui/plain.h"
#include "ui/terminal.h"

/* Work shows its progress after this many seconds, and then this often. */
#define PATIENCE 0.2
#define PROGRESS_INTERVAL 0.1

struct screen {
    struct session *session;
    struct canvas canvas;
    double next_progress;
};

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
    terminal_show(&screen->canvas, (enum theme)screen->session->settings.theme);
    screen->next_progress = now + PROGRESS_INTERVAL;
    return true;
}

/* Waits for an event, and then takes all that are queued, so that they cost one redraw. */
static bool handle_events(struct app *app, struct screen *screen)
{
    for (int wait = -1; !screen->session->finished; wait = 0) {
        struct key key;
        enum terminal_event event = terminal_read(&key, wait);

        if (event == TERMINAL_GONE || event == TERMINAL_NOTHING)
            return event != TERMINAL_GONE;
        screen->next_progress = progress_clock() + PATIENCE;
        if (event == TERMINAL_KEY)
            app_key(app, key);
        else
            terminal_prepare(&screen->canvas);
    }
    return false;
}

int ui_run(struct session *session, FILE *keys)
{
    struct screen screen = {.session = session, .next_progress = progress_clock() + PATIENCE};
    struct app app;
    struct error err;

    if (!terminal_open(keys, &err)) {
        error_print(err.message);
        return EXIT_FAILED;
    }
    terminal_prepare(&screen.canvas);
    session->progress = (struct progress){show_progress, &screen};
    app_init(&app, session, (struct host){terminal_run, terminal_copy, terminal_forget});
    do {
        terminal_prepare(&screen.canvas);
        app_draw(&app, &screen.canvas);
        terminal_show(&screen.canvas, (enum theme)session->settings.theme);
    } while (handle_events(&app, &screen));
    app_free(&app);
    terminal_close();
    canvas_free(&screen.canvas);
    session->progress = (struct progress){0};
    return EXIT_OK;
}
