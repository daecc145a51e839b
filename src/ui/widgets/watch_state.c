#include "ui/widgets/watch_state.h"

#include "base/date.h"

void watch_draw_state(struct pen pen, const struct scene *scene)
{
    const struct watch *watch = &scene->session->watch;
    size_t count = watch->captures;
    struct short_text clock = date_format(watch->captured_at, "%H:%M:%S");

    if (watch->failure && !watch->paused) {
        const char *cause = watch->failure;

        /* An error names its source first, and its cause last. */
        pen_format(&pen, ROLE_ERROR, " reading failed, still showing %s: ", clock.text);
        while (canvas_measure(cause) > pen_room(&pen) && strstr(cause, ": "))
            cause = strstr(cause, ": ") + 2;
        pen_clipped(&pen, ROLE_ERROR, cause);
        return;
    }
    if (watch->paused)
        pen_text(&pen, ROLE_WARM, " paused");
    else
        pen_format(&pen, ROLE_ACCENT, " every %s", units_format(scene->settings.watch, "s", "auto").text);
    pen_format(&pen, ROLE_DIM, " · %zu capture%s, the last at %s · ", count, text_plural(count), clock.text);
    pen_format(&pen, ROLE_DIM,
               scene->view_has_focus ? "Space %s, b pins a base" : "\"pause\" %s, \"pin\" pins",
               watch->paused ? "resumes" : "pauses");
}
