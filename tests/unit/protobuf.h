/* Writes protobuf by hand, in shapes that no encoder would choose. */
#ifndef TESTS_UNIT_PROTOBUF_H
#define TESTS_UNIT_PROTOBUF_H

#include "base/text.h"
#include "format/wire.h"

/* Fields of profile.proto. */
enum { TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };

static inline void put_varint(text_buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        array_push(out, (char)(value | 0x80));
    array_push(out, (char)value);
}

static inline void put_number(text_buffer *out, uint64_t field, uint64_t value)
{
    put_varint(out, field << 3 | WIRE_VARINT);
    put_varint(out, value);
}

/* Empties `inner`. */
static inline void put_message(text_buffer *out, uint64_t field, text_buffer *inner)
{
    put_varint(out, field << 3 | WIRE_BYTES);
    put_varint(out, inner->count);
    text_append(out, inner->items, inner->count);
    array_free(inner);
}

/* A message whose first two fields are numbers, which most are. */
static inline text_buffer two_numbers(uint64_t first, uint64_t second)
{
    text_buffer message = {0};

    put_number(&message, 1, first);
    put_number(&message, 2, second);
    return message;
}

static inline void put_pair(text_buffer *out, uint64_t field, uint64_t first, uint64_t second)
{
    text_buffer message = two_numbers(first, second);

    put_message(out, field, &message);
}

static inline void put_repeated(text_buffer *out, uint64_t field, const uint64_t *values, size_t count,
                                bool packed)
{
    text_buffer run = {0};

    for (size_t i = 0; i < count; i++) {
        if (packed)
            put_varint(&run, values[i]);
        else
            put_number(out, field, values[i]);
    }
    if (packed)
        put_message(out, field, &run);
}

/* One of each wire type. */
static inline void put_unknown_fields(text_buffer *out)
{
    put_number(out, 100, UINT64_MAX);
    put_pair(out, 101, 1, 2);
    put_varint(out, 102 << 3 | WIRE_64BIT);
    text_add(out, "12345678");
    put_varint(out, 103 << 3 | WIRE_32BIT);
    text_add(out, "1234");
}

#endif
