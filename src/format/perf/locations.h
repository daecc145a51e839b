/* Turns the frames of `perf script` into a profile's locations, functions and mappings. */
#ifndef FORMAT_PERF_LOCATIONS_H
#define FORMAT_PERF_LOCATIONS_H

#include "format/perf/frame.h"
#include "format/perf/maps.h"

struct perf_locations {
    struct builder *builder;
    struct perf_maps maps;
    int64_t pid; /* of the sample being read */
    struct interner objects;
    index_list mappings; /* for each object */
    ARRAY(struct line) lines;
    text_buffer name;
    uint32_t recent[4093]; /* locations, by the remainder of their address */
};

void perf_locations_init(struct perf_locations *locations, struct builder *builder);
uint32_t perf_locations_add(struct perf_locations *locations, struct perf_frame frame, bool is_caller);
/* One location with the lines of all, where the last is. */
uint32_t perf_locations_join(struct perf_locations *locations, const uint32_t *parts, size_t count);
/* The same location, with a place in the source. */
uint32_t perf_locations_place(struct perf_locations *locations, uint32_t index, struct perf_text file,
                              int32_t number);
void perf_locations_free(struct perf_locations *locations);

#endif
