#include "profile/time.h"

#include <math.h>

void builder_sample_at(struct builder *builder, struct sample sample, const int64_t *values, int64_t time)
{
    struct profile *profile = builder->profile;

    while (profile->times.count < profile->samples.count) /* earlier samples had none */
        array_push(&profile->times, NO_TIME);
    array_push(&profile->times, time);
    builder_sample(builder, sample, values);
}

void builder_end_times(struct builder *builder, enum sample_clock clock)
{
    struct profile *profile = builder->profile;
    struct input *input = &profile->inputs.items[0];
    int64_t first = INT64_MAX, last = NO_TIME;

    array_each (time, &profile->times) {
        first = *time == NO_TIME ? first : MIN(first, *time);
        last = MAX(last, *time);
    }
    if (!input->duration_nanos && last != NO_TIME &&
        __builtin_sub_overflow(last, first, &input->duration_nanos))
        input->duration_nanos = INT64_MAX;
    if (!input->time_nanos && last != NO_TIME && clock == SINCE_EPOCH)
        input->time_nanos = first;
    profile->time_nanos = input->time_nanos;
    profile->duration_nanos = 0;
    array_each (each, &profile->inputs) {
        each->clock = clock;
        each->has_times = last != NO_TIME;
        if (clock != SINCE_START)
            each->clock_start = clock == SINCE_EPOCH ? each->time_nanos : each->has_times ? first : 0;
        profile->time_nanos = MIN(profile->time_nanos, each->time_nanos);
        if (__builtin_add_overflow(profile->duration_nanos, each->duration_nanos, &profile->duration_nanos))
            profile->duration_nanos = INT64_MAX;
    }
}

void builder_end_timed_sums(struct builder *builder, enum sample_clock clock)
{
    builder_end_times(builder, clock);
    builder->profile->merged = builder->profile->inputs.items[0].has_times;
}

static int compare_starts(const void *left, const void *right, void *context)
{
    return ORDER(((const struct input *)left)->time_nanos, ((const struct input *)right)->time_nanos);
}

double profile_duration(const struct profile *profile, const uint8_t *sides, enum side side)
{
    ARRAY(struct input) inputs = {0};
    /* A date in nanoseconds has more digits than the long double of some systems. */
    __extension__ __int128 nanos = 0, covered = 0; /* up to this date */
    bool known = true;

    for (size_t input = 0; input < profile->inputs.count; input++)
        if (sides[input] == side)
            array_push(&inputs, profile->inputs.items[input]);
    array_sort(&inputs, compare_starts, NULL);
    array_each (input, &inputs) {
        __extension__ __int128 end = (__int128)input->time_nanos + input->duration_nanos;

        known &= input->duration_nanos > 0 || input->time_nanos > 0;
        nanos +=
            input->time_nanos > 0 ? MAX(end - MAX(covered, input->time_nanos), 0) : input->duration_nanos;
        covered = input->time_nanos > 0 ? MAX(covered, end) : covered;
    }
    array_free(&inputs);
    return known ? (double)nanos : 0;
}
