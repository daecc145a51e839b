/* What each thread did, and when: the samples of a trace, kept to a number that fits in memory. */
#ifndef FORMAT_CHROME_TRACE_STRETCHES_H
#define FORMAT_CHROME_TRACE_STRETCHES_H

#include "format/call_paths.h"
#include "format/chrome_trace/threads.h"
#include "format/reader.h"

enum chrome_measure { MEASURE_BUSY, MEASURE_IDLE /* V8's samples */, MEASURE_SPAN, MEASURE_ASYNC };

struct chrome_activity {
    uint32_t path, thread;
    uint32_t category, detail; /* strings */
    uint32_t measure;
};

struct chrome_stretch {
    int64_t start, length;
    uint32_t activity;
    uint32_t count; /* of those that it joins */
};

/* All zeros is none. */
struct chrome_stretches {
    struct call_paths paths;
    struct interner activities;
    index_list latest; /* stretch of each activity, or NONE */
    ARRAY(struct chrome_stretch) all;
    unsigned measures; /* a bit for each that occurs */
    bool has_range;
    int64_t start, end;
    int64_t slice; /* stretches of one activity that begin within one such are joined; or 0 */
};

/* The trace went on from `start` to `end`. Best told before the stretches come. */
void chrome_stretches_cover(struct chrome_stretches *stretches, int64_t start, int64_t end);
uint32_t chrome_stretches_activity(struct chrome_stretches *stretches, struct chrome_activity activity);
/* Those of one activity should come in the order of time. */
void chrome_stretches_add(struct chrome_stretches *stretches, uint32_t activity, int64_t start, int64_t end);
/* Gives the profile its types, its input and its samples. `date` is that of time 0, or 0 if unknown. */
bool chrome_stretches_finish(struct chrome_stretches *stretches, struct chrome_threads *threads, int64_t date,
                             const struct reading *reading, struct error *err);
void chrome_stretches_free(struct chrome_stretches *stretches);

#endif
