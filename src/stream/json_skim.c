/*
 * The text ends with a brace, which stops every scan but that of a string. Each function that takes something
 * returns the place after it, or NULL.
 */
#include "stream/json_skim.h"

#include <ctype.h>

#define MAX_LENGTH ((size_t)1 << 20)
#define MAX_DEPTH 32
/* The block of a digit or of a bracket. Longer values take less for each byte. */
#define ROOM_FOR_BYTE (sizeof(struct json) + _Alignof(struct json))

#define ESCAPES "\"\\/bfnrt"
#define ESCAPED "\"\\/\b\f\n\r\t"

/* A list or an object that is open. */
struct level {
    struct json *block; /* NULL if it is not kept */
    char closer;
};

struct skim {
    const char *last;
    const struct json_sieve *sieve;
    char *to; /* where the next block goes */
    struct level *levels, *level;
};

static inline const char *skip_spaces(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

static inline uint64_t load_first_lowest(const char *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

/* Up to a quote, a backslash, a control byte or `last`. */
static inline const char *skip_plain(const char *at, const char *last)
{
    const uint64_t each = UINT64_MAX / UINT8_MAX;

    /* A subtraction sets the top bit of the bytes that it takes below zero, and of none before them. */
    for (; last - at >= 8; at += 8) {
        uint64_t word = load_first_lowest(at);
        uint64_t below = (word - ' ' * each) | ((word ^ '"' * each) - each) | ((word ^ '\\' * each) - each);
        uint64_t stops = below & ~word & 0x80 * each;

        if (stops)
            return at + __builtin_ctzll(stops) / 8;
    }
    while (at < last && *at != '"' && *at != '\\' && (uint8_t)*at >= ' ')
        at++;
    return at;
}

/* From after the backslash. */
static const char *take_escape(const char *at, unsigned *code)
{
    const char *letter = *at ? strchr(ESCAPES, *at) : NULL;

    *code = letter ? (unsigned)ESCAPED[letter - ESCAPES] : 0;
    if (*at++ != 'u')
        return letter ? at : NULL;
    for (int i = 0; i < 4; i++, at++) {
        if (!isxdigit((unsigned char)*at))
            return NULL;
        *code = *code * 16 + (unsigned)(*at % 16 + (*at > '9' ? 9 : 0));
    }
    return at;
}

/* From after the opening quote. Copies it to `*copy` unless that is NULL, and moves that on. */
static inline const char *take_string(const char *at, const char *last, char **copy)
{
    for (unsigned code;;) {
        const char *stop = skip_plain(at, last);

        if (*copy)
            *copy = (char *)memcpy(*copy, at, (size_t)(stop - at)) + (stop - at);
        if (*stop == '"')
            return stop + 1;
        if (*stop != '\\' || !(at = take_escape(stop + 1, &code)) || (*copy && (!code || code > INT8_MAX)))
            return NULL;
        if (*copy)
            *(*copy)++ = (char)code;
    }
}

static inline const char *take_digits(const char *at)
{
    const char *start = at;

    while (*at >= '0' && *at <= '9')
        at++;
    return at > start ? at : NULL;
}

static inline const char *take_numeral(const char *at)
{
    at += *at == '-';
    at = *at == '0' ? at + 1 : take_digits(at);
    if (at && *at == '.')
        at = take_digits(at + 1);
    if (at && (*at == 'e' || *at == 'E'))
        at = take_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    return at;
}

static const char *take_word(const char *at, const char *word)
{
    for (; *word; word++)
        if (*at++ != *word)
            return NULL;
    return at;
}

static inline enum json_kind kind_of(char first)
{
    return first == '"'   ? JSON_STRING
           : first <= '9' ? JSON_NUMBER
           : first == '{' ? JSON_OBJECT
           : first == '[' ? JSON_LIST
           : first == 't' ? JSON_TRUE
           : first == 'f' ? JSON_FALSE
                          : JSON_NULL;
}

static inline struct json *begin_block(struct skim *skim, const char *key, size_t length, enum json_kind kind)
{
    struct json *block = (void *)skim->to;

    *block = (struct json){.key_length = length & (MAX_LENGTH - 1), .kind = kind & 7U};
    memcpy(block->key, key, length);
    block->key[length] = '\0';
    return block;
}

static inline const char *take_scalar(struct skim *skim, const char *at, enum json_kind kind,
                                      struct json *block)
{
    char *text = block ? block->key + block->key_length + 1 : NULL, *copy = text;
    const char *end = kind == JSON_STRING   ? take_string(at + 1, skim->last, &copy)
                      : kind == JSON_NUMBER ? take_numeral(at)
                                            : take_word(at, kind == JSON_TRUE    ? "true"
                                                            : kind == JSON_FALSE ? "false"
                                                                                 : "null");

    if (!block || !end)
        return end;
    if (kind == JSON_NUMBER)
        copy = (char *)memcpy(copy, at, (size_t)(end - at)) + (end - at);
    *copy = '\0';
    block->length = (uint32_t)(copy - text);
    block->size = (uint32_t)json_aligned((size_t)(copy + 1 - skim->to));
    skim->to += block->size;
    return end;
}

static inline void open_level(struct skim *skim, enum json_kind kind, struct json *block)
{
    *skim->level = (struct level){block, kind == JSON_OBJECT ? '}' : ']'};
    if (block)
        skim->to = block->key + json_aligned((size_t)block->key_length + 1);
}

/* A member or an item; of a list or an object, only the opening. */
static inline const char *take_entry(struct skim *skim, const char *at)
{
    struct json *parent = skim->level->block, *block = NULL;
    const char *key = at;
    size_t length = 0;

    if (skim->level->closer == '}') {
        if (*key++ != '"' || *(at = skip_plain(key, skim->last)) != '"')
            return NULL;
        length = (size_t)(at - key);
        if (*(at = skip_spaces(at + 1)) != ':')
            return NULL;
        at = skip_spaces(at + 1);
    }

    enum json_kind kind = kind_of(*at);

    if (skim->level > skim->levels ? parent != NULL : json_sieve_passes(skim->sieve, key, length)) {
        block = begin_block(skim, key, length, kind);
        parent->length++;
    }
    if (kind != JSON_OBJECT && kind != JSON_LIST)
        return take_scalar(skim, at, kind, block);
    if (++skim->level == skim->levels + MAX_DEPTH)
        return NULL;
    open_level(skim, kind, block);
    return at + 1;
}

const struct json *json_skim(const char *text, size_t length, const struct json_sieve *sieve,
                             text_buffer *room)
{
    if (length < 2 || length > MAX_LENGTH || *text != '{' || text[length - 1] != '}')
        return NULL;
    array_reserve(room, length * ROOM_FOR_BYTE);

    struct level levels[MAX_DEPTH];
    struct skim skim = {text + length - 1, sieve, room->items, levels, levels};
    bool is_first = true;

    open_level(&skim, JSON_OBJECT, begin_block(&skim, "", 0, JSON_OBJECT));
    for (const char *at = text + 1; at && at <= skim.last;) {
        struct level *level = skim.level;

        at = skip_spaces(at);
        if (*at == level->closer) {
            if (level->block)
                level->block->size = (uint32_t)(skim.to - (char *)level->block);
            if (level == levels)
                return at == skim.last ? level->block : NULL;
            skim.level--;
            at++;
        } else {
            at = is_first || *at == ',' ? take_entry(&skim, skip_spaces(at + !is_first)) : NULL;
        }
        is_first = skim.level > level;
    }
    return NULL;
}
