/* The threads of a generation, each a cursor over its own batches, in a queue by the time of its next event.
 */
#ifndef FORMAT_GO_TRACE_THREADS_H
#define FORMAT_GO_TRACE_THREADS_H

#include "base/intern.h"
#include "format/go_trace/generation.h"

struct trace_thread {
    struct trace_event event; /* its next, if has_event */
    uint64_t ticks;           /* the time of that event */
    bool has_event, queued;
    uint32_t goroutine; /* the caller's index of the one that it runs; NONE at first */
    struct wire rest;
    uint32_t next_batch;
};

struct trace_threads {
    const struct generation *generation;
    struct interner ids;
    ARRAY(struct trace_thread) all;
    uint32_t *later_batch; /* for each batch, the next of the same thread */
    index_list queue;      /* a binary heap */
};

/* Queues every thread. They borrow the generation; free them after a failure too. */
bool threads_open(struct trace_threads *threads, const struct generation *generation, struct error *err);
void threads_free(struct trace_threads *threads);

/* NONE if the thread has no events in this generation. */
uint32_t threads_find(const struct trace_threads *threads, uint64_t id);
/* Takes the earliest out of the queue; NONE if that is empty. */
uint32_t threads_take_first(struct trace_threads *threads);
/* Does nothing to one that is in the queue, or has ended. */
void threads_queue(struct trace_threads *threads, uint32_t index);
/* Moves a thread that is not in the queue to its next event. */
bool threads_advance(struct trace_threads *threads, uint32_t index, struct error *err);

#endif
