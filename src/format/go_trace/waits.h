/* Turns the changes of goroutines' states into samples: one for each wait that ends, and each CPU sample. */
#ifndef FORMAT_GO_TRACE_WAITS_H
#define FORMAT_GO_TRACE_WAITS_H

#include "base/progress.h"
#include "format/go_trace/event.h"
#include "profile/builder.h"

/* But for the first, these are the indices of sample types. */
enum wait_kind { WAIT_NONE, WAIT_SCHED, WAIT_SYNC, WAIT_SYSCALL, WAIT_NET, WAIT_CPU, WAIT_KINDS };

struct wait {
    int64_t goroutine, start, length;
    uint32_t stack, reason; /* NONE and EMPTY_STRING if there is none */
    enum wait_kind kind;
};

/* The samples stay here to the end, since a CPU sample in the last generation still adds a sample type. */
struct waits {
    struct builder *builder;
    ARRAY(struct wait) ended;
    bool has_cpu;
};

struct state_change {
    enum go_state state;
    int64_t time;
    uint32_t stack, reason;
};

/* Ends the wait that a goroutine is in, if any, and makes `current` the one that the change begins. */
void waits_change(struct waits *waits, struct wait *current, struct state_change change);
void waits_add_cpu_sample(struct waits *waits, int64_t goroutine, int64_t time, uint32_t stack);
/* Gives the profile its sample types and samples, with `shift` added to each time. */
bool waits_to_samples(const struct waits *waits, int64_t shift, const struct progress *progress,
                      struct error *err);

#endif
