/* A parsed JSON document. The only module that calls Jansson. */
#ifndef INPUT_JSON_H
#define INPUT_JSON_H

#include "input/stream.h"

struct json_t;

/* Reads the stream to its end. */
bool json_parse(struct stream *stream, struct json_t **root, struct error *err);
void json_release(struct json_t *root);

/* These take NULL or a value of another type, and then give NULL, 0, "" or NAN. */
const struct json_t *json_member(const struct json_t *object, const char *key);
const struct json_t *json_item(const struct json_t *array, size_t index);
size_t json_count(const struct json_t *array);
const char *json_text(const struct json_t *string);
double json_number(const struct json_t *number);
bool json_is_list(const struct json_t *value);

#endif
