/* A recording is a run of chunks, each of which stands alone. One at a time is in memory. */
#ifndef FORMAT_JFR_CHUNK_H
#define FORMAT_JFR_CHUNK_H

#include "format/jfr/values.h"
#include "stream/stream.h"

#define JFR_MAGIC "FLR\0"
enum { JFR_MAGIC_SIZE = 4 };

enum jfr_ending {
    JFR_WHOLE,
    JFR_UNFINISHED, /* its writer was still at it, or was killed */
    JFR_CUT,
};

struct jfr_chunk {
    enum jfr_ending ending;
    struct jfr_bytes records; /* in the stream's window; none if too little of the chunk is there */
    int64_t start, duration;  /* in nanoseconds */
    uint64_t start_ticks;
    double ticks_per_nano;
    struct jfr_values values;
};

/* Consumes the chunk that the stream is at. Either way, the caller frees it before the stream moves on. */
bool jfr_chunk_read(struct jfr_chunk *chunk, struct stream *stream, struct error *err);
void jfr_chunk_free(struct jfr_chunk *chunk);
/* Moves to the next chunk or the end, past whatever else is there. */
bool jfr_chunk_seek(struct stream *stream, struct error *err);

/* Returns false at the end, and if what is left is no record. */
bool jfr_take_record(struct jfr_bytes *records, uint64_t *type_id, struct jfr_bytes *body);

/* In nanoseconds since the epoch. */
int64_t jfr_chunk_time(const struct jfr_chunk *chunk, uint64_t ticks);
/* The nanoseconds of a span of time that began at those ticks. */
int64_t jfr_chunk_span(const struct jfr_chunk *chunk, uint64_t ticks, struct jfr_value span);

#endif
