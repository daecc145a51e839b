/* A stream as lines of text, for the readers of text formats. */
#ifndef STREAM_LINES_H
#define STREAM_LINES_H

#include "base/text.h"
#include "stream/stream.h"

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
