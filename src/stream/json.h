/* A parsed JSON document. The only module that calls Jansson. */
#ifndef STREAM_JSON_H
#define STREAM_JSON_H

#include "base/units.h"
#include "stream/stream.h"

struct json_t;

/* Reads the stream to its end. */
bool json_parse(struct stream *stream, struct json_t **root, struct error *err);
/* Loads the library, for json_parse_bytes. */
bool json_prepare(struct error *err);
/* NULL if the bytes are not one JSON object or list. Threads may call it at once. */
struct json_t *json_parse_bytes(const char *bytes, size_t size);
void json_release(struct json_t *root);

/* These take NULL or a value of another type, and then give NULL, 0, "" or NAN. */
const struct json_t *json_member(const struct json_t *object, const char *key);
const struct json_t *json_item(const struct json_t *array, size_t index);
size_t json_count(const struct json_t *array);
const char *json_text(const struct json_t *string);
double json_number(const struct json_t *number);
bool json_is_list(const struct json_t *value);
/* A string, or a number or boolean written out in `room`. */
const char *json_scalar(const struct json_t *value, struct short_text *room);

struct json_entry {
    const char *key;
    const struct json_t *value;
    void *place;
};

/* Steps through an object's members, from an entry that is all zeros. */
bool json_next_entry(const struct json_t *object, struct json_entry *entry);

static inline bool json_has_entries(const struct json_t *value)
{
    return json_next_entry(value, &(struct json_entry){0});
}

#endif
