/* Cuts the whole life of each goroutine into samples of wall time, all with stacks of its own. */
#ifndef FORMAT_GO_TRACE_WALL_H
#define FORMAT_GO_TRACE_WALL_H

#include "format/go_trace/waits.h"

/* The stretch that a goroutine is in. All zeros is none. */
struct life {
    int64_t since;
    enum go_state state;
    uint32_t reason;
    uint32_t place;              /* the stack at which it was last seen, or NONE */
    bool has_called;             /* the leaf of that is a call that blocks */
    uint32_t labels[GO_WAITING]; /* for each state that is its own reason; NO_LABELS until they are needed */
};

enum wall_leaf { LEAF_RUNNABLE, LEAF_RUNNING, LEAF_RUNNING_FOR_CALL, WALL_LEAVES };

/* Starts as zeros, but for the samples. */
struct wall {
    struct trace_samples *samples;
    index_list stacks[WALL_LEAVES]; /* for each stack, that with such a leaf, or NONE until it is needed */
};

/* A change to the same state only tells where the goroutine is. */
void wall_change(struct wall *wall, struct life *life, struct state_change change);
void wall_free(struct wall *wall);

#endif
