/* A line typed at the prompt or read from a script. */
#ifndef COMMAND_LINE_H
#define COMMAND_LINE_H

#include "command/commands.h"

/* Sets an option or runs a command. `request` tells the caller which. */
bool line_run(struct session *session, const char *line, const struct console *console,
              struct request *request, struct error *err);

/* A new string: the word as the prompt must get it, in quotes if it has spaces. */
char *line_quote(const char *word);

#endif
