/* Runs of location ids as varints: nine tenths of the bytes of a large profile. */
#ifndef FORMAT_PPROF_PACKED_IDS_H
#define FORMAT_PPROF_PACKED_IDS_H

#include "base/intern.h"
#include "format/wire.h"

/* A decoder may scribble on this many places past the last id. */
#define PACKED_IDS_SLACK 8

/* An id below this has the code id - 1. The others are numbered from there on. */
#define FIRST_LARGE_ID 0x80000000U

/* Ids are kept as 32-bit codes. Most files count from 1, and then the code is the location's index. */
struct id_codes {
    uint32_t *next; /* where the next code goes */
    uint32_t largest;
    struct interner large; /* the ids that do not fit */
};

void id_codes_add(struct id_codes *codes, uint64_t id);
uint64_t id_codes_look_up(const struct id_codes *codes, uint32_t code);

/* Fails if the last varint is incomplete, or one is too long. */
bool packed_ids_read(struct wire ids, struct id_codes *codes);
/*
 * The same, several times faster; or false with nothing read, if the processor or the ids do not suit.
 * The field's key and length must lie before the ids.
 */
bool packed_ids_read_vectors(struct wire ids, struct id_codes *codes);

#endif
