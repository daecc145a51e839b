/* The lines above a view: what is open, and what the filters keep of it. */
#ifndef UI_WIDGETS_BANNER_H
#define UI_WIDGETS_BANNER_H

#include "ui/widgets/scene.h"

void banner_draw_profile(struct pen pen, const struct scene *scene);
bool banner_has_filters(const struct scene *scene);
void banner_draw_filters(struct pen pen, const struct scene *scene);
/* A new string that says why there is nothing to show and how to get back, or NULL if there is something. */
char *banner_explain_empty(const struct scene *scene);

#endif
