/* Beside a wide view: the hottest lines of the selection, or the user's own lines that lead to it. */
#ifndef UI_SIDE_PANE_H
#define UI_SIDE_PANE_H

#include "ui/views/view.h"

#define SIDE_PANE_FROM_COLUMNS 120

/* False if the user cancelled the work that it needs. */
bool side_pane_draw(struct scene *scene, const struct view_selection *selection, struct area area);

#endif
