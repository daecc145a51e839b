/* Base, new and change at the start of a row. A direction is always a sign and a mark as well as a colour. */
#ifndef UI_WIDGETS_CHANGE_COLUMNS_H
#define UI_WIDGETS_CHANGE_COLUMNS_H

#include "ui/widgets/columns.h"

/* The bar reaches `bar_width` cells to either side at a change of `largest`. */
void change_draw(struct pen *pen, const struct scene *scene, struct change change, double largest,
                 int bar_width);
/* `order` marks a title as sorted, unless it is negative. */
void change_titles(struct pen *pen, const struct scene *scene, int order, int bar_width);

/* Single columns, blank where there is no value. */
void change_draw_side(struct pen *pen, const struct scene *scene, double value);
void change_draw_delta(struct pen *pen, const struct scene *scene, struct change change);

enum role change_role(struct change change);
const char *change_mark(enum verdict verdict);
const char *change_explain(enum verdict verdict);

#endif
