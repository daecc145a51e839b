/*
 * A single is what has a time of its own. As a rule that is a sample. But a trace has millions of events that
 * differ only in time and length, so it is packed: a sample is the sum of such events, and a query sees only
 * the sums. In an event, the first type is 1 and the others are its length, except those that are 0 in the
 * sum. Merging makes a sample of each single.
 */
#ifndef PROFILE_SINGLES_H
#define PROFILE_SINGLES_H

#include "profile/profile.h"

/* Stands for this length or more, and for odd values. Such an event is a sample alone, so no sum can
 * overflow. */
#define LONG_SINGLE INT32_MAX

/* Adds all the samples of a profile, which has at most 32 types. All zeros to begin with. */
struct packer {
    struct interner keys; /* numbered like the samples */
    bool only_sums;       /* the singles and their times are not kept */
};

void packer_add(struct packer *packer, struct profile *profile, struct sample sample, const int64_t *values,
                int64_t time);
void packer_free(struct packer *packer);

static inline bool profile_is_packed(const struct profile *profile)
{
    return profile->singles.count > 0;
}

static inline size_t profile_count_singles(const struct profile *profile)
{
    return profile_is_packed(profile) ? profile->singles.count : profile->samples.count;
}

static inline size_t profile_singles_in(const struct profile *profile, size_t sample)
{
    return profile->single_counts.count ? profile->single_counts.items[sample] : 1;
}

static inline size_t profile_sample_of(const struct profile *profile, size_t single)
{
    return profile_is_packed(profile) ? profile->singles.items[single].sample : single;
}

static inline int64_t profile_single_value(const struct profile *profile, size_t single, size_t type)
{
    int64_t sum = profile_values(profile, profile_sample_of(profile, single))[type];

    if (!profile_is_packed(profile) || !sum || profile->singles.items[single].length == LONG_SINGLE)
        return sum;
    return type ? profile->singles.items[single].length : 1;
}

#endif
