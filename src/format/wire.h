/* Steps over protobuf fields, since protobuf-c cannot take a large message in pieces. */
#ifndef FORMAT_WIRE_H
#define FORMAT_WIRE_H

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

#endif
