/* What marks a profile of goroutines, and the labels that a dump gives them. */
#ifndef PROFILE_GOROUTINES_H
#define PROFILE_GOROUTINES_H

#include "profile/profile.h"

#define STATE_LABEL "state"
#define WAITED_LABEL "waited" /* in minutes */
#define CREATOR_LABEL "created_by"

static inline bool profile_counts_goroutines(const struct profile *profile)
{
    return profile->types.count == 1 && profile_type_is(profile, 0, TYPE_GOROUTINES);
}

static inline bool profile_has_goroutine_ids(const struct profile *profile)
{
    return false;
}

#endif
