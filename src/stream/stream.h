/* Bytes on their way in, seen through a window, so that a large input is never in memory whole. */
#ifndef STREAM_STREAM_H
#define STREAM_STREAM_H

#include "base/progress.h"

/* Small enough to stay in the processor's cache between the filling and the reading. */
#define STREAM_CHUNK ((size_t)64 * 1024)

struct stream_source {
    /* Gives from one to STREAM_CHUNK bytes, or none at the end. */
    bool (*read)(void *context, uint8_t *into, size_t *got, const struct progress *progress,
                 struct error *err);
    void (*close)(void *context);
    void *context;
};

struct stream {
    const uint8_t *at, *end; /* the window; a reader consumes by moving `at` */
    struct stream_source source;
    const struct progress *progress; /* may be NULL */
    ARRAY(uint8_t) buffer;
    size_t total;
    size_t preamble;   /* so many lines come before the header of its format */
    size_t limit;      /* more bytes than this are an error */
    bool fixed_limit;  /* it is not that of -max_input */
    bool is_borrowed;  /* its source outlives it, so no reading of it may be broken off to close it */
    bool *is_unproven; /* given by one who can read it again, and will if this is left set; see gzip_fast.h */
    bool ended, failed;
    bool is_cut; /* it failed with ERROR_CUT, and will again */
};

/* Widens the window to `size` bytes, or to all that is left. This moves the bytes. */
bool stream_fill(struct stream *stream, size_t size, struct error *err);
void stream_close(struct stream *stream);

static inline size_t stream_available(const struct stream *stream)
{
    return (size_t)(stream->end - stream->at);
}

/* How many bytes have been consumed. */
static inline size_t stream_offset(const struct stream *stream)
{
    return stream->total - stream_available(stream);
}

static inline bool stream_want(struct stream *stream, size_t size, struct error *err)
{
    return stream_available(stream) >= size || stream_fill(stream, size, err);
}

/* For a reader that can use the start of an input: a cut is taken for the end, and sets `is_cut`. */
static inline bool stream_want_until_cut(struct stream *stream, size_t size, struct error *err)
{
    return stream_want(stream, size, err) || stream->is_cut;
}

/* Fails, with the error for an input past -max_input. */
bool stream_refuse_size(size_t limit, struct error *err);

bool stream_starts_with(const struct stream *stream, const char *magic, size_t size);

/* A stream that reads from `source`, and closes it. */
struct stream stream_over(struct stream_source source, size_t limit);
/* Moves the stream to `inner`, and puts in its place one that reads from `source`. */
void stream_wrap(struct stream *stream, struct stream *inner, struct stream_source source);
/* A file, device or pipe; "-" is standard input. */
bool stream_open_file(struct stream *stream, const char *path, size_t limit, const struct progress *progress,
                      struct error *err);
/* Whether stream_open_file can read it more than once. */
bool stream_is_regular_file(const char *path);
/* Borrows the bytes. */
struct stream stream_over_memory(const void *bytes, size_t size);

#endif
