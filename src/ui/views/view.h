/* A view takes actions, not keys, and paints roles, not colours. */
#ifndef UI_VIEWS_VIEW_H
#define UI_VIEWS_VIEW_H

#include "ui/widgets/compare_banner.h"
#include "ui/widgets/list.h"

/* What the cursor is on. The strings last until the view changes; any may be NULL. */
struct view_selection {
    uint32_t node; /* in the scene's result, or NONE */
    const char *label, *function;
    const char *file;
    int32_t line;
    const char *tag;    /* a term for tagfocus */
    const char *value;  /* names a selection that has no label; of a long one, the end is shown */
    bool tag_is_absent; /* the selection is the samples that the term does not match */
    const struct finding *finding;
    const char *within;          /* the function that the view is about, wherever the cursor is */
    const struct calltree *tree; /* if the selection is a branch */
    uint32_t branch, zoom;
    char detail[160];
    bool detail_is_path;
};

struct view {
    enum view_id id;
    const struct view_ops *ops;
    struct list list; /* the app moves its cursor, unless the view takes the action */
    void *state;
    bool bound; /* if not, the state may point at what is gone, and only bind and clear may touch it */
};

/* All but `bind` and `draw` may be NULL. */
struct view_ops {
    const char *name;
    const char *hints; /* keys and their uses: "key:use" separated by commas */
    size_t state_size; /* it begins as zeros */
    bool is_text;      /* needs no samples */
    bool has_side_pane;
    bool needs_events;                              /* it applies only to single events */
    bool needs_dump;                                /* or only to goroutines with their ids */
    bool needs_inputs;                              /* or only to several inputs, with no base beside them */
    bool needs_time;                                /* or only where scene_has_time */
    char key;                                       /* that opens it when the digits have run out */
    bool shows_one_function;                        /* so a search that finds nothing in it opens another */
    enum view_id under_tab;                         /* if it has no tab: the one to light, or itself */
    enum banner_detail banner;                      /* above it, when comparing */
    enum { SIDES_ANY, SIDES_ONE, SIDES_TWO } sides; /* when it applies */

    /* Rebuilds from the scene, with the cursor on the scene's selection. */
    bool (*bind)(struct view *view, struct scene *scene, struct error *err);
    void (*draw)(struct view *view, struct scene *scene, struct area area);
    /* False leaves the action to the app. */
    bool (*act)(struct view *view, struct scene *scene, enum action action);
    void (*select)(const struct view *view, const struct scene *scene, struct view_selection *selection);
    /* What a search looks at in a row of the list. */
    const char *(*row_text)(const struct view *view, const struct scene *scene, size_t row);
    /* In place of row_text: moves to a match. A step of 0 takes the nearest, which may be where the cursor
     * is. */
    bool (*find)(struct view *view, struct scene *scene, int step);
    /* In place of the app, which cycles the option. */
    void (*next_sort)(struct scene *scene);
    /* In place of the list's own. Returns whether the cursor was there already. */
    bool (*click)(struct view *view, int x, int y);
    void (*clear)(struct view *view);
};

#define DECLARE_VIEW(id, ops) extern const struct view_ops ops;
EACH_VIEW(DECLARE_VIEW)
#undef DECLARE_VIEW

/* Fills in the selection for a node of the scene's result. */
void view_select_node(const struct scene *scene, uint32_t node, struct view_selection *selection);
/* The search of a view that has `row_text`. */
bool view_find_row(struct view *view, const struct scene *scene, int step);
/* Rows go from functions through each label, and back. */
void view_next_label(struct scene *scene);
/* Sets the range to an event of the scene's stats. */
void view_show_meanwhile(struct scene *scene, const struct timed_event *event);

/* At the end of a row: which of the functions that peek or list matched is on show. */
void view_draw_match_count(struct pen *pen, const struct scene *scene);

/* A row that offers those which are left out. */
void view_draw_more(struct pen *pen, const struct scene *scene, size_t count, const char *remark,
                    bool selected);
/* In place of a view that has nothing to show. */
void view_draw_notice(struct area area, const char *text);
/* What a row stands for: "function", "line"... */
const char *view_subject(const struct scene *scene);

#endif
