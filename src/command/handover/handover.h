/* cmdline and report: what someone else needs to see the same. */
#ifndef COMMAND_HANDOVER_HANDOVER_H
#define COMMAND_HANDOVER_HANDOVER_H

#include "command/commands.h"

command_fn run_cmdline, run_ticket;

/* Markdown, as a new string: on the function that `subject` names, or else on what `here` has selected. */
bool handover_write_ticket(struct session *session, const struct settings *settings,
                           const struct bookmark *here, const char *subject, char **text, struct error *err);

#endif
