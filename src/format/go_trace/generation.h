/*
 * A trace is a series of generations, each about a second long and complete in itself. A generation is a heap
 * of batches: the events of one thread, or a part of its tables. The tables come last, so it is held whole.
 */
#ifndef FORMAT_GO_TRACE_GENERATION_H
#define FORMAT_GO_TRACE_GENERATION_H

#include "format/go_trace/event.h"
#include "stream/stream.h"

enum batch_kind { BATCH_EVENTS, BATCH_STRINGS, BATCH_STACKS, BATCH_CPU_SAMPLES, BATCH_CLOCK };

struct batch {
    enum batch_kind kind;
    uint64_t thread, ticks;
    size_t start, end; /* in the generation's bytes */
};

enum generation_ending {
    GENERATION_WHOLE,
    GENERATION_UNSURE, /* the input ends here, and before Go 1.26 nothing marks the end of a generation */
    GENERATION_CUT,
};

struct generation {
    uint64_t number; /* 0 before the first */
    enum generation_ending ending;
    ARRAY(struct batch) batches; /* in the file's order; none is empty */
    ARRAY(uint8_t) bytes;
};

/* Replaces the generation by the next. One that is cut takes the rest of the stream with it. */
bool generation_read(struct generation *generation, struct stream *stream, bool has_end_mark,
                     struct error *err);
void generation_free(struct generation *generation);

static inline struct wire batch_bytes(const struct generation *generation, const struct batch *batch)
{
    return (struct wire){generation->bytes.items + batch->start, generation->bytes.items + batch->end};
}

#endif
