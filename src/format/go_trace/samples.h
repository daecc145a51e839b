/* The samples of a trace, as they end. Only its end tells their date, and whether any is of the CPU. */
#ifndef FORMAT_GO_TRACE_SAMPLES_H
#define FORMAT_GO_TRACE_SAMPLES_H

#include "base/progress.h"
#include "profile/builder.h"
#include "profile/singles.h"

enum trace_type {
    TRACE_EVENTS,
    TRACE_SCHED,
    TRACE_SYNC_WAIT,
    TRACE_SYSCALL,
    TRACE_NET,
    TRACE_CPU,
    TRACE_WALL,
    TRACE_TYPES
};

struct trace_sample {
    int64_t start, length;
    uint32_t stack; /* or NONE */
    uint32_t labels;
    enum trace_type type;
};

struct trace_samples {
    struct builder *builder;
    uint32_t goroutine_key, reason_key;
    uint32_t no_stack; /* the stack that stands in for none */
    bool has_cpu;
    struct trace_sample last; /* not yet packed, since the next may be its twin. TRACE_EVENTS for none */
    struct packer packer;
};

void trace_samples_init(struct trace_samples *samples, struct builder *builder);
/* Goroutine 0 and the empty reason are left out. */
uint32_t trace_samples_labels(struct trace_samples *samples, int64_t goroutine, uint32_t reason);
/* Any but one of TRACE_WALL is also an event. */
void trace_samples_add(struct trace_samples *samples, struct trace_sample added);
void trace_samples_add_cpu(struct trace_samples *samples, int64_t goroutine, int64_t time, uint32_t stack);
/* Adds `shift` to each time. */
bool trace_samples_finish(struct trace_samples *samples, int64_t shift, const struct progress *progress,
                          struct error *err);
void trace_samples_free(struct trace_samples *samples);

#endif
