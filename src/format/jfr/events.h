/* Which events become samples. All others, such as environment variables, are passed over unread. */
#ifndef FORMAT_JFR_EVENTS_H
#define FORMAT_JFR_EVENTS_H

#include "format/jfr/chunk.h"
#include "format/jfr/settings.h"

struct jfr_events {
    struct jfr_names names;
    struct jfr_settings settings;
    struct jfr_samples samples;

    uint32_t input; /* that the next chunk's samples belong to */
    struct interner
        allocating; /* inputs' threads, numbered like the times of their first allocation samples */
    ARRAY(int64_t) first_times;
    int64_t first_count, first_bytes;

    size_t incomplete, negative; /* events that lack some of their stack; that are left out for their value */
    int64_t lost_cpu_samples;
    bool has_lost_data;
};

bool jfr_events_read(struct jfr_events *events, struct jfr_chunk *chunk, const struct progress *progress,
                     struct error *err);
void jfr_events_free(struct jfr_events *events);

#endif
