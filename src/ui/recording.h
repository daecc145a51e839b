/* A recording as the user sees it, all on standard error. */
#ifndef UI_RECORDING_H
#define UI_RECORDING_H

#include "command/flags.h"

/*
 * Records, and makes the runs the session's sources. It prints a failure itself. After a signal such as
 * Ctrl-C, it says what is kept and ends the program by that signal.
 */
bool ui_record(const struct invocation *invocation);

#endif
