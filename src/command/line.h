/* A line typed at the prompt or read from a script. */
#ifndef COMMAND_LINE_H
#define COMMAND_LINE_H

#include "command/commands.h"

/* Sets an option or runs a command. `request` tells the caller which. */
bool line_run(struct session *session, const char *line, const struct console *console,
              struct request *request, struct error *err);

/* A new string: a function's name as one word for the prompt; as a pattern if no quotes can hold it. */
char *line_quote(const char *word);

#endif
