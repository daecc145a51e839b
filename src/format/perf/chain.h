/* The frames of one sample of `perf script`, as they come, leaf first. */
#ifndef FORMAT_PERF_CHAIN_H
#define FORMAT_PERF_CHAIN_H

#include "format/perf/locations.h"

/* All zeros is empty. */
struct perf_chain {
    index_list frames;  /* locations */
    index_list callers; /* the places in `frames` of those into which the frame before was inlined */
    uint64_t address;   /* of the last frame, like the next two */
    bool is_caller, is_inlined;
};

void perf_chain_clear(struct perf_chain *chain);
void perf_chain_add(struct perf_chain *chain, struct perf_locations *locations, struct perf_frame frame);
/* Makes one location of each inlined call and its callers. */
void perf_chain_end(struct perf_chain *chain, struct perf_locations *locations);
void perf_chain_free(struct perf_chain *chain);

#endif
