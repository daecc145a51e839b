/* What the parts of the Timeline view share. */
#ifndef UI_VIEWS_TIMELINE_STATE_H
#define UI_VIEWS_TIMELINE_STATE_H

#include "ui/views/view.h"

struct timeline_state {
    const struct course *course;
    struct interval range; /* of `time`, which fills the width */
    struct chart chart;
    struct area bars; /* where its columns were last drawn */

    interval_list cells;    /* what a selection is made of */
    struct interval chosen; /* empty for none */
    bool is_anchored;       /* by a click, so that the next one gives the other end */
    bool is_users;          /* rather than the largest burst */
    double *amounts;        /* in the selection: for each row, and then the total */

    char *selected; /* the name of the row at the cursor, once that has moved */
    char *term;     /* for tagfocus; or NULL */
};

/* Also finds the cells. */
void timeline_state_chart(struct timeline_state *state, size_t columns);
void timeline_state_choose(struct timeline_state *state, struct interval range);
/* Moves both ends of the selection by so many cells. With none, it selects the cell at that end. */
void timeline_state_move(struct timeline_state *state, int start, int end);
/* Returns whether the time was selected already. */
bool timeline_state_click(struct timeline_state *state, int64_t time);

void timeline_draw(struct view *view, struct scene *scene, struct area area);

static inline bool timeline_state_has_choice(const struct timeline_state *state)
{
    return state->chosen.from < state->chosen.to;
}

#endif
