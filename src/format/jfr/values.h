/* Objects, which are read where they lie, and the pools of constants that they refer to. */
#ifndef FORMAT_JFR_VALUES_H
#define FORMAT_JFR_VALUES_H

#include "format/jfr/metadata.h"

/* Of one chunk: the next may give the same keys to other constants. */
struct jfr_values {
    struct jfr_metadata metadata;
    const uint8_t *end;
    struct interner keys; /* a type and a key, numbered like the constants */
    ARRAY(const uint8_t *) constants;
    /* How many more bytes of constants may be read. A few bytes can refer to a large one, again and again. */
    int64_t allowance;
};

/* All zeros if the object has no such field; it then reads as 0, "" or nothing. */
struct jfr_value {
    const struct jfr_field *field;
    const uint8_t *at;
};

struct jfr_object {
    struct jfr_value of[JFR_ROLES];
};

/* Adds the pools in the body of a checkpoint record. Returns whether it is sound. */
bool jfr_add_pools(struct jfr_values *values, struct jfr_bytes bytes);
void jfr_values_free(struct jfr_values *values);

void jfr_take_object(const struct jfr_values *values, uint32_t type, struct jfr_bytes *bytes,
                     struct jfr_object *object);

/* The constant that a value refers to, or NONE. */
uint32_t jfr_constant(const struct jfr_values *values, struct jfr_value value);
/* The object of a value; one without fields, and false, if the pools lack it. */
bool jfr_follow(struct jfr_values *values, struct jfr_value value, struct jfr_object *object);
/* An integer, a boolean, or the key of a constant. */
int64_t jfr_number(const struct jfr_values *values, struct jfr_value value);
/* Replaces the text with a string, or with the one that an object such as a symbol wraps. */
const char *jfr_text(struct jfr_values *values, struct jfr_value value, text_buffer *text);

#endif
