#include "profile/events.h"

void builder_event(struct builder *builder, struct sample sample, const int64_t *values, int64_t time)
{
    struct profile *profile = builder->profile;

    while (profile->times.count < profile->samples.count) /* merged with samples that are no events */
        array_push(&profile->times, NO_TIME);
    array_push(&profile->times, time);
    builder_sample(builder, sample, values);
}

void builder_end_events(struct builder *builder, enum event_clock clock)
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
    input->has_events = true;
    input->clock = clock;
    profile->time_nanos = input->time_nanos;
    profile->duration_nanos = input->duration_nanos;
}

bool profile_has_events(const struct profile *profile)
{
    array_each (input, &profile->inputs)
        if (!input->has_events)
            return false;
    return profile->inputs.count > 0;
}
