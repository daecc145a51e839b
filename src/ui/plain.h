/* The ways in that draw nothing: one report, a script, and a plain line prompt. Each returns an exit status.
 */
#ifndef UI_PLAIN_H
#define UI_PLAIN_H

#include "command/commands.h"

enum exit_status { EXIT_OK, EXIT_FAILED, EXIT_USAGE, EXIT_REGRESSION };

int plain_report(struct session *session, const struct command *command, const char *argument);
int plain_script(struct session *session, FILE *in);
int plain_prompt(struct session *session, FILE *terminal);

/* Shows slow work on one line of standard error, if that is a terminal, until stopped. */
struct meter {
    double next;
    bool shown;
};

struct progress plain_meter_start(struct meter *meter);
void plain_meter_stop(struct meter *meter);

#endif
