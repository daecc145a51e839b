#include "ui/widgets/watch_columns.h"

#include <time.h>

#include "ui/widgets/columns.h"

void watch_draw_state(struct pen pen, const struct scene *scene)
{
    const struct watch *watch = &scene->session->watch;
    size_t count = watch->trend.captures.count;
    struct tm parts;
    char clock[16] = "";

    if (localtime_r(&watch->captured_at, &parts))
        strftime(clock, sizeof clock, "%H:%M:%S", &parts);
    if (watch->failure && !watch->paused) {
        const char *cause = watch->failure;

        /* An error names its source first, and its cause last. */
        pen_format(&pen, ROLE_ERROR, " reading failed, still showing %s: ", clock);
        while (canvas_measure(cause) > pen_room(&pen) && strstr(cause, ": "))
            cause = strstr(cause, ": ") + 2;
        pen_clipped(&pen, ROLE_ERROR, cause);
        return;
    }
    if (watch->paused)
        pen_text(&pen, ROLE_WARM, " paused");
    else
        pen_format(&pen, ROLE_ACCENT, " every %s", units_format(scene->settings.watch, "s", "auto").text);
    pen_format(&pen, ROLE_DIM, " · %zu capture%s, the last at %s · ", count, text_plural(count), clock);
    pen_format(&pen, ROLE_DIM,
               scene->view_has_focus ? "Space %s, b pins a base" : "\"pause\" %s, \"pin\" pins",
               watch->paused ? "resumes" : "pauses");
}

void watch_draw_titles(struct pen *pen, const struct scene *scene, int spark_width)
{
    pen_text(pen, ROLE_TEXT, " ");
    columns_value_title(pen, scene, "growth", scene->by_growth);
    pen_repeat(pen, ROLE_TEXT, " ", spark_width ? spark_width + 1 : 0);
}

void watch_draw_row(struct pen *pen, const struct scene *scene, const char *label, int spark_width)
{
    static const char *const levels[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const struct trend *trend = &scene->session->watch.trend;
    enum sort_key measure = (enum sort_key)scene->settings.trimming.sort;
    int64_t growth = trend_growth(trend, label, measure);
    enum role role = growth > 0 ? ROLE_UP : growth < 0 ? ROLE_DOWN : ROLE_DIM;
    size_t count = trend->captures.count, cells = MIN(count, (size_t)spark_width);
    double values[MAX_CAPTURES], low = 0, high = 0;

    pen_right(pen, role, changes_delta(&scene->format, (double)growth).text, columns_width(scene) + 1);
    for (size_t i = 0; i < cells; i++) {
        values[i] = (double)trend_value(trend, cells > 1 ? i * (count - 1) / (cells - 1) : 0, label, measure);
        low = i ? MIN(low, values[i]) : values[i];
        high = i ? MAX(high, values[i]) : values[i];
    }
    pen_repeat(pen, ROLE_TEXT, " ", spark_width ? spark_width + 1 - (int)cells : 0);
    for (size_t i = 0; i < cells; i++)
        pen_text(pen, role, levels[high > low ? (int)((values[i] - low) / (high - low) * 7) : 0]);
}
