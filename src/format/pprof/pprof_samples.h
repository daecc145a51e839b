/*
 * The sample records of a pprof file. They are nearly all of its bytes, so they get a decoder of their own.
 * They go straight into the profile, but until the file's tables have arrived, a stack holds the codes of
 * ids in place of locations, and a sample's labels are a number in `label_records`.
 */
#ifndef FORMAT_PPROF_PPROF_SAMPLES_H
#define FORMAT_PPROF_PPROF_SAMPLES_H

#include "base/error.h"
#include "base/text.h"
#include "format/pprof/packed_ids.h"
#include "profile/profile.h"

struct staged_samples {
    struct id_codes codes;
    size_t values_each;
    struct interner label_records; /* each is a Sample message with nothing but labels */
    text_buffer labels;
};

bool staged_add(struct staged_samples *staged, struct profile *profile, struct wire record,
                struct error *err);
/* After the last sample. */
void staged_finish(struct profile *profile);
void staged_free(struct staged_samples *staged);

#endif
