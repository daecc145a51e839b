/* How a reading goes through a series of snapshots. doc/time.md gives the rules. */
#ifndef ANALYSIS_SHAPE_H
#define ANALYSIS_SHAPE_H

#include "profile/axis.h"

enum shape_kind { SHAPE_LEVEL, SHAPE_STEP, SHAPE_SAWTOOTH, SHAPE_GROWING };

struct shape {
    enum shape_kind kind;
    double rate; /* of its floor, per second; 0 unless it is growing */
};

/* Each value was read at the start of its interval. `quantum` is the value of one sample, or 0. */
struct shape shape_find(const double *values, const struct interval *times, size_t count, double quantum);
const char *shape_name(enum shape_kind kind);

#endif
