/* Paints the blocks of a flame graph. */
#ifndef UI_VIEWS_FLAME_PAINT_H
#define UI_VIEWS_FLAME_PAINT_H

#include "ui/views/flame/layout.h"
#include "ui/widgets/scene.h"

/* `top` is the level in the area's first row. */
void flame_paint(struct flame_layout *layout, struct scene *scene, struct spot cursor, uint32_t top,
                 struct area area);

#endif
