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
        array_push(&tallies->all, (struct tally){sample, .first_stretch = NONE, .last_stretch = NONE});

    struct tally *tally = &tallies->all.items[index];
    uint32_t stretch = (uint32_t)tallies->stretches.count;

    tally->weights[kind] += weight;
    if (kind != KIND_TIME)
        return;
    tallies_cover(tallies, at);
    tallies_cover(tallies, at + weight);
    if (tally->last_stretch == NONE)
        tally->first_stretch = stretch;
    else
        tallies->stretches.items[tally->last_stretch].next = stretch;
    tally->last_stretch = stretch;
    array_push(&tallies->stretches, (struct stretch){at, weight, NONE});
}

/* Shares out the tally's rounded time, which is the last type, until none is left. */
static void add_stretches(const struct tallies *tallies, const struct tally *tally, struct builder *builder,
                          int64_t *time)
{
    int64_t values[KINDS] = {0}, whole = *time;
    double sum = 0;

    for (uint32_t i = tally->first_stretch; i != NONE; i = tallies->stretches.items[i].next) {
        const struct stretch *stretch = &tallies->stretches.items[i];

        sum += stretch->length;

        int64_t left = stretch->next == NONE ? 0 : MAX(whole - llround(sum), 0);

        values[builder->profile->types.count - 1] = *time - left;
        *time = left;
        builder_sample_at(builder, tally->sample, values, llround(stretch->start - tallies->start));
    }
}

void tallies_finish(const struct tallies *tallies, const struct reading *reading)
{
    struct builder *builder = reading->builder;
    /* What rounding took from one sample goes to the next, which keeps the total. */
    double carried[KINDS] = {0}, span = tallies->end - tallies->start;
    bool coarse = false, has_times = tallies->stretches.count && span < MAX_SPAN;

    builder_input(builder, (struct input){.name = builder_string(builder, reading->name),
                                          .duration_nanos = has_times ? llround(span) : 0,
                                          .timing = FROM_ITS_TIME});
    for (int kind = 0; kind < KINDS; kind++)
        if (tallies->used[kind])
            builder_type(builder, types[kind].name, types[kind].unit);
    array_each (tally, &tallies->all) {
        int64_t values[KINDS] = {0};
        size_t count = 0;
        bool is_timed = has_times && tally->first_stretch != NONE;

        for (int kind = 0; kind < KINDS; kind++) {
            double exact = tally->weights[kind] + carried[kind], whole = fmax(round(exact), 0);

            carried[kind] = exact - whole;
            coarse |= kind != KIND_TIME && fabs(carried[kind]) > 1e-6;
            if (tallies->used[kind])
                values[count++] = (int64_t)whole;
        }
        if (is_timed)
            add_stretches(tallies, tally, builder, &values[builder->profile->types.count - 1]);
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
    array_free(&tallies->stretches);
}
