/* Events turn up as the file goes on, and types must come before samples; so samples wait here. */
#ifndef FORMAT_PERF_SAMPLES_H
#define FORMAT_PERF_SAMPLES_H

#include "format/reader.h"
#include "profile/time.h"

struct perf_sample_key {
    uint32_t stack, labels, event;
};

/* Of all the samples with one key. */
struct perf_tally {
    int64_t periods;
    int64_t untimed, untimed_periods;
};

struct perf_hit {
    int64_t time, period;
    uint32_t tally;
};

/* All zeros is none. */
struct perf_samples {
    struct interner keys;
    ARRAY(struct perf_tally) tallies;
    ARRAY(struct perf_hit) hits; /* the samples that have a time */
    int64_t epoch_shift;         /* from perf's clock to the date; 0 if unknown */
};

/* `time` is on perf's clock, or NO_TIME. */
bool perf_samples_add(struct perf_samples *samples, struct perf_sample_key key, int64_t period, int64_t time,
                      struct error *err);
/* Gives the profile, which has its types, its input and its samples. */
void perf_samples_finish(const struct perf_samples *samples, const struct reading *reading);
void perf_samples_free(struct perf_samples *samples);

#endif
