/* Heap profiles in text hold what was sampled. This estimates what was allocated. */
#ifndef FORMAT_HEAP_SAMPLING_H
#define FORMAT_HEAP_SAMPLING_H

#include <math.h>

#include "base/error.h"

/* With one sample every `rate` bytes on average, an object is seen with probability 1 - e^(-size/rate). */
static inline bool heap_unsample(int64_t *objects, int64_t *bytes, int64_t rate, struct error *err)
{
    if (!*objects || !*bytes) {
        *objects = *bytes = 0;
    } else if (rate > 1) {
        double size = (double)*bytes / (double)*objects;
        double scale = 1 / (1 - exp(-size / (double)rate));
        double all_objects = (double)*objects * scale, all_bytes = (double)*bytes * scale;

        if (!(fabs(all_objects) < 0x1p63 && fabs(all_bytes) < 0x1p63))
            return error_set(err, "a value overflows 64 bits when scaled");
        *objects = (int64_t)all_objects;
        *bytes = (int64_t)all_bytes;
    }
    return true;
}

#endif
