/* The lines above a view when there are two sides. */
#ifndef UI_COMPARE_BANNER_H
#define UI_COMPARE_BANNER_H

#include "ui/scene.h"

/* Takes its rows off the top of the area: more of them if `in_full`. */
void compare_banner_draw(struct area *area, const struct scene *scene, bool in_full);

#endif
