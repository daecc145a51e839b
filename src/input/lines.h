/* A stream as lines of text, for the readers of text formats. */
#ifndef INPUT_LINES_H
#define INPUT_LINES_H

#include "base/text.h"
#include "input/stream.h"

struct lines {
    struct stream *stream;
    size_t number; /* of the last line given */
    bool failed;
    text_buffer line;
};

/*
 * The next line, without its ending or a byte-order mark; the caller may change it. NULL at the end, or on an
 * error, which sets `failed`.
 */
char *lines_next(struct lines *lines, struct error *err);
/* Fails with "line N: " before the error. */
bool lines_blame(const struct lines *lines, struct error *err);
void lines_free(struct lines *lines);

#endif
