#include "profile/events.h"

#include "base/units.h"

void builder_end_events(struct builder *builder, enum sample_clock clock)
{
    builder_end_times(builder, clock);

    struct input *input = &builder->profile->inputs.items[0];

    input->has_events = true;
    input->timing = input->timing == AT_ITS_TIME ? FROM_ITS_TIME : input->timing;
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
        return (struct event_types){NONE, NONE, NONE};

    uint32_t type =
        units_is_time(profile_type_unit(profile, wanted)) ? wanted : profile_find_type(profile, "");

    return (struct event_types){units_is_time(profile_type_unit(profile, type)) ? type : NONE,
                                profile_find_type(profile, FAILED_TYPE), profile_find_type(profile, "wall")};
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

bool profile_is_other_measure(const struct profile *profile, struct event_types types, uint32_t type,
                              size_t sample)
{
    const int64_t *values = profile_values(profile, sample);

    return types.wall != NONE && !values[type] && (type == types.wall || !values[0]);
}

const char *profile_wall_hint(const struct profile *profile, uint32_t type)
{
    struct event_types types = profile_event_types(profile, type);

    return types.wall != NONE && types.duration == type &&
                   !profile_type_is(profile, type, TYPE_CPU | TYPE_WALL)
               ? "sleeps are in sample_index=wall"
               : "";
}
