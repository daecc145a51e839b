/* JSON values. json_parser.h makes them, from bytes in memory or piece by piece from a stream. */
#ifndef STREAM_JSON_H
#define STREAM_JSON_H

#include "base/units.h"

enum json_kind { JSON_NULL, JSON_FALSE, JSON_TRUE, JSON_NUMBER, JSON_STRING, JSON_LIST, JSON_OBJECT };

/* One block: this, its key and a NUL, then either its text and a NUL or, aligned, the values in it. */
struct json {
    uint32_t size;
    uint32_t length; /* of the text, or how many values it holds */
    uint32_t key_length : 29, kind : 3;
    char key[]; /* "" outside an object */
};

/*
 * Every function takes NULL or a value of another kind, and then gives NULL, 0, "", NAN or false.
 * Text is as the input has it, valid UTF-8 or not; \u0000 is TEXT_NUL, and half a surrogate pair U+FFFD.
 */
static inline bool json_is(const struct json *value, enum json_kind kind)
{
    return value && value->kind == kind;
}

/* Of two with one key, the last. This and json_item search from the start. */
const struct json *json_member(const struct json *object, const char *key);
const struct json *json_item(const struct json *list, size_t index);
size_t json_count(const struct json *list);
const char *json_text(const struct json *string);
/* Infinite if it is too large. */
double json_number(const struct json *number);
/* A string, or a number or boolean written out, if need be in `room`. */
const char *json_scalar(const struct json *value, struct short_text *room);

/* These three are exact, and also take a number in quotes. They leave `out` alone if it is none that fits. */
bool json_int64(const struct json *value, int64_t *out);
bool json_uint64(const struct json *value, uint64_t *out);
/* Times ten to the power of `decimals`, and rounded: 3 makes nanoseconds of microseconds. */
bool json_scaled(const struct json *value, int decimals, int64_t *out);

static inline size_t json_aligned(size_t size)
{
    return (size + _Alignof(struct json) - 1) & ~(_Alignof(struct json) - 1);
}

static inline const struct json *json_first(const struct json *parent, enum json_kind kind)
{
    if (!json_is(parent, kind) || !parent->length)
        return NULL;
    return (const void *)(parent->key + json_aligned((size_t)parent->key_length + 1));
}

static inline const struct json *json_next(const struct json *parent, const struct json *child)
{
    const char *next = (const char *)child + child->size;

    return next < (const char *)parent + parent->size ? (const void *)next : NULL;
}

#define json_each_of(kind, child, parent)                                                                    \
    for (const struct json *child##_parent = (parent), *(child) = json_first(child##_parent, kind); (child); \
         (child) = json_next(child##_parent, child))
#define json_each(item, list) json_each_of (JSON_LIST, item, list)
#define json_each_member(member, object) json_each_of (JSON_OBJECT, member, object)

static inline bool json_has_members(const struct json *object)
{
    return json_first(object, JSON_OBJECT) != NULL;
}

#endif
