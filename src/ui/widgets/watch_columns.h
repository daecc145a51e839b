/* What a watch adds to the screen: its state, and each row's growth and sparkline. */
#ifndef UI_WIDGETS_WATCH_COLUMNS_H
#define UI_WIDGETS_WATCH_COLUMNS_H

#include "ui/widgets/scene.h"

void watch_draw_state(struct pen pen, const struct scene *scene);
void watch_draw_titles(struct pen *pen, const struct scene *scene, int spark_width);
/* The trend must have been prepared for the scene's query. */
void watch_draw_row(struct pen *pen, const struct scene *scene, const char *label, int spark_width);

static inline bool watch_is_on(const struct scene *scene)
{
    return scene->session->watch.trend.captures.count > 0;
}

#endif
