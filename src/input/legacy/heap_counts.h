/* "OBJECTS: BYTES [OBJECTS: BYTES]", in use and ever allocated, as tcmalloc and jemalloc write them. */
#ifndef INPUT_LEGACY_HEAP_COUNTS_H
#define INPUT_LEGACY_HEAP_COUNTS_H

#include "input/legacy/syntax.h"

struct amount {
    int64_t objects, bytes;
};

struct heap_counts {
    struct amount in_use, allocated;
};

bool heap_counts_take(const char **at, struct heap_counts *counts);
/* The label that gives the mean size of the objects. */
uint32_t heap_size_label(struct builder *builder, struct amount amount);
/* Sets the values of a record, in the order of pprof's sample types. */
void heap_counts_store(struct heap_counts counts, bool with_allocated, struct record *record);

#endif
