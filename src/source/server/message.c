/* The little of protobuf that a request and the envelope of an answer need. */
#include "format/wire.h"
#include "source/server/api.h"

static void add_varint(text_buffer *message, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        array_push(message, (char)(number | 0x80));
    array_push(message, (char)number);
}

void message_add_number(text_buffer *message, unsigned field, uint64_t number)
{
    add_varint(message, field << 3 | WIRE_VARINT);
    add_varint(message, number);
}

void message_add_bytes(text_buffer *message, unsigned field, const char *bytes, size_t size)
{
    add_varint(message, field << 3 | WIRE_BYTES);
    add_varint(message, size);
    text_append(message, bytes, size);
}

bool message_find(const char *message, size_t size, unsigned field, const char **bytes, size_t *length)
{
    struct wire wire = {(const uint8_t *)message, (const uint8_t *)message + size};

    *bytes = NULL;
    *length = 0;
    for (struct wire_field head; wire.at < wire.end; wire.at += head.size) {
        if (!wire_head(&wire, &head) || head.size > (size_t)(wire.end - wire.at))
            return false;
        if (head.number == field && head.type == WIRE_BYTES) {
            *bytes = (const char *)wire.at;
            *length = head.size;
        }
    }
    return true;
}
