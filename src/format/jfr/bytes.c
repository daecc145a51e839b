#include "format/jfr/bytes.h"

enum encoding { NULL_STRING, EMPTY, POOLED, UTF8, UTF16, LATIN1 };

static void add_character(text_buffer *text, uint32_t character)
{
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    /* A NUL takes two bytes, which makes TEXT_NUL. */
    int more = (character >= 0x80 || !character) + (character >= 0x800) + (character >= 0x10000);

    array_push(text, (char)(leads[more] | character >> 6 * more));
    while (more--)
        array_push(text, (char)(0x80 | (character >> 6 * more & 0x3f)));
}

/* The ten bits of a surrogate that is spelled like a character, or -1. */
static int surrogate_at(const char *text, unsigned half)
{
    const uint8_t *at = (const uint8_t *)text;

    return at[0] == 0xed && (at[1] & 0xf0) == half ? (at[1] & 0x0f) << 6 | (at[2] & 0x3f) : -1;
}

/* Even in its UTF-8, the JVM writes a character past U+FFFF as two halves. */
static void add_joining(text_buffer *text, size_t start, uint32_t unit, bool is_byte)
{
    enum { HALF = 3, PAIR = 2 * HALF };

    if (is_byte && unit)
        array_push(text, (char)unit);
    else
        add_character(text, unit);
    if (text->count - start < PAIR)
        return;

    int high = surrogate_at(text->items + text->count - PAIR, 0xa0);
    int low = surrogate_at(text->items + text->count - HALF, 0xb0);

    if (high >= 0 && low >= 0) {
        text->count -= PAIR;
        add_character(text, 0x10000 + ((uint32_t)high << 10 | (uint32_t)low));
    }
}

bool jfr_string(struct jfr_bytes *bytes, text_buffer *text, uint64_t *key)
{
    uint8_t encoding = jfr_byte(bytes);

    if (encoding == POOLED)
        *key = jfr_varint(bytes);
    if (encoding > LATIN1)
        jfr_spoil(bytes);
    if (encoding < UTF8 || encoding > LATIN1)
        return encoding == POOLED;

    size_t length = jfr_count(bytes), start = text ? text->count : 0;

    if (!text && encoding != UTF16) {
        jfr_skip(bytes, length);
        return false;
    }
    while (length--) {
        uint32_t unit = encoding == UTF16 ? (uint16_t)jfr_varint(bytes) : jfr_byte(bytes);

        if (text)
            add_joining(text, start, unit, encoding == UTF8);
    }
    return false;
}
