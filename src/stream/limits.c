#include "stream/limits.h"

#include "profile/singles.h"

static bool check_names(const struct profile *profile, struct error *err)
{
    for (uint32_t i = 0; i < intern_count(&profile->strings); i++)
        if (intern_size(&profile->strings, i) > MAX_NAME_LENGTH + 1)
            return error_set_kind(err, ERROR_UNSUPPORTED,
                                  "the name that begins \"%.40s\" is longer than the limit of %zu MB",
                                  profile_string(profile, i), MAX_NAME_LENGTH >> 20);
    return true;
}

static size_t frames_of(const struct profile *profile, uint32_t location)
{
    return MAX(profile_location(profile, location)->line_count, 1);
}

/* Settles nearly every profile without a look inside its stacks. */
static bool frames_surely_fit(const struct profile *profile, size_t max_total)
{
    size_t widest = 1, deepest = 0, total = 0;

    for (uint32_t i = 0; i < intern_count(&profile->locations); i++)
        widest = MAX(widest, frames_of(profile, i));
    array_each (sample, &profile->samples) {
        size_t depth = profile_stack(profile, sample->stack).depth;

        deepest = MAX(deepest, depth);
        total += depth * profile_singles_in(profile, (size_t)(sample - profile->samples.items));
    }
    return deepest <= MAX_STACK_DEPTH / widest && total <= max_total / widest;
}

/* One byte of a sample can stand for any number of inlined frames, so their total has a limit too. */
static bool check_frames(const struct profile *profile, size_t max_total, struct error *err)
{
    size_t total = 0;

    array_each (sample, &profile->samples) {
        struct stack stack = profile_stack(profile, sample->stack);
        size_t frames = 0;

        for (uint32_t i = 0; i < stack.depth; i++)
            frames += frames_of(profile, stack.locations[i]);
        if (frames > MAX_STACK_DEPTH)
            return error_set_kind(err, ERROR_UNSUPPORTED,
                                  "a stack of %zu frames is deeper than the limit of %d", frames,
                                  MAX_STACK_DEPTH);
        total += frames * profile_singles_in(profile, (size_t)(sample - profile->samples.items));
        if (total > max_total)
            return error_set_kind(err, ERROR_UNSUPPORTED,
                                  "its samples have more than %zu frames in all; -max_input raises the limit",
                                  max_total);
    }
    return true;
}

bool limits_check(const struct profile *profile, size_t max_input, struct error *err)
{
    size_t max_total = MAX(max_input, DEFAULT_MAX_INPUT);

    if (profile->types.count > MAX_SAMPLE_TYPES)
        return error_set_kind(err, ERROR_UNSUPPORTED, "%zu sample types are more than the limit of %d",
                              profile->types.count, MAX_SAMPLE_TYPES);
    return check_names(profile, err) &&
           (frames_surely_fit(profile, max_total) || check_frames(profile, max_total, err));
}
