/* Captures of a small service over time, from a fixed seed. */
#ifndef TESTS_COURSES_H
#define TESTS_COURSES_H

#include "support.h"

struct spell {
    double from, to; /* seconds */
    double rate;     /* further samples each second, in main.reindex */
};

struct load_plan {
    double seconds, rate;      /* of samples */
    double (*swell)(double x); /* multiplies the rate, as x goes from 0 to 1; may be NULL */
    double collector_period;   /* in seconds; it then takes 4 cores for 0.15 s */
    struct spell bursts[8];
    bool is_full; /* a burst stops all other work */
    /* For files with no times inside, each 1 s long. */
    double file_period, file_spread;
    int replicas; /* each begins later than the one before */
};

struct profile *simulate_course(struct load_plan plan, uint64_t seed);
/* Heaps 10 s apart: main.remember leaks, main.fill is a sawtooth, main.warm a step, and main.serve level. */
struct profile *simulate_heaps(int count, uint64_t seed);

#endif
