/* The cursor and scrolling of a view that is made of rows. */
#ifndef UI_WIDGETS_LIST_H
#define UI_WIDGETS_LIST_H

#include "command/keys.h"
#include "ui/terminal/canvas.h"

struct list {
    size_t count, cursor, top;
    int shift;        /* columns scrolled sideways */
    struct area area; /* where it was last drawn */
    bool recenter;
    bool cursorless; /* text that only scrolls */
};

/* Sets the number of rows and the cursor; a cursor that lands off screen comes to the middle. */
void list_reset(struct list *list, size_t count, size_t cursor);
/* Returns whether the action was one of moving. */
bool list_act(struct list *list, enum action action);
/* The row at that line of the screen, or the count if there is none. */
size_t list_row_at(const struct list *list, int x, int y);

/* Scrolls the cursor into the area, and returns one past the last visible row. */
size_t list_layout(struct list *list, struct area area);
/* A pen for the row, past the column that marks the cursor. */
struct pen list_pen(const struct list *list, size_t row);

#endif
