/* The full-screen UI, from opening the terminal to restoring it. */
#ifndef UI_RUN_H
#define UI_RUN_H

#include "command/flags.h"

/* Loads the sources and explores them, drawing on standard output. Returns an exit status. */
int ui_run(const struct invocation *invocation, FILE *keys);

#endif
