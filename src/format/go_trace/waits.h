/* Turns the changes of goroutines' states into the waits that go tool trace counts. */
#ifndef FORMAT_GO_TRACE_WAITS_H
#define FORMAT_GO_TRACE_WAITS_H

#include "format/go_trace/event.h"
#include "format/go_trace/samples.h"

/* The type of a wait that does not count. */
#define WAIT_NONE TRACE_EVENTS

struct goroutine_wait {
    int64_t start;
    uint32_t stack, reason; /* NONE and EMPTY_STRING if there is none */
    enum trace_type type;
};

struct state_change {
    int64_t goroutine, time;
    enum go_state state;
    uint32_t stack, reason;
    uint32_t own_stack; /* NONE if the event has only that of the goroutine that woke or made this one */
};

/* Ends the wait that a goroutine is in, if any, and makes `current` the one that the change begins. */
void waits_change(struct trace_samples *samples, struct goroutine_wait *current, struct state_change change);

#endif
