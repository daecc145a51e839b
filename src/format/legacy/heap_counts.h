/* "OBJECTS: BYTES [OBJECTS: BYTES]", in use and ever allocated, as tcmalloc and jemalloc write them. */
#ifndef FORMAT_LEGACY_HEAP_COUNTS_H
#define FORMAT_LEGACY_HEAP_COUNTS_H

#include "format/legacy/syntax.h"

struct amount {
    int64_t objects, bytes;
};

struct heap_counts {
    struct amount in_use, allocated;
};

/* How the counts of one file are to be read. */
struct heap_kind {
    bool (*unsample)(struct amount *amount, int64_t period, struct error *err);
    int64_t period;
    bool with_allocated;
    bool plain_type_names; /* no "inuse_" where there is no "alloc_" to tell it from */
};

bool heap_counts_take(const char **at, struct heap_counts *counts);
/* The label that gives the mean size of the objects. */
uint32_t heap_size_label(struct builder *builder, struct amount amount);
/* Adds the sample types, the input, and the frames to drop. */
void heap_describe(const struct reading *reading, struct heap_kind kind, const char *drop_frames);
/* Gives the last record its label, and its values in the order of those types. */
bool heap_counts_store(struct records *records, struct heap_kind kind, struct heap_counts counts,
                       struct error *err);

#endif
