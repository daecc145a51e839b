/* Log: every command, with the text that pprof would print for it. */
#include "ui/views/view.h"

#define TAB_STOP 8

static bool bind_log(struct view *view, struct scene *scene, struct error *err)
{
    view->list.cursorless = true;
    list_reset(&view->list, scene->log.count, scene->log_mark);
    view->list.top = view->list.cursor;
    return true;
}

static void draw_log(struct view *view, struct scene *scene, struct area area)
{
    view->list.count = scene->log.count;
    for (size_t end = list_layout(&view->list, area), row = view->list.top; row < end; row++) {
        const struct log_entry *line = &scene->log.items[row];
        struct pen pen = area_pen(area, (int)(row - view->list.top));
        char *text = text_expand_tabs(line->text, TAB_STOP);

        pen.skip = view->list.shift;
        pen_clipped(&pen, search_matches(&scene->search, line->text) ? ROLE_MATCH : line->role, text);
        free(text);
    }
}

static const char *log_text(const struct view *view, const struct scene *scene, size_t row)
{
    return row < scene->log.count ? scene->log.items[row].text : NULL;
}

const struct view_ops log_view = {
    .name = "Log",
    .hints = "↑↓:scroll,←→:sideways,/:search,g:start,G:end",
    .is_text = true,
    .bind = bind_log,
    .draw = draw_log,
    .row_text = log_text,
};
