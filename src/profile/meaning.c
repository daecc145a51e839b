#include "profile/meaning.h"

#include "base/text.h"
#include "base/units.h"

/* Every row that matches applies. */
static const struct {
    const char *pattern;
    unsigned traits;
    const char *partner; /* its name has this in place of the pattern's last word */
} names[] = {
    {"sample*", .traits = TYPE_SAMPLES | TYPE_EXACT},
    {"*_samples", .traits = TYPE_SAMPLES | TYPE_EXACT},
    {"events", .traits = TYPE_EXACT},
    {"cpu", .traits = TYPE_EXACT},
    {"cpu*", .traits = TYPE_CPU},
    {"wall*", .traits = TYPE_WALL},
    {"*contentions", .traits = TYPE_WAITS},
    {"parks", .traits = TYPE_WAITS},
    {"*objects", .traits = TYPE_OBJECTS, .partner = "space"},
    {"*space", .partner = "objects"},
    {"inuse_*", .traits = TYPE_SNAPSHOT},
    {"objects", .traits = TYPE_SNAPSHOT},
    {"space", .traits = TYPE_SNAPSHOT},
    {"thread*", .traits = TYPE_SNAPSHOT},
    {"goroutine*", .traits = TYPE_SNAPSHOT},
    {"goroutine", .traits = TYPE_GOROUTINES},
    {"goroutineleak", .traits = TYPE_GOROUTINES},
};

/* A profile that mixes kinds of sample, as JFR does, counts each kind apart. */
static const struct {
    const char *amount, *count;
} counters[] = {
    {"cpu", "cpu_samples"},
    {"wall", "wall_samples"},
    {"alloc_space", "alloc_samples"},
    {"inuse_space", "inuse_samples"},
    {"malloc_space", "malloc_samples"},
    {"delay", "contentions"},
    {"native_delay", "native_contentions"},
    {"park", "parks"},
    {"native_samples", "native_samples"},
};

/* A pattern has at most one star, at either end. */
static bool matches(const char *name, const char *pattern)
{
    size_t stem = strcspn(pattern, "*");

    if (!pattern[stem])
        return text_equal(name, pattern);
    return stem ? strncmp(name, pattern, stem) == 0 : text_ends_with(name, pattern + 1);
}

static bool begins_with_samples(const struct profile *profile)
{
    return profile->types.count && text_equal(profile_type_name(profile, 0), "samples");
}

uint32_t meaning_counter(const struct profile *profile, uint32_t type)
{
    const char *name = profile_type_name(profile, type);

    for (size_t i = 0; i < COUNT_OF(counters) && begins_with_samples(profile); i++) {
        if (!text_equal(name, counters[i].amount) && !text_equal(name, counters[i].count))
            continue;

        uint32_t counter = profile_find_type(profile, counters[i].count);

        return counter == NONE ? 0 : counter;
    }
    return 0;
}

bool meaning_mixes_kinds(const struct profile *profile)
{
    for (uint32_t type = 1; type < profile->types.count; type++)
        if (meaning_counter(profile, type))
            return true;
    return false;
}

/* Whether "samples" are ticks of the processor's clock, and no other type says what they come to. */
static bool samples_stand_for_cpu(const struct profile *profile)
{
    bool is_alone = true;

    for (uint32_t type = 1; type < profile->types.count; type++)
        is_alone &= meaning_counter(profile, type) != 0;
    return is_alone && begins_with_samples(profile) &&
           text_equal(profile_string(profile, profile->period_type.name), "cpu");
}

void meaning_assign(struct profile *profile)
{
    array_each (type, &profile->types) {
        const char *name = profile_string(profile, type->name);

        if (!units_ratio(profile_string(profile, type->unit), "ns", &type->nanos))
            type->nanos = 0;
        type->nanos /= (double)type->divisor;
        type->traits = 0;
        type->partner = NONE;
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            if (!matches(name, names[i].pattern))
                continue;
            type->traits |= names[i].traits;
            if (names[i].partner) {
                int stem = (int)(strlen(name) - strlen(names[i].pattern + 1));
                char *partner = xformat("%.*s%s", stem, name, names[i].partner);

                type->partner = profile_find_type(profile, partner);
                free(partner);
            }
        }
        if (!text_equal(profile_string(profile, type->unit), "count"))
            type->traits &= ~(unsigned)TYPE_EXACT;
    }
    if (samples_stand_for_cpu(profile))
        profile->types.items[0].traits |= TYPE_CPU;
}
