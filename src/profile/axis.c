#include "profile/axis.h"

/* Whatever a file claims, sums of a few such times cannot overflow. */
#define MAX_LENGTH (INT64_MAX / 8)

static int64_t bounded_difference(int64_t later, int64_t earlier)
{
    int64_t difference;

    if (__builtin_sub_overflow(later, earlier, &difference))
        return later > earlier ? MAX_LENGTH : -MAX_LENGTH;
    return CLAMP(difference, -MAX_LENGTH, MAX_LENGTH);
}

static enum sample_clock clock_of(const struct input *input)
{
    return input->time_nanos > 0 ? SINCE_EPOCH : input->has_times ? input->clock : SINCE_START;
}

static int64_t start_of(const struct input *input)
{
    return input->time_nanos > 0 ? input->time_nanos : input->clock_start;
}

static bool check_clocks(const struct profile *profile, const struct input *first, const struct input *other,
                         struct error *err)
{
    if (clock_of(first) == clock_of(other) && clock_of(first) != SINCE_START)
        return true;
    if (!first->has_times && !other->has_times && clock_of(first) == clock_of(other))
        return error_set(err, "this capture has no times: its files have no dates");

    const struct input *undated = clock_of(first) < clock_of(other) ? first : other;

    return error_set(
        err, "%s has no date, so its clock cannot be compared with that of %s; choose one with input=",
        profile_string(profile, undated->name),
        profile_string(profile, (undated == first ? other : first)->name));
}

bool axis_find(struct axis *axis, const struct profile *profile, const bool *wanted, struct error *err)
{
    const struct input *first = NULL;
    size_t count = 0;

    *axis = (struct axis){profile, .origin = INT64_MAX};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];

        if (!(wanted ? wanted[i] : input->side == SIDE_NEW))
            continue;
        if (first && !check_clocks(profile, first, input, err))
            return false;
        first = first ? first : input;
        axis->origin = MIN(axis->origin, start_of(input));
        count++;
    }
    if (!first || (count == 1 && !first->has_times))
        return error_set(err,
                         "this capture has no times: it is one sum. Traces, perf and V8 recordings, logs and "
                         "folders of profiles have them");
    axis->clock = clock_of(first);
    axis->starts = xcalloc(profile->inputs.count, sizeof *axis->starts);
    for (uint32_t i = 0; i < profile->inputs.count; i++) {
        bool is_on = wanted ? wanted[i] : profile->inputs.items[i].side == SIDE_NEW;

        axis->starts[i] =
            is_on ? bounded_difference(start_of(&profile->inputs.items[i]), axis->origin) : NO_TIME;
        if (is_on)
            axis->length = MAX(axis->length, axis_of_input(axis, i).to);
    }
    return true;
}

void axis_free(struct axis *axis)
{
    free(axis->starts);
    axis->starts = NULL;
}

struct interval axis_of_input(const struct axis *axis, uint32_t input)
{
    return (struct interval){axis->starts[input],
                             axis->starts[input] +
                                 CLAMP(axis->profile->inputs.items[input].duration_nanos, 0, MAX_LENGTH)};
}

bool axis_spreads(const struct profile *profile, uint32_t type)
{
    return profile->types.items[type].nanos > 0 && !profile_type_is(profile, type, TYPE_CPU);
}

static int64_t length_of_sample(const struct profile *profile, size_t single)
{
    double longest = 0;

    for (uint32_t type = 0; type < profile->types.count; type++) {
        double nanos = (double)profile_single_value(profile, single, type) * profile->types.items[type].nanos;

        if (axis_spreads(profile, type) && nanos > longest)
            longest = nanos;
    }
    return longest < (double)MAX_LENGTH ? (int64_t)longest : MAX_LENGTH;
}

struct interval axis_of_sample(const struct axis *axis, size_t single)
{
    const struct profile *profile = axis->profile;
    uint32_t index = profile->samples.items[profile_sample_of(profile, single)].input;
    const struct input *input = &profile->inputs.items[index];

    if (profile_time(profile, single) == NO_TIME)
        return axis_of_input(axis, index);

    int64_t time =
        axis->starts[index] + bounded_difference(profile_time(profile, single), input->clock_start);
    int64_t length = input->timing == AT_ITS_TIME ? 0 : length_of_sample(profile, single);

    return input->timing == UNTIL_ITS_TIME ? (struct interval){time - length, time}
                                           : (struct interval){time, time + length};
}
