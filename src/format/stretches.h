/*
 * When each stack ran. A sample with a time takes several times the room of its text, so past
 * MAX_STRETCHES those of one stack that begin within a slot of time become one. Sums stay exact.
 */
#ifndef FORMAT_STRETCHES_H
#define FORMAT_STRETCHES_H

#include "format/reader.h"

struct stretch {
    double start, length; /* in nanoseconds */
    uint32_t count;       /* of the samples in it */
    union {
        uint32_t owner;
        uint32_t next; /* after stretches_end: of the same owner, or NONE */
    };
};

/* All zeros is none. */
struct stretches {
    ARRAY(struct stretch) all;
    index_list of_owners; /* the last of each, or NONE; after stretches_end, the first */
    size_t owner_count;   /* that have any */
    double slot;          /* 0 while all are apart */
    unsigned widenings;
};

/* `owner` is a small number for the stack. */
void stretches_add(struct stretches *stretches, uint32_t owner, double start, double length);
/* Warns if any were joined. */
void stretches_end(struct stretches *stretches, const struct reading *reading);
void stretches_free(struct stretches *stretches);

/* After stretches_end. NONE if there is none. */
static inline uint32_t stretches_first(const struct stretches *stretches, size_t owner)
{
    return owner < stretches->of_owners.count ? stretches->of_owners.items[owner] : NONE;
}

#endif
