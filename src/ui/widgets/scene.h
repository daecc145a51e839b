/* What all views share: the result on show, the selection, and how things are displayed. */
#ifndef UI_WIDGETS_SCENE_H
#define UI_WIDGETS_SCENE_H

#include "analysis/paths.h"
#include "command/commands.h"
#include "query/emptiness.h"
#include "report/changes.h"
#include "report/stats.h"
#include "report/timeline.h"
#include "ui/terminal/canvas.h"
#include "ui/widgets/code.h"
#include "ui/widgets/found.h"
#include "ui/widgets/search.h"

/* What the arguments of the last report command changed, until the next one. */
struct passing {
    bool holds[MAX_OPTIONS]; /* for each option: whether its value here applies */
    struct settings values;
    struct settings replaced; /* the session's at that time */
    const char *events_of;    /* the row of Stats that was entered; NULL for all */
    enum side events_side;
    bool is_for_findings; /* those of other commands do not reach Findings */
};

struct log_entry {
    char *text;
    enum role role;
};

/* The capture over time. It outlives a change of the range. */
struct course {
    struct timeline timeline;
    burst_list bursts;
    bool has_failed;
    struct chart total, part; /* of the strip, as it was last drawn */
    char *part_label;
};

struct scene {
    struct session *session;
    struct passing passing;
    struct settings settings;   /* the session's, with `passing` */
    struct result *result;      /* NULL if the query was cancelled */
    struct emptiness emptiness; /* of the result */
    struct value_format format;
    struct paths paths; /* see scene_need_paths */
    struct code code;
    struct causes causes; /* see scene_need_causes */
    struct stats stats;   /* see scene_need_stats */
    struct course course; /* see scene_need_course */
    struct found found;
    bool has_time; /* as of the last refresh */

    /* By name, so that it outlives any result. */
    char *selected_label, *selected_function;
    bool selection_is_chosen;       /* by the user, rather than as whatever came first */
    bool selection_is_fresh;        /* the view is opening because of it */
    const struct bookmark *opening; /* or because of this; else NULL */
    string_list matches;            /* the functions that peek or list matched */
    size_t match;                   /* the one on show */

    struct view_search search;
    bool view_has_focus, full_names;
    bool differential;           /* one flame graph, coloured by change */
    struct interner shown_names; /* since the drawing began, and what each stood for */
    ARRAY(const char *) shown_originals;

    ARRAY(struct log_entry) log;
    size_t log_mark; /* where the last command begins */
    char *message;
    enum role message_role;
    enum view_id wanted_view; /* a view asks the app to go there */
    char *wanted_command;     /* or to run this */
};

void scene_init(struct scene *scene, struct session *session);
void scene_free(struct scene *scene);

/* Takes note of a command that succeeded. `before` is what the session had when it began. */
void scene_follow(struct scene *scene, const struct request *request, const struct settings *before);
/* Sets an option as an argument of a report command would. */
void scene_pass(struct scene *scene, const char *name, const char *value);
bool scene_is_passing(const struct scene *scene, const char *name);
/* Brings the settings and the result up to date. */
bool scene_refresh(struct scene *scene, struct error *err);
/* Gathers the paths, unless that was done for this result. */
bool scene_need_paths(struct scene *scene, struct error *err);
/* Likewise. */
bool scene_need_stats(struct scene *scene, struct error *err);
/* Likewise. */
bool scene_need_course(struct scene *scene, struct error *err);
/* Likewise, for a scene that compares. */
bool scene_need_causes(struct scene *scene, struct error *err);

/* Whether Timeline and the strip apply. With a base of its own, the inputs are runs rather than times. */
bool scene_has_time(const struct session *session);
/* For the values of the scene's timeline, whose type may be another than the result's. */
struct value_format scene_time_format(const struct scene *scene);

void scene_select(struct scene *scene, const char *label, const char *function);
/* The node with that label; else the heaviest of that function; else NONE. */
uint32_t scene_find_node(const struct scene *scene, const char *label_text, const char *function_text);
/* By flat. NONE if nothing has a cost. */
uint32_t scene_heaviest_node(const struct scene *scene);
uint32_t scene_selected_node(const struct scene *scene);

void scene_say(struct scene *scene, enum role role, const char *format, ...) PRINTF_LIKE(3, 4);
/* Adds each line of the text. */
void scene_log(struct scene *scene, enum role role, const char *text);

/* Where to look for a side's source. */
const char *scene_source_path(const struct scene *scene, enum side side);

static inline bool scene_compares(const struct scene *scene)
{
    return scene->result && scene->result->comparison;
}

#endif
