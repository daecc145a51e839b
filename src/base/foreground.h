/* Whether another program can ask the user something, and making room for that. */
#ifndef BASE_FOREGROUND_H
#define BASE_FOREGROUND_H

#include "base/progress.h"

/* After that long, what a program says is shown, such as a page to visit for a login. */
#define FOREGROUND_SILENT_SECONDS 1

/* The user waits for the main thread only, so no other may lead to a question. */
bool foreground_is_here(void);

/* For whoever fills the terminal: how to leave it and to come back. NULLs once it is closed. */
void foreground_set_screen(void (*leave)(void), void (*come_back)(void));
bool foreground_has_screen(void);
/* Returns whether there was a screen, which must then be brought back. */
bool foreground_put_screen_aside(void);
void foreground_bring_screen_back(void);

/* For meanwhile: it draws nothing, and Ctrl-C cancels. The signal stays pending. */
extern const struct progress foreground_quiet_progress;

#endif
