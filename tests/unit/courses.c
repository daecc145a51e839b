#include "courses.h"

#include <math.h>

#include "profile/time.h"
#include "simulation.h"

#define NOON INT64_C(1767268800000000000)
#define TICK 0.01 /* seconds, and the worth of a sample */
#define HEAP_PERIOD 524288

static const char *const work[][2] = {
    {"main.main", "main.render"},  {"main.main", "main.match"},
    {"main.main", "main.price"},   {"runtime.gcBgMarkWorker", "runtime.gcDrain"},
    {"main.main", "main.reindex"},
};

static uint32_t add_stack(struct builder *builder, const char *root, const char *leaf)
{
    uint32_t locations[] = {builder_named_location(builder, NONE, 0, builder_string(builder, leaf)),
                            builder_named_location(builder, NONE, 0, builder_string(builder, root))};

    return builder_stack(builder, locations, COUNT_OF(locations));
}

static void add_input(struct builder *builder, const char *stem, double at, double length, int64_t period)
{
    char *name = xformat("%s-%02zu", stem, builder->profile->inputs.count + 1);

    builder_input(builder,
                  (struct input){builder_string(builder, name), .time_nanos = NOON + llround(at * 1e9),
                                 .duration_nanos = llround(length * 1e9), .period = period});
    builder->profile->merged = builder->profile->inputs.count > 1;
    free(name);
}

static double rate_of(const struct load_plan *plan, size_t kind, double time)
{
    static const double shares[] = {0.5, 0.3, 0.15, 0.05, 0};
    double burst = 0,
           usual = plan->rate * shares[kind] * (plan->swell ? plan->swell(time / plan->seconds) : 1);

    for (size_t i = 0; i < COUNT_OF(plan->bursts); i++)
        burst += time >= plan->bursts[i].from && time < plan->bursts[i].to ? plan->bursts[i].rate : 0;
    if (kind == 3 && plan->collector_period > 0 && fmod(time + 1, plan->collector_period) < 0.15)
        return 400;
    return kind == 4 ? burst : plan->is_full && burst > 0 ? 0 : usual;
}

static void add_file(struct builder *builder, const struct load_plan *plan, const uint32_t *stacks, double at,
                     uint64_t *seed)
{
    double load = simulation_log_normal(seed, plan->file_spread);

    add_input(builder, "cpu", at, 1, 10000000);
    for (size_t kind = 0; kind < COUNT_OF(work); kind++) {
        int64_t count = simulation_poisson(seed, load * rate_of(plan, kind, at + 0.5));

        builder_sample(builder,
                       (struct sample){stacks[kind], NO_LABELS, (uint32_t)builder->profile->inputs.count - 1},
                       (int64_t[]){count, count * 10000000});
    }
}

struct profile *simulate_course(struct load_plan plan, uint64_t seed)
{
    struct builder builder;
    uint32_t stacks[COUNT_OF(work)];
    int steps = (int)lround(plan.seconds / (plan.file_period > 0 ? plan.file_period : TICK));

    builder_init(&builder);
    builder_type(&builder, "samples", "count");
    builder_type(&builder, "cpu", "nanoseconds");
    for (size_t kind = 0; kind < COUNT_OF(work); kind++)
        stacks[kind] = add_stack(&builder, work[kind][0], work[kind][1]);
    for (int replica = 0; plan.file_period > 0 && replica < MAX(plan.replicas, 1); replica++)
        for (int file = replica ? steps * 3 / 4 : 0; file < steps; file++)
            add_file(&builder, &plan, stacks, file * plan.file_period + replica * 0.01, &seed);
    if (plan.file_period > 0)
        return builder_freeze(&builder);
    add_input(&builder, "trace", 0, plan.seconds, 10000000);
    for (int step = 0; step < steps; step++)
        for (size_t kind = 0; kind < COUNT_OF(work); kind++)
            for (int left = simulation_poisson(&seed, TICK * rate_of(&plan, kind, step * TICK)); left > 0;
                 left--)
                builder_sample_at(&builder, (struct sample){.stack = stacks[kind]}, (int64_t[]){1, 10000000},
                                  llround(step * TICK * 1e9));
    builder_end_times(&builder, SINCE_START);
    return builder_freeze(&builder);
}

struct profile *simulate_heaps(int count, uint64_t seed)
{
    static const char *const names[] = {"main.remember", "main.fill", "main.warm", "main.serve"};
    struct builder builder;
    int leaked = 0;

    builder_init(&builder);
    builder_type(&builder, "alloc_objects", "count");
    builder_type(&builder, "alloc_space", "bytes");
    builder_type(&builder, "inuse_space", "bytes");
    builder.profile->period_type = (struct sample_type){builder_string(&builder, "space"),
                                                        builder_string(&builder, "bytes"), .divisor = 1};
    for (int at = 0; at < count; at++) {
        leaked += simulation_poisson(&seed, 0.7);

        int64_t held[] = {leaked, 12 + 12 * (at % 8), at < 4 ? 16 + 16 * at : 80,
                          simulation_poisson(&seed, 20)};

        add_input(&builder, "heap", at * 10, 0, HEAP_PERIOD);
        for (size_t i = 0; i < COUNT_OF(names); i++)
            builder_sample(
                &builder,
                (struct sample){add_stack(&builder, "main.main", names[i]), NO_LABELS, (uint32_t)at},
                (int64_t[]){at + 1, (at + INT64_C(1)) * 100 * HEAP_PERIOD, held[i] * HEAP_PERIOD});
    }
    return builder_freeze(&builder);
}
