/* The line that says how a watch is doing. */
#ifndef UI_WIDGETS_WATCH_STATE_H
#define UI_WIDGETS_WATCH_STATE_H

#include "ui/widgets/scene.h"

void watch_draw_state(struct pen pen, const struct scene *scene);

#endif
