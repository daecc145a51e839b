/* Parsing is most of the work of reading a log, so two threads share each batch of lines. */
#ifndef FORMAT_REQUEST_LOG_BATCH_H
#define FORMAT_REQUEST_LOG_BATCH_H

#include "format/request_log/request.h"

/* What is reported about lines. */
enum remark {
    REMARK_NOT_JSON,
    REMARK_OTHER_JSON,
    REMARK_NEEDS_UNIT,
    REMARK_BAD_DURATION,
    REMARK_NO_STATUS,
    REMARK_ODD_STATUS,
    REMARK_BAD_TIME,
    REMARK_GOROUTINE,
    REMARK_COUNT
};

struct tally {
    size_t count;
    size_t line;     /* the first */
    char detail[64]; /* the field or the value at fault there */
};

/* Some consecutive lines. Their numbers count from 1. */
struct log_part {
    ARRAY(struct request) requests;
    text_buffer strings;
    struct tally tallies[REMARK_COUNT];
    size_t lines;
};

struct log_reading {
    const struct request_rules *rules;
    void (*take)(void *context, const struct log_part *part); /* in order, on the caller's thread */
    void *context;
    bool is_unended; /* the last line has no newline */
};

/* Reads the stream to its end. */
bool log_read_parts(struct log_reading *reading, struct stream *stream, struct error *err);

#endif
