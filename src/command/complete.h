/* Completion at the prompt: commands, options, their values, files, and functions by any part of the name. */
#ifndef COMMAND_COMPLETE_H
#define COMMAND_COMPLETE_H

#include "command/session.h"

struct completion {
    size_t start;           /* a candidate replaces the line from here on */
    string_list candidates; /* the likeliest first */
};

/* `line` is the text before the cursor. */
struct completion complete_line(struct session *session, const char *line);
/* How many bytes all candidates share at their start. */
size_t completion_shared(const struct completion *completion);

#endif
