/* The ways in that draw nothing: one report, a script, and a plain line prompt. */
#ifndef UI_PLAIN_H
#define UI_PLAIN_H

#include "command/flags.h"

/* Work shows its progress after this many seconds. */
#define PATIENCE 0.2

enum exit_status { EXIT_OK, EXIT_FAILED, EXIT_USAGE, EXIT_REGRESSION };

/* Loads the sources, with progress on one line of standard error if that is a terminal. */
bool plain_open(const struct invocation *invocation, struct error *err);

/* Each returns an exit status. */
int plain_report(struct session *session, const struct command *command, const char *argument);
int plain_script(struct session *session, FILE *in);
int plain_prompt(struct session *session, FILE *terminal);
/* Prints the error. */
int plain_fail(const struct error *err);
void plain_tell_copies(struct session *session);

#endif
