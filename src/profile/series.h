/* Whether several inputs follow one process through time, or show several processes at once. */
#ifndef PROFILE_SERIES_H
#define PROFILE_SERIES_H

#include "profile/profile.h"

enum arrangement {
    INPUTS_SINGLE,
    INPUTS_UNDATED,  /* nothing tells */
    INPUTS_SERIES,   /* one after another */
    INPUTS_REPLICAS, /* taken together */
};

/* Of the inputs that are `wanted`, an array; NULL stands for the new side. */
enum arrangement series_judge(const struct profile *profile, const bool *wanted);
/* Whether each input has a reading of this type, of what is held or was counted so far. A sum over a series
 * of readings means nothing. */
bool series_has_readings(const struct profile *profile, uint32_t type);

#endif
