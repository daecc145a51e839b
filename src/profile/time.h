/*
 * When things happened, in nanoseconds. A sample may have a time of its own, whether or not it is a single
 * event. One that has none happened at some time within its input.
 */
#ifndef PROFILE_TIME_H
#define PROFILE_TIME_H

#include "profile/builder.h"
#include "profile/singles.h"

#define NO_TIME INT64_MIN

/* In place of builder_sample. `time` may be NO_TIME. */
void builder_sample_at(struct builder *builder, struct sample sample, const int64_t *values, int64_t time);
/* After the last of those. A lone input may lack its date and length, and then gets them from the times. */
void builder_end_times(struct builder *builder, enum sample_clock clock);
/* In place of that, if samples are apart only for their times: reports add up the equal ones. */
void builder_end_timed_sums(struct builder *builder, enum sample_clock clock);

/* On the clock of its input; NO_TIME if it has none of its own. */
static inline int64_t profile_time(const struct profile *profile, size_t single)
{
    return single < profile->times.count ? profile->times.items[single] : NO_TIME;
}

/*
 * How long the inputs of one side cover, or 0 if one of them does not say; `sides` has the side of each.
 * Inputs with dates may be of several machines at once, so time that they share counts once.
 */
double profile_duration(const struct profile *profile, const uint8_t *sides, enum side side);

#endif
