/* One line of time for several inputs, in nanoseconds from the start of the first. */
#ifndef PROFILE_AXIS_H
#define PROFILE_AXIS_H

#include "base/error.h"
#include "profile/time.h"

/* It includes `from`, and `to` only at the end of the axis. */
struct interval {
    int64_t from, to;
};

struct axis {
    const struct profile *profile;
    int64_t length;
    enum sample_clock clock;
    int64_t origin;  /* what that clock showed at the start */
    int64_t *starts; /* of each input; NO_TIME for one that is not on the axis */
};

/*
 * Of the inputs that are `wanted`, an array; NULL stands for the new side. It fails, with the reason, if they
 * have no times or clocks that cannot be compared.
 */
bool axis_find(struct axis *axis, const struct profile *profile, const bool *wanted, struct error *err);
void axis_free(struct axis *axis);

/* An instant for a snapshot. */
struct interval axis_of_input(const struct axis *axis, uint32_t input);
/* An instant, or a stretch for a wait; that of its input if it has no time of its own. */
struct interval axis_of_sample(const struct axis *axis, size_t single);
/* Whether the values of this type are spread over the stretch of their sample. */
bool axis_spreads(const struct profile *profile, uint32_t type);

#endif
