/* The numbers at the start of a row, laid out alike in every view. */
#ifndef UI_WIDGETS_COLUMNS_H
#define UI_WIDGETS_COLUMNS_H

#include "ui/widgets/numbers.h"
#include "ui/widgets/scene.h"

/* In the scene's unit and decimals. */
struct short_text columns_text(const struct scene *scene, int64_t value);
/* Columns that a value takes, with the gap before it. */
int columns_width(const struct scene *scene);

void columns_cell(struct pen *pen, const struct scene *scene, enum role role, const char *number);
void columns_value(struct pen *pen, const struct scene *scene, int64_t value);
/* `heat` colours a large share. */
void columns_share(struct pen *pen, const struct scene *scene, int64_t value, int64_t whole, bool heat);
/* Solid for `part`, then shaded up to `value`. It is full at `largest`. */
void columns_bar(struct pen *pen, int64_t part, int64_t value, int64_t largest, int width);
/* The width of a bar in a row of this many columns; 0 if there is no room for one. */
int columns_bar_width(int row_width);

void columns_value_title(struct pen *pen, const struct scene *scene, const char *title, bool sorted);
void columns_percent_title(struct pen *pen, const char *title);

enum role columns_heat(int64_t value, int64_t whole);

/* The numbers of a row in Tree, Calls, Stacks or Tags. */
struct figures {
    struct amount amount;
    const struct amount *flat; /* NULL for no such column */
    int64_t whole;             /* what the share is of */
    int bar_width;
    bool bar_is_solid;
    enum verdict verdict; /* with two sides, which replace the share, the flat and the bar */
    int64_t largest;      /* of the rows, which fills the bar; 0 for the whole */
};

void columns_amount(struct pen *pen, const struct scene *scene, struct figures figures);
void columns_amount_titles(struct pen *pen, const struct scene *scene, const char *title, bool with_flat,
                           int bar_width);
/* For a status line: "4.48s (42.79%)". */
struct short_text columns_summary(const struct scene *scene, struct amount amount);
/* The same without the share. */
struct short_text columns_brief(const struct scene *scene, struct amount amount);

/* Beside source, where a line without cost stays blank. */
void columns_line_cost(struct pen *pen, const struct scene *scene, int64_t value);
void columns_heat_mark(struct pen *pen, int64_t value, int64_t most);

#endif
