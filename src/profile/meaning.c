#include "profile/meaning.h"

#include <fnmatch.h>

#include "base/text.h"
#include "base/units.h"

/* Every row that matches applies. */
static const struct {
    const char *pattern;
    unsigned traits;
    const char *partner; /* its name has this in place of the pattern's last word */
} names[] = {
    {"sample*", .traits = TYPE_SAMPLES | TYPE_EXACT},
    {"events", .traits = TYPE_EXACT},
    {"cpu", .traits = TYPE_EXACT},
    {"cpu*", .traits = TYPE_CPU},
    {"wall*", .traits = TYPE_WALL},
    {"contentions", .traits = TYPE_WAITS},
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
            if (fnmatch(names[i].pattern, name, 0) != 0)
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
}
