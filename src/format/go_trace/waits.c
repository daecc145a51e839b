#include "format/go_trace/waits.h"

#include "profile/events.h"

/* A trace does not state the rate, but pprof.StartCPUProfile always asks for 100 Hz. */
enum { CPU_SAMPLE_NANOS = 10 * 1000 * 1000 };

static const char *const type_names[WAIT_KINDS] = {"events", "sched", "sync", "syscall", "net", "cpu"};

static enum wait_kind kind_of(enum go_state state, const char *reason)
{
    if (state != GO_WAITING)
        return state == GO_RUNNABLE ? WAIT_SCHED : state == GO_SYSCALL ? WAIT_SYSCALL : WAIT_NONE;
    if (text_equal(reason, "network"))
        return WAIT_NET;
    return strstr(reason, "chan") || strstr(reason, "sync") || strstr(reason, "select") ? WAIT_SYNC
                                                                                        : WAIT_NONE;
}

void waits_change(struct waits *waits, struct wait *current, struct state_change change)
{
    if (current->kind != WAIT_NONE) {
        current->length = change.time - current->start;
        array_push(&waits->ended, *current);
    }
    /* Time spent runnable often has no stack, and then only what it follows explains it. */
    if (change.state == GO_RUNNABLE && change.reason == EMPTY_STRING)
        change.reason =
            current->kind == WAIT_SYSCALL ? builder_string(waits->builder, "system call") : current->reason;
    current->kind = kind_of(change.state, profile_string(waits->builder->profile, change.reason));
    current->start = change.time;
    current->stack = change.stack;
    current->reason = change.reason;
}

void waits_add_cpu_sample(struct waits *waits, int64_t goroutine, int64_t time, uint32_t stack)
{
    array_push(&waits->ended,
               (struct wait){goroutine, time, CPU_SAMPLE_NANOS, stack, EMPTY_STRING, WAIT_CPU});
    waits->has_cpu = true;
}

/* Much of the time spent runnable has no stack, and would otherwise be in the total but in no row. */
static uint32_t stand_in_stack(struct builder *builder)
{
    uint32_t location = builder_named_location(builder, NONE, 0, builder_string(builder, "<no stack>"));

    return builder_stack(builder, &location, 1);
}

bool waits_to_samples(const struct waits *waits, int64_t shift, const struct progress *progress,
                      struct error *err)
{
    struct builder *builder = waits->builder;
    uint32_t goroutine = builder_string(builder, "goroutine"), reason = builder_string(builder, "reason");
    uint32_t no_stack = stand_in_stack(builder);

    for (int type = 0; type < (waits->has_cpu ? WAIT_KINDS : WAIT_CPU); type++)
        builder_type(builder, type_names[type], type ? "nanoseconds" : "count");
    builder->profile->default_type = builder_string(builder, type_names[WAIT_SCHED]);
    array_each (wait, &waits->ended) {
        int64_t values[WAIT_KINDS] = {1};
        struct label labels[2];
        size_t count = 0;

        if (wait->reason != EMPTY_STRING)
            labels[count++] = (struct label){.key = reason, .text = wait->reason};
        /* A number, since tagfocus=goroutine=12 is a range. CPU time outside any goroutine has the id 0. */
        if (wait->goroutine)
            labels[count++] = (struct label){.key = goroutine, .text = NONE, .number = wait->goroutine};

        struct sample sample = {wait->stack == NONE ? no_stack : wait->stack,
                                builder_labels(builder, labels, count), 0};

        values[wait->kind] = wait->length;
        builder_sample_at(builder, sample, values, wait->start + shift);
        if (!progress_step(progress, "Reading", builder->profile->samples.count, waits->ended.count, err))
            return false;
    }
    return true;
}
