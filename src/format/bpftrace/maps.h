/* What bpftrace printed of its maps, and the samples that it comes to. */
#ifndef FORMAT_BPFTRACE_MAPS_H
#define FORMAT_BPFTRACE_MAPS_H

#include "format/bpftrace/frames.h"
#include "format/reader.h"

/* A part of a key that is not empty. */
struct bpftrace_field {
    uint32_t position; /* from 1 */
    uint32_t text;     /* a string, or NONE in a stack */
    uint32_t stack;
};

enum bpftrace_shape { SHAPE_NUMBER, SHAPE_STATS, SHAPE_HISTOGRAM };

/* A key with its value, or with one bucket of its histogram. */
struct bpftrace_entry {
    uint32_t map, key;
    uint32_t bucket;   /* a string */
    uint32_t printing; /* of its map, from 1 */
    int64_t value;
    int64_t count; /* of stats() */
};

/* What lies between an entry and the one before it. */
enum bpftrace_gap { GAP_NONE, GAP_BLANK, GAP_TEXT };

struct bpftrace_map {
    enum bpftrace_shape shape;
    bool has_stacks;
    uint32_t printings;
    int64_t last_rank;
    bool has_repeats, has_fallen; /* from one printing to the next */
    uint32_t first_type;
};

/* Starts as zeros, but for the builder of the frames. */
struct bpftrace_maps {
    struct bpftrace_frames frames;
    struct interner names;   /* of the maps, with a byte for the shape in front */
    struct interner stacks;  /* lists of the lines of frames, leaf first */
    struct interner keys;    /* lists of fields */
    struct interner printed; /* a map, a printing and a key */
    ARRAY(struct bpftrace_map) all;
    ARRAY(struct bpftrace_entry) entries;
};

uint32_t bpftrace_maps_find(struct bpftrace_maps *maps, const char *name, enum bpftrace_shape shape);
/* Gives the entries from `first` on, which have one key, their printing. bpftrace sorts keys by `rank`. */
void bpftrace_maps_place(struct bpftrace_maps *maps, size_t first, int64_t rank, enum bpftrace_gap gap);
/* Gives the profile its types, its input and its samples. */
bool bpftrace_maps_finish(struct bpftrace_maps *maps, const struct reading *reading, struct error *err);
void bpftrace_maps_free(struct bpftrace_maps *maps);

#endif
