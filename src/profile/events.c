#include "profile/events.h"

#include "base/units.h"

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

struct event_types profile_event_types(const struct profile *profile, uint32_t wanted)
{
    if (!profile_has_events(profile))
        return (struct event_types){NONE, NONE};

    uint32_t type =
        units_is_time(profile_type_unit(profile, wanted)) ? wanted : profile_find_type(profile, "");

    return (struct event_types){units_is_time(profile_type_unit(profile, type)) ? type : NONE,
                                profile_find_type(profile, FAILED_TYPE)};
}

bool profile_is_other_event(const struct profile *profile, struct event_types types, size_t sample)
{
    const int64_t *values = profile_values(profile, sample);

    if (types.duration == NONE || values[types.duration])
        return false;
    for (uint32_t type = 1; type < profile->types.count; type++)
        if (values[type] && type != types.failed)
            return true;
    return false;
}
