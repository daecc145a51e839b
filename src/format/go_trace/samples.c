#include "format/go_trace/samples.h"

#include "profile/time.h"

/* A trace does not state the rate, but pprof.StartCPUProfile always asks for 100 Hz. */
enum { CPU_SAMPLE_NANOS = 10 * 1000 * 1000 };

static const char *const type_names[TRACE_TYPES] = {"events", "sched", "sync", "syscall",
                                                    "net",    "cpu",   "wall"};

void trace_samples_init(struct trace_samples *samples, struct builder *builder)
{
    /* Much of the time spent runnable has no stack, and would otherwise be in the total but in no row. */
    uint32_t location = builder_named_location(builder, NONE, 0, builder_string(builder, "<no stack>"));

    *samples = (struct trace_samples){builder, .no_stack = builder_stack(builder, &location, 1)};
    samples->goroutine_key = builder_string(builder, "goroutine");
    samples->reason_key = builder_string(builder, "reason");
    for (int type = 0; type < TRACE_TYPES; type++)
        builder_type(builder, type_names[type], type ? "nanoseconds" : "count");
    builder->profile->default_type = builder_string(builder, type_names[TRACE_SCHED]);
}

uint32_t trace_samples_labels(struct trace_samples *samples, int64_t goroutine, uint32_t reason)
{
    struct label labels[2];
    size_t count = 0;

    if (reason != EMPTY_STRING)
        labels[count++] = (struct label){.key = samples->reason_key, .text = reason};
    /* A number, since tagfocus=goroutine=12 is a range. CPU time outside any goroutine has the id 0. */
    if (goroutine)
        labels[count++] = (struct label){.key = samples->goroutine_key, .text = NONE, .number = goroutine};
    return builder_labels(samples->builder, labels, count);
}

static void pack_last(struct trace_samples *samples, bool is_wall_too)
{
    struct trace_sample last = samples->last;
    int64_t values[TRACE_TYPES] = {
        [TRACE_EVENTS] = last.type != TRACE_WALL, [TRACE_WALL] = is_wall_too ? last.length : 0};

    if (last.type == TRACE_EVENTS)
        return;
    values[last.type] = last.length;
    packer_add(&samples->packer, samples->builder->profile, (struct sample){last.stack, last.labels, 0},
               values, last.start);
    samples->last.type = TRACE_EVENTS;
}

void trace_samples_add(struct trace_samples *samples, struct trace_sample added)
{
    const struct trace_sample *last = &samples->last;

    added.stack = added.stack == NONE ? samples->no_stack : added.stack;

    /* Many waits are the same in wall as in their own type, and one event serves both. */
    bool is_twin = added.type == TRACE_WALL && (last->type == TRACE_SYNC_WAIT || last->type == TRACE_NET) &&
                   last->start == added.start && last->length == added.length && last->stack == added.stack &&
                   last->labels == added.labels;

    pack_last(samples, is_twin);
    if (!is_twin)
        samples->last = added;
}

void trace_samples_add_cpu(struct trace_samples *samples, int64_t goroutine, int64_t time, uint32_t stack)
{
    trace_samples_add(samples, (struct trace_sample){time, CPU_SAMPLE_NANOS, stack,
                                                     trace_samples_labels(samples, goroutine, EMPTY_STRING),
                                                     TRACE_CPU});
    samples->has_cpu = true;
}

static void drop_cpu(struct profile *profile)
{
    int64_t *to = profile->values.items;

    for (size_t i = 0; i < profile->samples.count; i++, to += TRACE_TYPES - 1) {
        const int64_t *from = profile_values(profile, i);

        memmove(to, from, TRACE_CPU * sizeof *to);
        to[TRACE_CPU] = from[TRACE_WALL];
    }
    profile->values.count -= profile->samples.count;
    profile->types.items[TRACE_CPU] = profile->types.items[TRACE_WALL];
    profile->types.count--;
}

bool trace_samples_finish(struct trace_samples *samples, int64_t shift, const struct progress *progress,
                          struct error *err)
{
    struct profile *profile = samples->builder->profile;

    pack_last(samples, false);
    if (!samples->has_cpu)
        drop_cpu(profile);
    for (size_t i = 0; i < profile->times.count; i++) {
        profile->times.items[i] += shift;
        if (!progress_step(progress, "Reading", i, profile->times.count, err))
            return false;
    }
    return true;
}

void trace_samples_free(struct trace_samples *samples)
{
    packer_free(&samples->packer);
}
