/* What the keys of a view do. One that changes the numbers runs a command, so the keys teach the language. */
#ifndef UI_ACTIONS_H
#define UI_ACTIONS_H

#include "ui/app.h"

void actions_run(struct app *app, enum action action, const char *argument);
/* Moves to a match of the search; a step of 0 takes the nearest. */
bool actions_find(struct app *app, int step);

#endif
