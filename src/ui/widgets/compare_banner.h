/* The lines above a view when there are two sides. */
#ifndef UI_WIDGETS_COMPARE_BANNER_H
#define UI_WIDGETS_COMPARE_BANNER_H

#include "ui/widgets/scene.h"

enum banner_detail {
    BANNER_OUTCOME,
    BANNER_SIDES, /* for a view that neither scales nor judges */
    BANNER_WITH_BENCHMARKS,
    BANNER_IN_FULL, /* with those, and the scale and any caveat in all their words */
};

/* Takes its lines off the top of the area. */
void compare_banner_draw(struct area *area, const struct scene *scene, enum banner_detail detail);

#endif
