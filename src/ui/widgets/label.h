/* Fits the names of functions into the room that a row has left. */
#ifndef UI_WIDGETS_LABEL_H
#define UI_WIDGETS_LABEL_H

#include "ui/widgets/scene.h"

/* A new string of at most `width` columns, shortened no more than it must be. */
char *label_fit(const char *name, int width);
/* The same for a row among others: a package has its short name even where the long one would fit. */
char *label_fit_short(const char *name, int width);
/* The same for a path, which loses its first folders. */
char *label_fit_path(const char *path, int width);
/* Forgets which names are on the screen. */
void label_begin_screen(struct scene *scene);
/* Draws a name so that it differs from all others on the screen. The name must last until the drawing ends.
 */
void label_draw(struct pen *pen, struct scene *scene, const char *name, bool selected);
void label_draw_as(struct pen *pen, struct scene *scene, const char *name, enum role role);
/* The role of a row's main text. */
enum role label_role(const struct scene *scene, const char *text, bool selected);

#endif
