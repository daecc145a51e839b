/* A stream as lines of text, for the readers of text formats. */
#ifndef STREAM_LINES_H
#define STREAM_LINES_H

#include "base/text.h"
#include "stream/stream.h"

struct lines {
    struct stream *stream;
    size_t number;   /* of the last line given */
    bool is_unended; /* it has no newline: an editor may have saved it so, or it may be cut short */
    bool failed;
    text_buffer line;

    /* What was left out, of which the user must be told. */
    size_t filled; /* lines that are not blank */
    size_t cut_at; /* the line in which the input breaks off, or 0 */
    size_t strays; /* lines that are no part of the format */
    struct error first_stray;
};

/*
 * The next line, without its ending or a byte-order mark; the caller may change it. NULL at the end, or on an
 * error, which sets `failed`. NUL bytes around a line are dropped, as a rotated log has them, and a line with
 * one inside is a stray. Compressed data that is cut off ends with its last whole line.
 */
char *lines_next(struct lines *lines, struct error *err);
/* Counts the stream's preamble as strays. lines_next does so by itself. */
bool lines_skip_preamble(struct lines *lines, struct error *err);
/* Fails with "line N: " before the error. */
bool lines_blame(const struct lines *lines, struct error *err);

/* Fails for a line that is no part of the format, as opposed to one that is past a limit. */
#define lines_stray(err, ...) error_set_kind(err, ERROR_FOREIGN, __VA_ARGS__)
/* After a failure on the last line: counts a stray or, if it is unended, a cut, and blames anything else. */
bool lines_forgive(struct lines *lines, struct error *err);
/* Counts strays that show as such only later. `first` is the number of the first of them. */
void lines_skip(struct lines *lines, size_t count, size_t first, const char *reason);
void lines_free(struct lines *lines);

#endif
