#include "format/jfr/chunk.h"

#include <math.h>

/* Where the parts of the header lie. */
enum {
    AT_MAJOR = 4,
    AT_MINOR = 6,
    AT_SIZE = 8,
    AT_POOLS = 16,
    AT_METADATA = 24,
    AT_START = 32,
    AT_DURATION = 40,
    AT_TICKS = 48,
    AT_FREQUENCY = 56,
    AT_STATE = 64,
    AT_FLAGS = 67,
    HEADER_SIZE = 68
};

enum { METADATA_ID, CHECKPOINT_ID };
enum { MAJOR = 2, KNOWN_FLAGS = 3 };
/* The purpose of the checkpoint with which JDK 14 and later end each flush. */
enum { ENDS_FLUSH = 3 };
/* Real recordings read each byte of their constants a few times. */
enum { ALLOWANCE_PER_BYTE = 64, LEAST_ALLOWANCE = 16 << 20 };

/* Over a century, and small enough to add up. */
#define MAX_NANOS ((int64_t)1 << 62)
#define MAX_OFFSET 0x1p60

static uint64_t big_endian(const uint8_t *at, size_t size)
{
    uint64_t value = 0;

    while (size--)
        value = value << 8 | *at++;
    return value;
}

bool jfr_take_record(struct jfr_bytes *records, uint64_t *type_id, struct jfr_bytes *body)
{
    *body = *records;

    uint64_t size = jfr_varint(body);

    *type_id = jfr_varint(body);
    if (body->is_spoilt || size > jfr_left(records) || size < (size_t)(body->at - records->at))
        return false;
    body->end = records->at += size;
    return true;
}

static int64_t bounded(double nanos)
{
    return (int64_t)fmax(fmin(nanos, MAX_OFFSET), -MAX_OFFSET);
}

int64_t jfr_chunk_time(const struct jfr_chunk *chunk, uint64_t ticks)
{
    return chunk->start + bounded((double)(int64_t)(ticks - chunk->start_ticks) / chunk->ticks_per_nano);
}

int64_t jfr_chunk_span(const struct jfr_chunk *chunk, uint64_t ticks, struct jfr_value span)
{
    int64_t length = jfr_number(&chunk->values, span);

    if (span.field && span.field->nanos)
        return bounded((double)length * (double)span.field->nanos);
    /* Each end is rounded, as by the JDK, so that the sums agree to the nanosecond. */
    return jfr_chunk_time(chunk, ticks + (uint64_t)length) - jfr_chunk_time(chunk, ticks);
}

/* Of a chunk that lacks its end, keeps what was flushed, since the constants of that are there. */
static void keep_flushed(struct jfr_chunk *chunk)
{
    struct jfr_bytes rest = chunk->records, body;
    bool has_metadata = false;
    uint64_t id;

    chunk->records.end = chunk->records.at;
    while (jfr_take_record(&rest, &id, &body)) {
        uint64_t ticks = jfr_varint(&body);

        jfr_varint(&body);
        jfr_varint(&body);
        has_metadata |= id == METADATA_ID;
        if (id == CHECKPOINT_ID && has_metadata && jfr_byte(&body) == ENDS_FLUSH) {
            chunk->records.end = rest.at;
            chunk->duration = MAX(jfr_chunk_time(chunk, ticks) - chunk->start, 0);
        }
    }
}

static bool read_tables(struct jfr_chunk *chunk, const struct progress *progress, struct error *err)
{
    struct jfr_bytes rest = chunk->records, body, metadata = {0};
    ARRAY(struct jfr_bytes) checkpoints = {0};
    uint64_t id;

    while (jfr_take_record(&rest, &id, &body)) {
        if (id == METADATA_ID) /* a later one has all the types of an earlier */
            metadata = body;
        if (id == CHECKPOINT_ID)
            array_push(&checkpoints, body);
    }
    chunk->values.end = rest.end;
    chunk->values.allowance = LEAST_ALLOWANCE + ALLOWANCE_PER_BYTE * (int64_t)jfr_left(&chunk->records);

    bool ok =
        (!jfr_left(&rest) || error_set(err, "the size of a record is wrong")) &&
        ((metadata.at && checkpoints.count) || error_set(err, "it lacks its metadata or constants")) &&
        (jfr_metadata_read(&chunk->values.metadata, metadata) || error_set(err, "its metadata is malformed"));

    for (size_t i = 0; ok && i < checkpoints.count; i++)
        ok = (jfr_add_pools(&chunk->values, checkpoints.items[i]) ||
              error_set(err, "a pool of constants is malformed")) &&
             progress_step(progress, "Reading", i, checkpoints.count, err);
    array_free(&checkpoints);
    return ok;
}

