#include "profile/profile.h"

#include "base/text.h"

struct profile *profile_retain(struct profile *profile)
{
    profile->other_holders++;
    return profile;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void free_tables(struct profile *profile)
{
    intern_free(&profile->strings);
    intern_free(&profile->functions);
    intern_free(&profile->locations);
    intern_free(&profile->stacks);
    intern_free(&profile->label_sets);
    array_free(&profile->mappings);
    array_free(&profile->clues);
    array_free(&profile->types);
    array_free(&profile->comments);
    array_free(&profile->marked_sets);
    free(profile->label_units);
    profile_free(profile->course);
    string_list_free(&profile->warnings);
}

/* NOLINTNEXTLINE(misc-no-recursion): a course has none of its own */
void profile_free(struct profile *profile)
{
    if (!profile || profile->other_holders--)
        return;
    if (!profile->is_borrowed)
        free_tables(profile);
    array_free(&profile->samples);
    array_free(&profile->values);
    array_free(&profile->times);
    array_free(&profile->singles);
    array_free(&profile->single_counts);
    array_free(&profile->inputs);
    free(profile);
}

struct profile *profile_borrow(const struct profile *whole)
{
    struct profile *profile = xcalloc(1, sizeof *profile);

    *profile = *whole;
    memset(&profile->samples, 0, sizeof profile->samples);
    memset(&profile->values, 0, sizeof profile->values);
    memset(&profile->times, 0, sizeof profile->times);
    memset(&profile->singles, 0, sizeof profile->singles);
    memset(&profile->single_counts, 0, sizeof profile->single_counts);
    memset(&profile->inputs, 0, sizeof profile->inputs);
    profile->time_nanos = profile->duration_nanos = 0;
    profile->other_holders = 0;
    profile->is_borrowed = true;
    return profile;
}

static uint32_t type_named(const struct profile *profile, const char *name)
{
    for (uint32_t type = 0; type < profile->types.count; type++)
        if (text_equal(profile_type_name(profile, type), name))
            return type;
    return NONE;
}

uint32_t profile_find_type(const struct profile *profile, const char *name)
{
    uint32_t type = NONE;

    if (!*name) {
        if (profile->default_type != EMPTY_STRING)
            type = type_named(profile, profile_string(profile, profile->default_type));
        return type == NONE ? (uint32_t)profile->types.count - 1 : type;
    }
    if (!name[strspn(name, "0123456789")]) {
        unsigned long number = strtoul(name, NULL, 10);

        return number < profile->types.count ? (uint32_t)number : NONE;
    }
    type = type_named(profile, name);
    /* Older heap profiles call "inuse_space" just "space". */
    if (type == NONE && text_starts_with(name, "inuse_"))
        type = type_named(profile, name + strlen("inuse_"));
    return type;
}

size_t profile_count_inputs(const struct profile *profile, enum side side)
{
    size_t count = 0;

    array_each (input, &profile->inputs)
        count += input->side == side;
    return count;
}

bool profile_is_served(const struct profile *profile, enum side side)
{
    array_each (input, &profile->inputs)
        if (input->side == side)
            return input->served != NOT_SERVED;
    return false;
}

const char *profile_type_with_data(const struct profile *profile)
{
    for (size_t i = 0; i < profile->values.count; i++)
        if (profile->values.items[i])
            return profile_type_name(profile, (uint32_t)(i % profile->types.count));
    return NULL;
}

bool profile_type_is_all_zero(const struct profile *profile, uint32_t type)
{
    for (size_t i = 0; i < profile->samples.count; i++)
        if (profile_values(profile, i)[type])
            return false;
    return true;
}
