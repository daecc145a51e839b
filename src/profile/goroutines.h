/* What marks a profile of goroutines, and the labels that a dump gives them. */
#ifndef PROFILE_GOROUTINES_H
#define PROFILE_GOROUTINES_H

#include "base/text.h"
#include "profile/profile.h"

#define STATE_LABEL "state"
#define WAITED_LABEL "waited" /* in minutes */
#define CREATOR_LABEL "created_by"

static inline bool profile_counts_goroutines(const struct profile *profile)
{
    const char *name = profile->types.count == 1 ? profile_type_name(profile, 0) : "";

    return text_equal(name, "goroutine") || text_equal(name, "goroutineleak");
}

#endif