static bool read_header(struct jfr_chunk *chunk, const uint8_t *header, struct error *err)
{
    unsigned major = (unsigned)big_endian(header + AT_MAJOR, 2);
    int64_t frequency = (int64_t)big_endian(header + AT_FREQUENCY, 8);

    if (major != MAJOR)
        return error_set_kind(err, ERROR_UNSUPPORTED,
                              "this is version %u.%u of JFR, and only version 2 opens, as OpenJDK 8u262, JDK "
                              "11 and later, and async-profiler write it",
                              major, (unsigned)big_endian(header + AT_MINOR, 2));
    if (header[AT_FLAGS] & ~KNOWN_FLAGS)
        return error_set_kind(err, ERROR_UNSUPPORTED, "this JFR recording has unknown features (flags %#x)",
                              header[AT_FLAGS]);
    chunk->start = (int64_t)big_endian(header + AT_START, 8);
    chunk->duration = (int64_t)big_endian(header + AT_DURATION, 8);
    chunk->start_ticks = big_endian(header + AT_TICKS, 8);
    chunk->ticks_per_nano = (double)frequency / 1e9;
    return (frequency > 0 && chunk->start >= 0 && chunk->start < MAX_NANOS && chunk->duration >= 0 &&
            chunk->duration < MAX_NANOS / 4) ||
           error_set(err, "its clock makes no sense");
}

bool jfr_chunk_read(struct jfr_chunk *chunk, struct stream *stream, struct error *err)
{
    *chunk = (struct jfr_chunk){.ending = JFR_CUT, .records = {stream->at, stream->at, false}};
    if (stream_available(stream) < HEADER_SIZE) {
        stream->at = stream->end;
        return true;
    }

    uint64_t size = big_endian(stream->at + AT_SIZE, 8), metadata = big_endian(stream->at + AT_METADATA, 8);

    /* The header gets its figures at a flush, or else at the end. */
    if (big_endian(stream->at + AT_MAJOR, 2) == MAJOR && !metadata) {
        chunk->ending = JFR_UNFINISHED;
        stream->at += HEADER_SIZE;
        return true;
    }
    if (!read_header(chunk, stream->at, err))
        return false;
    if (metadata < HEADER_SIZE || metadata >= size || big_endian(stream->at + AT_POOLS, 8) >= size)
        return error_set(err, "its header is malformed");
    if (!stream_want_until_cut(stream, size, err))
        return false;
    if (stream_available(stream) >= size)
        chunk->ending = stream->at[AT_STATE] ? JFR_UNFINISHED : JFR_WHOLE;
    chunk->records =
        (struct jfr_bytes){stream->at + HEADER_SIZE, stream->at + MIN(size, stream_available(stream)), false};
    stream->at = chunk->records.end;
    if (chunk->ending == JFR_CUT)
        keep_flushed(chunk);
    return !jfr_left(&chunk->records) || read_tables(chunk, stream->progress, err);
}

void jfr_chunk_free(struct jfr_chunk *chunk)
{
    jfr_values_free(&chunk->values);
}

bool jfr_chunk_seek(struct stream *stream, struct error *err)
{
    static const char start[] = JFR_MAGIC "\0\2";
    const size_t length = sizeof start - 1;

    while (stream_want_until_cut(stream, HEADER_SIZE, err)) {
        size_t available = stream_available(stream);
        const uint8_t *found = memmem(stream->at, available, start, length);

        if (found == stream->at || !available)
            return true;
        stream->at = found ? found : available < HEADER_SIZE ? stream->end : stream->end - length;
    }
    return false;
}
