/*
 * Plays the events of all threads in one order. That is the order of their times, except where the clocks of
 * two threads disagree with the sequence numbers of a goroutine: a thread is then held until its event's turn
 * comes.
 */
#ifndef FORMAT_GO_TRACE_ORDER_H
#define FORMAT_GO_TRACE_ORDER_H

#include "format/go_trace/tables.h"
#include "format/go_trace/wall.h"

struct goroutine {
    int64_t id;
    struct goroutine_wait wait;
    struct life life;
    enum go_state state;
    bool has_run;
    uint32_t held;       /* threads that wait for a turn of it */
    uint64_t generation; /* the last one that mentioned it */
    uint64_t sequence;   /* of its last numbered event in that generation */
};

/* What outlasts a generation; all zeros to begin with, but for the samples of `wall`, and `progress`. */
struct trace_order {
    struct wall wall;
    const struct progress *progress;
    struct interner goroutine_ids;
    ARRAY(struct goroutine) goroutines;
    uint64_t first_generation, last_generation;
    size_t played, unplayed; /* the turn of the latter never came */
    int64_t start, now;      /* the times of the first and the last that were played */
};

bool order_play(struct trace_order *order, const struct generation *generation, struct trace_tables *tables,
                struct error *err);
/* Ends the wall time of the goroutines that outlive the trace. */
void order_end(struct trace_order *order);
void order_free(struct trace_order *order);

#endif
