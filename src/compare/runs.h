/* The inputs of a comparison as runs, and the test for a difference between the runs of the two sides. */
#ifndef COMPARE_RUNS_H
#define COMPARE_RUNS_H

#include "query/result.h"

/* Fewer runs on either side, and the variation between them cannot be judged. */
#define ENOUGH_RUNS 3
/* Rarer things are tested apart, or their number would cost the power to find what matters. */
#define COMMON_SAMPLES 50
/* No test could tell anything from fewer. */
#define FEWEST_SAMPLES 15
/* A part of the program has a say in the scale from this many samples a side on. */
#define VOTING_SAMPLES 10

enum counting {
    COUNTS_NONE,
    COUNTS_ROUGH, /* estimated, or not independent: good as a floor, but not as the whole noise */
    COUNTS_EXACT,
};

struct run {
    enum side side;
    double total, duration;
    double quantum; /* the value of one sample */
    double factor;  /* makes the run's values comparable with those of the others */
};

struct runs {
    struct run *items; /* numbered like the profile's inputs */
    size_t count, on_side[SIDE_COUNT];
    enum counting counting;
    double worth[SIDE_COUNT]; /* the runs that a shown value stands for: 1, or for slices, as many as last the
                                 range */
    double spread; /* how much a function's cost usually varies between such runs, relative to its mean */
};

/* The run's period in the unit of a type, or 0 if it measures something else. */
double runs_period(const struct result *result, uint32_t input, uint32_t type);

/* From a result without filters. All factors are 1, and the spread is 0. */
struct runs runs_describe(const struct result *result);

/* Sums over runs, of one thing's value in each. */
struct moments {
    double sum[SIDE_COUNT], squares[SIDE_COUNT];
    double counting_noise[SIDE_COUNT];
    double samples;
};

/* At most once for each run. A value of 0 may be left out. */
void moments_add(struct moments *moments, const struct run *run, double value);

/* New moments for each of `count` parts. `part_of_row` is NONE for a row that is in no part. */
struct moments *runs_tally(const struct runs *runs, const struct result *result, const uint32_t *part_of_row,
                           size_t count);

/* In the terms of the base. */
struct difference {
    double mean[SIDE_COUNT];
    double error; /* the standard error of the difference */
    double p;     /* NaN when it cannot be tested */
    bool is_rare;
};

/* `is_own` says that it is the user's code, which is steady. A runtime's work comes in bursts. */
struct difference runs_test(const struct runs *runs, const struct moments *moments, bool is_own);

static inline bool runs_are_enough(const struct runs *runs)
{
    return runs->on_side[SIDE_NEW] >= ENOUGH_RUNS && runs->on_side[SIDE_BASE] >= ENOUGH_RUNS;
}

/* The result's rows run by run: `order` lists them, and each run's end in it is in `ends`. Both are new
 * arrays. */
void runs_sort_rows(const struct result *result, uint32_t **order, uint32_t **ends);

static inline int64_t pair_either(struct pair pair)
{
    return pair.of[SIDE_NEW] + pair.of[SIDE_BASE];
}

#endif
