/* A grid of cells with roles, not colours. Views paint it with no terminal in sight, and tests read it. */
#ifndef UI_TERMINAL_CANVAS_H
#define UI_TERMINAL_CANVAS_H

#include <wchar.h>

#include "base/text.h"

enum role {
    ROLE_TEXT,
    ROLE_DIM,
    ROLE_STRONG,
    ROLE_ACCENT,
    ROLE_HEADING,
    ROLE_ERROR,
    ROLE_WARM,
    ROLE_HOT,
    ROLE_UP,
    ROLE_DOWN,
    ROLE_SELECTED, /* the cursor, in a view that has the focus */
    ROLE_MATCH,
    ROLE_BLOCK_DIM, /* the blocks of a flame graph, from here on */
    ROLE_BLOCK_SAME,
    ROLE_BLOCK_UP,
    ROLE_BLOCK_UP_MUCH,
    ROLE_BLOCK_DOWN,
    ROLE_BLOCK_DOWN_MUCH,
    ROLE_BLOCK_OWN, /* a run of roles for the packages of own code, and one for the others */
    ROLE_BLOCK_LIBRARY = ROLE_BLOCK_OWN + 6,
    ROLE_COUNT = ROLE_BLOCK_LIBRARY + 8
};

struct cell {
    wchar_t text[4]; /* a character and its combining marks; empty in the right half of a wide one */
    enum role role;
};

struct canvas {
    int width, height;
    bool ascii;  /* the locale is not UTF-8 */
    int colours; /* that the terminal has */
    struct cell *cells;
    int cursor_x, cursor_y; /* negative when hidden */
};

struct area {
    struct canvas *canvas;
    int x, y, width, height;
};

/* Writes along one row, and never past `end`. */
struct pen {
    struct canvas *canvas;
    int x, y, end;
    int skip; /* columns of text still to pass over, for scrolling sideways */
};

/* Also blanks it. */
void canvas_resize(struct canvas *canvas, int width, int height);
struct canvas canvas_copy(const struct canvas *canvas);
void canvas_free(struct canvas *canvas);
struct area canvas_area(struct canvas *canvas);
/* A new string with one line for each row, without trailing spaces. */
char *canvas_text(const struct canvas *canvas);

/* Each cuts a piece off the area, as far as it reaches, and returns it. */
struct area area_take_top(struct area *area, int rows);
struct area area_take_bottom(struct area *area, int rows);
struct area area_take_right(struct area *area, int columns);
/* A pen outside the area writes nothing. */
struct pen area_pen(struct area area, int row);
/* Breaks the text at spaces; returns the rows that it used. An area without a canvas only counts them. */
int area_paragraph(struct area area, int row, enum role role, const char *text);

void pen_text(struct pen *pen, enum role role, const char *text);
void pen_format(struct pen *pen, enum role role, const char *format, ...) PRINTF_LIKE(3, 4);
void pen_repeat(struct pen *pen, enum role role, const char *text, int count);
void pen_right(struct pen *pen, enum role role, const char *text, int width);
/* Ends in an ellipsis if the rest of the row is too short. */
void pen_clipped(struct pen *pen, enum role role, const char *text);
/* Writes at the far end of the row, and shortens the row by that much. */
void pen_trailer(struct pen *pen, enum role role, const char *text);

static inline int pen_room(const struct pen *pen)
{
    return MAX(pen->end - pen->x, 0);
}

/* Columns that pen_text would use. */
int canvas_measure(const char *text);
/* The longest start, or end, of the text that fits in `width` columns. */
size_t canvas_head(const char *text, int width);
const char *canvas_tail(const char *text, int width);

#endif
