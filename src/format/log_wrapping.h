/* What is put around a program's lines on their way into a log, by kubectl, compose, journald and their like.
 */
#ifndef FORMAT_LOG_WRAPPING_H
#define FORMAT_LOG_WRAPPING_H

#include "base/text.h"
#include "stream/json_parser.h"

/* All zeros to begin with. */
struct log_wrapping {
    /* Of the last line; empty where it does not say. */
    text_buffer source; /* the pod, container, process or stream */
    text_buffer time;

    struct json_document envelope;
    text_buffer message;
    text_buffer pieces, pieces_source; /* of a long line that a container runtime has split */
};

/*
 * What the program wrote, which may be several lines; NULL for a piece whose rest is yet to come. Changes
 * `line`. The result lasts as long as that does, and until the next call.
 */
char *log_unwrap(struct log_wrapping *wrapping, char *line);
void log_wrapping_free(struct log_wrapping *wrapping);

/* Two ways past a prefix of no known form. Both give NULL if they find none. */
/* The line starts like `model`, but for its numbers and the widths of its gaps. */
char *log_skip_prefix_like(char *line, const char *model);
/* It ends where a JSON object begins. */
const char *log_skip_to_object(const char *message);

#endif
