/*
 * The sample records of a pprof file. They are nearly all of its bytes, so they get a decoder of their own,
 * and wait here in a compact form until the tables that they refer to have arrived.
 */
#ifndef INPUT_PPROF_SAMPLES_H
#define INPUT_PPROF_SAMPLES_H

#include "base/error.h"
#include "base/intern.h"
#include "base/text.h"
#include "input/wire.h"

/* A location id below this stands for itself. The others are numbered from here, in `large_ids`. */
#define FIRST_LARGE_ID 0x80000000U

struct staged_sample {
    uint32_t depth;
    uint32_t labels; /* in `label_records` */
};

struct staged_samples {
    ARRAY(struct staged_sample) samples;
    index_list ids; /* of all samples, back to back */
    ARRAY(int64_t) values;
    size_t values_each;
    struct interner large_ids;
    struct interner label_records; /* each is a Sample message with nothing but labels */
    text_buffer labels;
};

bool staged_add(struct staged_samples *staged, struct wire record, struct error *err);
void staged_free(struct staged_samples *staged);

#endif
