/* The events of a Go execution trace: a byte for the type, then varints. Go 1.22 to 1.26 number them alike.
 */
#ifndef FORMAT_GO_TRACE_EVENT_H
#define FORMAT_GO_TRACE_EVENT_H

#include "format/wire.h"

enum trace_code {
    TRACE_BATCH = 1,
    TRACE_STACKS = 2,
    TRACE_STACK = 3,
    TRACE_STRINGS = 4,
    TRACE_STRING = 5,
    TRACE_CPU_SAMPLES = 6,
    TRACE_CPU_SAMPLE = 7,
    TRACE_FREQUENCY = 8,
    TRACE_EXPERIMENTAL_BATCH = 49,
    TRACE_SYNC = 50,
    TRACE_CLOCK_SNAPSHOT = 51,
    TRACE_END_OF_GENERATION = 52,
};

/* Numbered as in a status event. */
enum go_state { GO_ABSENT, GO_RUNNABLE, GO_RUNNING, GO_SYSCALL, GO_WAITING };

/* Which goroutine an event acts on, and so what must have come before it. */
enum trace_effect {
    EFFECT_NONE,
    EFFECT_STATUS, /* the first mention in a generation of one that exists */
    EFFECT_CREATE,
    EFFECT_NUMBERED, /* on any goroutine, whose sequence number gives the event its turn */
    EFFECT_OWN,      /* on the goroutine of this thread */
    EFFECT_SWITCH,   /* both: the thread's own goroutine hands over to a waiting one */
};

struct trace_event {
    enum trace_effect effect;
    enum go_state from, to; /* in a switch, those of the thread's own goroutine */
    uint64_t ticks;         /* since the event before it in the batch */
    uint64_t goroutine, sequence, thread;
    uint64_t stack, new_stack, reason; /* ids in the generation's tables, or 0 */
};

/* Takes an event from a thread's batch, which must not be empty. False if it is unknown or malformed. */
bool trace_take_event(struct wire *batch, struct trace_event *event);

bool trace_take_numbers(struct wire *wire, uint64_t *numbers, size_t count);

/* Takes the next byte if it is `code`. */
static inline bool trace_take_code(struct wire *wire, enum trace_code code)
{
    bool found = wire->at < wire->end && *wire->at == code;

    wire->at += found;
    return found;
}

#endif
