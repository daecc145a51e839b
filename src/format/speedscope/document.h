/* What a speedscope file says. Its members come in any order, so none can be weighed before its end. */
#ifndef FORMAT_SPEEDSCOPE_DOCUMENT_H
#define FORMAT_SPEEDSCOPE_DOCUMENT_H

#include "format/json_formats.h"
#include "format/number_list.h"

enum speedscope_event { SPEEDSCOPE_OPEN, SPEEDSCOPE_CLOSE, SPEEDSCOPE_OTHER };

struct speedscope_profile {
    char *type, *unit;
    uint32_t name;
    double start, end;
    bool has_samples, has_events;
    /* Each sample is its depth, or NAN if it is no list, and its frames. Each event is its type, frame and
     * time. */
    struct number_list samples, weights, events;
    size_t sample_count;
};

struct speedscope_document {
    const struct reading *reading;
    index_list frames; /* the location of each */
    ARRAY(struct speedscope_profile) profiles;
    bool has_shared, has_profiles;
};

/* For a struct json_format, whose state is the document. */
extern const struct json_route speedscope_routes[];
void *speedscope_open(const struct reading *reading);
void speedscope_close(void *state);

void speedscope_free_numbers(struct speedscope_profile *profile);

#endif
