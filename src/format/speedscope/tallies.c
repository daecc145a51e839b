#include "format/speedscope/tallies.h"

#include <math.h>

#include "profile/time.h"

#define MAX_SPAN 0x1p60

static const struct {
    const char *name, *unit;
} types[KINDS] = {{"samples", "count"}, {"space", "bytes"}, {"time", "nanoseconds"}};

void tallies_cover(struct tallies *tallies, double time)
{
    if (isnan(time))
        return;
    tallies->start = tallies->has_span ? fmin(tallies->start, time) : time;
    tallies->end = tallies->has_span ? fmax(tallies->end, time) : time;
    tallies->has_span = true;
}

void tallies_add(struct tallies *tallies, struct sample sample, enum quantity_kind kind, double weight,
                 double at)
{
    uint32_t index = intern_pair(&tallies->keys, sample.stack, sample.labels);

    if (index >= tallies->all.count)
        array_push(&tallies->all, (struct tally){.sample = sample});
    tallies->all.items[index].weights[kind] += weight;
    if (kind != KIND_TIME)
        return;
    tallies_cover(tallies, at);
    tallies_cover(tallies, at + weight);
    stretches_add(&tallies->stretches, index, at, weight);
}

/* Shares out the tally's rounded time, which is the last type, until none is left. */
static void add_stretches(const struct tallies *tallies, const struct tally *tally, uint32_t first,
                          struct builder *builder, int64_t *time)
{
    int64_t values[KINDS] = {0}, whole = *time;
    double sum = 0;

    for (uint32_t i = first; i != NONE; i = tallies->stretches.all.items[i].next) {
        const struct stretch *stretch = &tallies->stretches.all.items[i];

        sum += stretch->length;

        int64_t left = stretch->next == NONE ? 0 : MAX(whole - llround(sum), 0);

        values[builder->profile->types.count - 1] = *time - left;
        *time = left;
        builder_sample_at(builder, tally->sample, values, llround(stretch->start - tallies->start));
    }
}

void tallies_finish(struct tallies *tallies, const struct reading *reading)
{
    struct builder *builder = reading->builder;
    /* What rounding took from one sample goes to the next, which keeps the total. */
    double carried[KINDS] = {0}, span = tallies->end - tallies->start;
    bool coarse = false, has_times = tallies->stretches.all.count && span < MAX_SPAN;

    intern_free(&tallies->keys);
    stretches_end(&tallies->stretches, reading);
    builder_input(builder, (struct input){.name = builder_string(builder, reading->name),
                                          .duration_nanos = has_times ? llround(span) : 0,
                                          .timing = FROM_ITS_TIME});
    for (int kind = 0; kind < KINDS; kind++)
        if (tallies->used[kind])
            builder_type(builder, types[kind].name, types[kind].unit);
    array_each (tally, &tallies->all) {
        int64_t values[KINDS] = {0};
        size_t count = 0;
        uint32_t first = stretches_first(&tallies->stretches, (size_t)(tally - tallies->all.items));
        bool is_timed = has_times && first != NONE;

        for (int kind = 0; kind < KINDS; kind++) {
            double exact = tally->weights[kind] + carried[kind], whole = fmax(round(exact), 0);

            carried[kind] = exact - whole;
            coarse |= kind != KIND_TIME && fabs(carried[kind]) > 1e-6;
            if (tallies->used[kind])
                values[count++] = (int64_t)whole;
        }
        if (is_timed)
            add_stretches(tallies, tally, first, builder, &values[builder->profile->types.count - 1]);
        if (!is_timed || values[0] || values[1])
            builder_sample(builder, tally->sample, values);
    }
    builder_end_timed_sums(builder, SINCE_START);
    if (coarse)
        reading_warn(reading, "fractional weights were rounded to whole numbers, keeping their total");
}

void tallies_free(struct tallies *tallies)
{
    intern_free(&tallies->keys);
    array_free(&tallies->all);
    stretches_free(&tallies->stretches);
}
