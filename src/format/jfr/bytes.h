/* JFR's numbers and strings. A read past the end gives 0 and spoils the cursor, so one check serves many. */
#ifndef FORMAT_JFR_BYTES_H
#define FORMAT_JFR_BYTES_H

#include "base/text.h"

struct jfr_bytes {
    const uint8_t *at, *end;
    bool is_spoilt;
};

static inline size_t jfr_left(const struct jfr_bytes *bytes)
{
    return (size_t)(bytes->end - bytes->at);
}

static inline void jfr_spoil(struct jfr_bytes *bytes)
{
    bytes->at = bytes->end;
    bytes->is_spoilt = true;
}

static inline void jfr_skip(struct jfr_bytes *bytes, uint64_t size)
{
    if (size > jfr_left(bytes))
        jfr_spoil(bytes);
    else
        bytes->at += size;
}

static inline uint8_t jfr_byte(struct jfr_bytes *bytes)
{
    if (bytes->at < bytes->end)
        return *bytes->at++;
    jfr_spoil(bytes);
    return 0;
}

/* Unlike protobuf's, it ends at the ninth byte, all of whose bits count. */
static inline uint64_t jfr_varint(struct jfr_bytes *bytes)
{
    uint64_t value = 0;

    for (unsigned shift = 0; shift < 56; shift += 7) {
        uint8_t byte = jfr_byte(bytes);

        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return value | (uint64_t)jfr_byte(bytes) << 56;
}

/* Of things that take a byte at least. */
static inline size_t jfr_count(struct jfr_bytes *bytes)
{
    uint64_t count = jfr_varint(bytes);

    if (count <= jfr_left(bytes))
        return (size_t)count;
    jfr_spoil(bytes);
    return 0;
}

/* Appends a string as UTF-8, unless `text` is NULL. Returns true, with its key, for one that is in a pool. */
bool jfr_string(struct jfr_bytes *bytes, text_buffer *text, uint64_t *key);

#endif
