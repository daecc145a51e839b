/* The full-screen UI, from opening the terminal to restoring it. */
#ifndef UI_RUN_H
#define UI_RUN_H

#include "command/session.h"

/* Draws on standard output. Returns an exit status. */
int ui_run(struct session *session, FILE *keys);

#endif
