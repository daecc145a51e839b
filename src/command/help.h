/* Help, written from the tables of commands, options and flags. */
#ifndef COMMAND_HELP_H
#define COMMAND_HELP_H

#include "command/session.h"

/* An empty topic lists everything. */
bool help_print(FILE *out, const char *topic, struct error *err);
void help_print_options(FILE *out, const struct session *session);
void help_print_usage(FILE *out);

/* Fails with "unknown KIND 'word'" and the nearest known word. `dash` is "-" for flags. */
bool help_unknown(const char *kind, const char *dash, const char *word, struct error *err);

#endif
