#include "format/perf/samples.h"

/* Each event is a column of every sample. Past so many values, equal samples of one slice of time are one. */
enum { MAX_VALUES = 1 << 25, SLICES = 1000 };

bool perf_samples_add(struct perf_samples *samples, struct perf_sample_key key, int64_t period, int64_t time,
                      struct error *err)
{
    uint32_t index = intern(&samples->keys, &key, sizeof key);

    if (index == samples->tallies.count)
        array_push(&samples->tallies, (struct perf_tally){0});

    struct perf_tally *tally = &samples->tallies.items[index];

    if (__builtin_add_overflow(tally->periods, period, &tally->periods))
        return error_set(err, "the periods add up to more than 64 bits hold");
    if (time == NO_TIME) {
        tally->untimed++;
        tally->untimed_periods += period;
    } else {
        array_push(&samples->hits, (struct perf_hit){time, period, index});
    }
    return true;
}

static const struct perf_sample_key *key_of(const struct perf_samples *samples, uint32_t tally)
{
    return intern_item(&samples->keys, tally);
}

/* A new array with a stack for each tally. Each event has its own copy, so that its rows stay its own. */
static uint32_t *part_stacks(const struct perf_samples *samples, struct profile *profile)
{
    uint32_t *stacks = indices_new(samples->tallies.count);

    for (uint32_t i = 0; i < samples->tallies.count; i++) {
        stacks[i] = key_of(samples, i)->stack;
        if (!key_of(samples, i)->event || !samples->hits.count)
            continue;

        size_t size = intern_size(&profile->stacks, stacks[i]);
        void *copy = intern_space(&profile->stacks, size);

        memcpy(copy, intern_item(&profile->stacks, stacks[i]), size);
        stacks[i] = intern_unseen(&profile->stacks, size);
    }
    return stacks;
}

static void add_hits(const struct perf_samples *samples, struct builder *builder, const uint32_t *stacks,
                     const int64_t *zeros)
{
    struct profile *profile = builder->profile;
    uint32_t *latest = indices_new(samples->tallies.count); /* the sample of each */
    int64_t first = INT64_MAX, last = 0;

    array_each (hit, &samples->hits) {
        first = MIN(first, hit->time);
        last = MAX(last, hit->time);
    }

    int64_t slice = samples->hits.count * profile->types.count > MAX_VALUES && profile->types.count > 4
                        ? (last - first) / SLICES
                        : 0;
    int64_t origin = samples->epoch_shift ? first + samples->epoch_shift : 0;

    array_each (hit, &samples->hits) {
        const struct perf_sample_key *key = key_of(samples, hit->tally);
        uint32_t *sample = &latest[hit->tally];
        int64_t time = origin + (hit->time - first);

        if (*sample == NONE || llabs(time - profile_time(profile, *sample)) > slice) {
            *sample = (uint32_t)profile->samples.count;
            builder_sample_at(builder, (struct sample){stacks[hit->tally], key->labels, 0}, zeros, time);
        }

        int64_t *values = profile->values.items + *sample * profile->types.count;

        values[0]++;
        values[1 + key->event] += hit->period;
    }
    profile->inputs.items[0].duration_nanos = last - first;
    builder_end_timed_sums(builder, samples->epoch_shift ? SINCE_EPOCH : SINCE_START);
    free(latest);
}

void perf_samples_finish(const struct perf_samples *samples, const struct reading *reading)
{
    struct builder *builder = reading->builder;
    int64_t *values = xcalloc(builder->profile->types.count, sizeof *values);
    uint32_t *stacks = part_stacks(samples, builder->profile);

    builder_input(builder, (struct input){.name = builder_string(builder, reading->name)});
    if (samples->hits.count)
        add_hits(samples, builder, stacks, values);
    for (uint32_t i = 0; i < samples->tallies.count; i++) {
        const struct perf_sample_key *key = key_of(samples, i);

        values[0] = samples->tallies.items[i].untimed;
        values[1 + key->event] = samples->tallies.items[i].untimed_periods;
        if (values[0])
            builder_sample(builder, (struct sample){stacks[i], key->labels, 0}, values);
        values[1 + key->event] = 0;
    }
    free(stacks);
    free(values);
}

void perf_samples_free(struct perf_samples *samples)
{
    intern_free(&samples->keys);
    array_free(&samples->tallies);
    array_free(&samples->hits);
}
