/* The spans of a trace, which come in any order: whole, or as a beginning and an end. */
#ifndef FORMAT_CHROME_TRACE_SPANS_H
#define FORMAT_CHROME_TRACE_SPANS_H

#include "format/chrome_trace/stretches.h"

enum chrome_part { PART_WHOLE, PART_BEGIN, PART_END };

struct chrome_span {
    int64_t start, end;
    uint32_t track;  /* within which it nests: its thread or, if it is async, its id */
    uint32_t kind;   /* among the kinds */
    uint32_t detail; /* among the details, or NONE; once they are settled, a string */
    uint8_t part;
    bool is_async;
};

struct chrome_kind {
    uint32_t name, category; /* strings */
    uint32_t thread;
};

/* Starts as zeros, but for the threads. */
struct chrome_spans {
    struct chrome_threads *threads;
    ARRAY(struct chrome_span) all;
    struct interner kinds, details, async_ids;
    text_buffer scratch;
    size_t unended, unbegun;
    int64_t callers_first;  /* how much more often a span follows its caller in the file than precedes it */
    bool details_are_files; /* of the frames, as well as labels */
};

bool chrome_spans_add(struct chrome_spans *spans, const struct chrome_event *event, enum chrome_part part,
                      bool is_async, struct error *err);
/* After the last: makes whole spans of the parts, and settles the details. Other parts have no length. */
bool chrome_spans_settle(struct chrome_spans *spans, const struct reading *reading, struct error *err);
void chrome_spans_free(struct chrome_spans *spans);

static inline const struct chrome_kind *chrome_span_kind(const struct chrome_spans *spans,
                                                         const struct chrome_span *span)
{
    return intern_item(&spans->kinds, span->kind);
}

static inline int chrome_span_order_tracks(const struct chrome_span *a, const struct chrome_span *b)
{
    return a->is_async != b->is_async ? ORDER(a->is_async, b->is_async) : ORDER(a->track, b->track);
}

#endif
