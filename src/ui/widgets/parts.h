/* In any view, a part of <not my code> leads to the functions in it. */
#ifndef UI_WIDGETS_PARTS_H
#define UI_WIDGETS_PARTS_H

#include "ui/widgets/scene.h"

/* False, having done nothing, unless the node is a part. It may be NONE. */
bool parts_enter(struct scene *scene, uint32_t node);

#endif
