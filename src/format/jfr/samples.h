/* The samples of a recording. They wait here until it is known which sample types it has. */
#ifndef FORMAT_JFR_SAMPLES_H
#define FORMAT_JFR_SAMPLES_H

#include "base/error.h"
#include "format/jfr/names.h"

/* Each has a sample type that counts, and most have another for an amount. Best default first. */
enum jfr_measure {
    JFR_EXECUTION,
    JFR_CPU_TIME,
    JFR_WALL,
    JFR_ALLOCATED,
    JFR_LIVE,
    JFR_MONITOR,
    JFR_PARK,
    JFR_MALLOC,
    JFR_NATIVE_LOCK,
    JFR_IN_NATIVE,
    JFR_MEASURES
};

enum jfr_mark { JFR_IS_TRUNCATED = 1, JFR_IS_FIRST = 2, JFR_IS_RUNNING = 4, JFR_IS_SLEEPING = 8 };

/* What equal samples have in common. It has no padding. */
struct jfr_key {
    uint32_t input, measure, stack, class, marks;
    struct jfr_thread thread;
};

struct jfr_sample {
    uint32_t key;
    int64_t time, count, amount;
};

struct jfr_total {
    bool is_enabled;    /* so it has its types even without samples, and can be compared */
    bool lacks_amounts; /* of some samples, so it has only its count */
    int64_t count, amount, truncated;
};

struct jfr_samples {
    struct interner keys;
    ARRAY(struct jfr_sample) list;
    double length;          /* of the chunks so far, in nanoseconds; for the caller to add to */
    size_t thinned_count;   /* how many were left after the last thinning */
    int64_t slice;          /* since then, equal samples within one are one */
    struct interner places; /* a key and a slice, numbered like the list */
    struct jfr_total totals[JFR_MEASURES];
};

/* `time` may be NO_TIME. */
bool jfr_samples_add(struct jfr_samples *samples, struct jfr_key key, int64_t time, int64_t count,
                     int64_t amount, struct error *err);
/* The first that has samples, or JFR_EXECUTION. */
enum jfr_measure jfr_samples_default(const struct jfr_samples *samples);
/* Gives the profile its types and samples. */
void jfr_samples_finish(const struct jfr_samples *samples, struct builder *builder);
void jfr_samples_free(struct jfr_samples *samples);

#endif
