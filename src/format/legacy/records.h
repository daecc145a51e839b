/* These formats say what their addresses mean only at the end, so samples wait here until then. */
#ifndef FORMAT_LEGACY_RECORDS_H
#define FORMAT_LEGACY_RECORDS_H

#include "format/legacy/memory_map.h"
#include "format/reader.h"
#include "stream/lines.h"

#define RECORD_VALUES 4

struct record {
    int64_t values[RECORD_VALUES];
    size_t first, depth; /* in `addresses`, leaf first */
    uint32_t labels;
};

/* All zeros to begin with, but for `reading` and `leaves_may_repeat`. */
struct records {
    const struct reading *reading;
    ARRAY(struct record) list;
    ARRAY(uint64_t) addresses;
    struct memory_map map;
    bool leaves_may_repeat; /* a signal handler gives the interrupted address, and may unwind to it again */
};

/* Starts a record with no frames. The pointer is good until the next one. */
struct record *records_start(struct records *records);
/* Adds a caller to the last record. */
void records_add_frame(struct records *records, uint64_t address);

/* Drops the second frame of a record, which has one. */
void records_drop_second_frame(struct records *records, struct record *record);

/* Adds the records to the profile, with the location that `locate` gives for each address. */
typedef uint32_t locate_fn(void *context, uint64_t address);
void records_add_located(struct records *records, locate_fn *locate, void *context);
/* The same, by the memory map. */
void records_add_mapped(struct records *records);
void records_free(struct records *records);

#endif
