/* Between what the app shows and a bookmark. */
#ifndef UI_BOOKMARKS_H
#define UI_BOOKMARKS_H

#include "ui/app.h"

/* Brings `app->here` up to date. In Log and Help, it stays the place that the user came from. */
void bookmarks_note(struct app *app);
/* Goes where the command line asks, or says why not. */
void bookmarks_open(struct app *app, const struct bookmark *bookmark);

#endif
