#include "format/go_trace/waits.h"

static enum trace_type type_of(enum go_state state, const char *reason)
{
    if (state != GO_WAITING)
        return state == GO_RUNNABLE ? TRACE_SCHED : state == GO_SYSCALL ? TRACE_SYSCALL : WAIT_NONE;
    if (text_equal(reason, "network"))
        return TRACE_NET;
    return strstr(reason, "chan") || strstr(reason, "sync") || strstr(reason, "select") ? TRACE_SYNC_WAIT
                                                                                        : WAIT_NONE;
}

void waits_change(struct trace_samples *samples, struct goroutine_wait *current, struct state_change change)
{
    if (current->type != WAIT_NONE)
        trace_samples_add(
            samples, (struct trace_sample){current->start, change.time - current->start, current->stack,
                                           trace_samples_labels(samples, change.goroutine, current->reason),
                                           current->type});
    /* Time spent runnable often has no stack, and then only what it follows explains it. */
    if (change.state == GO_RUNNABLE && change.reason == EMPTY_STRING)
        change.reason = current->type == TRACE_SYSCALL ? builder_string(samples->builder, "system call")
                                                       : current->reason;
    *current = (struct goroutine_wait){
        change.time, change.stack, change.reason,
        type_of(change.state, profile_string(samples->builder->profile, change.reason))};
}
