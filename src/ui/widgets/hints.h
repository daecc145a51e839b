/* Words for hints, which have to work where the focus is. */
#ifndef UI_WIDGETS_HINTS_H
#define UI_WIDGETS_HINTS_H

#include "ui/widgets/scene.h"

static inline const char *hint_why(const struct scene *scene)
{
    return scene->view_has_focus ? "W says why" : "type \"why\"";
}

/* Goes before the name of a key that only the view takes. */
static inline const char *hint_before_key(const struct scene *scene)
{
    return scene->view_has_focus ? "" : "Esc then ";
}

#endif
