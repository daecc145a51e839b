/* Help: what the numbers mean, and the keys. */
#include "ui/views/view.h"

#define KEY_COLUMN 16

struct help_line {
    char *term, *text; /* a heading has no term */
};

struct help {
    ARRAY(struct help_line) lines;
};

static const char *explain_type(const char *name, const char *unit)
{
    static const char *const meanings[][2] = {
        {"cpu", "Time spent running on a processor; waiting is not counted"},
        {"samples", "How often the profiler found the program there"},
        {"wall", "Time on the clock, running, waiting or asleep"},
        {"inuse_space", "Bytes still held when the profile was taken: look here for leaks"},
        {"inuse_objects", "Objects still held when the profile was taken"},
        {"alloc_space", "Bytes ever allocated, freed or not: work for the collector"},
        {"alloc_objects", "Objects ever allocated, freed or not"},
        {"contentions", "How often a goroutine or thread had to wait"},
        {"delay", "Time spent waiting"},
        {"sched", "Time that a goroutine was ready to run, but had no processor"},
        {"sync", "Time blocked on a channel, a select or a lock"},
        {"syscall", "Time in system calls"},
        {"net", "Time waiting for the network"},
        {FAILED_TYPE, "Events that ended in an error"},
        {"goroutine", "Goroutines that were at this place"},
        {"threadcreate", "Threads that were started from this place"},
    };

    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (text_equal(name, meanings[i][0]))
            return meanings[i][1];
    return units_is_time(unit)   ? "A time, as this profiler defines it"
           : units_is_size(unit) ? "A size, as this profiler defines it"
                                 : "A count, as this profiler defines it";
}

static void add(struct help *help, const char *term, const char *text)
{
    if (!term && help->lines.count)
        array_push(&help->lines, (struct help_line){NULL, xstrdup("")});
    array_push(&help->lines, (struct help_line){term ? xstrdup(term) : NULL, xstrdup(text)});
}

static void clear_help(struct view *view)
{
    struct help *help = view->state;

    array_each (line, &help->lines) {
        free(line->term);
        free(line->text);
    }
    array_free(&help->lines);
}

static bool bind_help(struct view *view, struct scene *scene, struct error *err)
{
    const struct profile *profile = scene->session->profile;
    struct help *help = view->state;

    clear_help(view);
    add(help, NULL, "The numbers");
    add(help, "flat", "What a function costs by itself");
    add(help, "cum", "What it costs together with all that it calls");
    add(help, "sum%", "The flat of this row and all above it");
    if (scene_compares(scene)) {
        add(help, "base, new", "Means per run; the new side is scaled as the header says");
        add(help, "▲ ▼", "Up or down by more than noise explains");
        add(help, "~", "Within noise");
        add(help, "?", "Untested: too few samples, or values that are not counts");
    }
    if (profile_has_events(profile)) {
        add(help, "median, p95", "Half of the events, or 95 in 100, took no longer than this");
        add(help, "rate/s", "Events for each second of the capture");
    }
    add(help, NULL, "This profile measures (t switches)");
    for (uint32_t type = 0; type < profile->types.count; type++)
        add(help, profile_type_name(profile, type),
            explain_type(profile_type_name(profile, type), profile_type_unit(profile, type)));
    add(help, NULL, "The prompt");
    add(help, "top 10 -cum", "Takes pprof's commands and options; \"help\" lists them");
    add(help, "Tab, Up, C-r", "Complete; recall a command; search the history");
    add(help, "Escape, Down", "Go to the view, where the keys below work");
    add(help, "1 to 9, 0", "Open a view, also from an empty prompt; 0 is Findings");
    add(help, "report >bug.md", "Write Markdown for a ticket, on the finding or function selected");
    add(help, "cmdline", "Show the shell command that reopens this screen");
    array_each (binding, &bindings) {
        if (binding->group)
            add(help, NULL, binding->group);
        add(help, binding->keys, binding->help);
    }
    view->list.cursorless = true;
    view->list.top = 0;
    list_reset(&view->list, help->lines.count, 0);
    return true;
}

static void draw_help(struct view *view, struct scene *scene, struct area area)
{
    const struct help *help = view->state;

    for (size_t end = list_layout(&view->list, area), row = view->list.top; row < end; row++) {
        const struct help_line *line = &help->lines.items[row];
        struct pen pen = list_pen(&view->list, row);

        pen.skip = view->list.shift;
        if (line->term) {
            pen_format(&pen, ROLE_ACCENT, " %s", line->term);
            pen_repeat(&pen, ROLE_TEXT, " ", MAX(KEY_COLUMN - 2 - canvas_measure(line->term), 1));
        }
        pen_clipped(&pen,
                    search_matches(&scene->search, line->text) ? ROLE_MATCH
                    : line->term                               ? ROLE_TEXT
                                                               : ROLE_STRONG,
                    line->text);
    }
}

static const char *help_text(const struct view *view, const struct scene *scene, size_t row)
{
    return ((const struct help *)view->state)->lines.items[row].text;
}

const struct view_ops help_view = {
    .name = "Help",
    .hints = "↑↓:scroll,PgDn:more,/:search,Esc:close",
    .state_size = sizeof(struct help),
    .is_text = true,
    .under_tab = VIEW_HELP,
    .bind = bind_help,
    .draw = draw_help,
    .row_text = help_text,
    .clear = clear_help,
};
