/* Values over time as a row of bars, and the line of the header that has the whole capture so. */
#ifndef UI_WIDGETS_STRIP_H
#define UI_WIDGETS_STRIP_H

#include "ui/widgets/scene.h"

struct strip {
    const struct chart *chart;
    struct interval marked;   /* in brackets, unless it is empty */
    const burst_list *bursts; /* in their own colour; may be NULL */
    int height;               /* in rows */
};

/* The columns whose middles are in the range, and at least one. */
void strip_find_columns(const struct chart *chart, struct interval range, size_t *first, size_t *end);
/* One row of the line, 0 being its lowest. It takes two cells more than the chart has columns. */
void strip_draw_bars(struct pen *pen, struct strip strip, const struct chart_line *line, struct extent extent,
                     int row, enum role role);

/* Blank until the scene has its course. The selection's label may be NULL. */
void strip_draw(struct pen pen, struct scene *scene, const char *label, const char *function);

#endif
