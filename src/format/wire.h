/* Steps over protobuf fields, since protobuf-c cannot take a large message in pieces. */
#ifndef FORMAT_WIRE_H
#define FORMAT_WIRE_H

#include <string.h>

#include "base/memory.h"

enum wire_type { WIRE_VARINT = 0, WIRE_64BIT = 1, WIRE_BYTES = 2, WIRE_32BIT = 5 };

/* A key and a length, ten bytes each. */
#define WIRE_LONGEST_HEAD 20

struct wire {
    const uint8_t *at, *end;
};

struct wire_field {
    uint64_t number;
    enum wire_type type;
    uint64_t value; /* of a varint */
    uint64_t size;  /* of the bytes that follow the head */
};

static inline bool wire_varint(struct wire *wire, uint64_t *value)
{
    if (wire->at < wire->end && *wire->at < 0x80) { /* every key, and most numbers */
        *value = *wire->at++;
        return true;
    }
    *value = 0;
    for (unsigned shift = 0; shift < 64 && wire->at < wire->end; shift += 7) {
        uint8_t byte = *wire->at++;

        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

/* Reads a field up to its payload, which the caller must check to be there. */
static inline bool wire_head(struct wire *wire, struct wire_field *field)
{
    uint64_t key;

    if (!wire_varint(wire, &key) || key >> 3 == 0)
        return false;
    *field = (struct wire_field){.number = key >> 3, .type = (enum wire_type)(key & 7)};
    switch (field->type) {
    case WIRE_VARINT:
        return wire_varint(wire, &field->value);
    case WIRE_BYTES:
        return wire_varint(wire, &field->size);
    case WIRE_64BIT:
        field->size = 8;
        return true;
    case WIRE_32BIT:
        field->size = 4;
        return true;
    }
    return false;
}

/* A field with its payload. */
struct wire_item {
    uint64_t number;
    enum wire_type type;
    uint64_t value; /* of a varint or a 64-bit field */
    struct wire bytes;
    bool is_cut; /* the message ends before the payload does */
};

static inline uint64_t wire_fixed64(const uint8_t *bytes)
{
    uint64_t value;

    memcpy(&value, bytes, sizeof value);
    return le64toh(value);
}

/* False at the end, and where no field starts; `wire` is then left as it was. */
static inline bool wire_take(struct wire *wire, struct wire_item *item)
{
    struct wire rest = *wire;
    struct wire_field field;

    if (!wire_head(&rest, &field))
        return false;

    size_t size = MIN(field.size, (size_t)(rest.end - rest.at));

    *item = (struct wire_item){
        field.number, field.type, field.value, {rest.at, rest.at + size}, size < field.size};
    if (field.type == WIRE_64BIT && !item->is_cut)
        item->value = wire_fixed64(rest.at);
    wire->at = item->bytes.end;
    return true;
}

#define wire_each(item, message)                                                                             \
    for (struct wire_item item, item##_rest = {.bytes = (message)}; wire_take(&item##_rest.bytes, &(item));)

/* The last field of that number; if there is none, one that is 0 and empty. */
static inline struct wire_item wire_find(struct wire message, uint64_t number)
{
    struct wire_item found = {.bytes = {message.end, message.end}};

    wire_each (item, message)
        if (item.number == number)
            found = item;
    return found;
}

static inline size_t wire_size(struct wire wire)
{
    return (size_t)(wire.end - wire.at);
}

#endif
