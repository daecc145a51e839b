#include "format/jfr/values.h"

/* Real types nest three deep. */
enum { MAX_NESTING = 16, MAX_HOPS = 4 };

static struct jfr_bytes bytes_at(const struct jfr_values *values, const uint8_t *at)
{
    return (struct jfr_bytes){at, values->end, false};
}

/* Returns false, and takes nothing, if the field holds objects. */
static inline bool skip_scalar(const struct jfr_metadata *metadata, const struct jfr_field *field,
                               struct jfr_bytes *bytes)
{
    enum jfr_shape shape = field->is_pooled ? JFR_LONG : metadata->types.items[field->type].shape;
    uint64_t key;

    if (shape == JFR_INT || shape == JFR_LONG)
        jfr_varint(bytes);
    else if (shape == JFR_STRING)
        jfr_string(bytes, NULL, &key);
    else if (shape != JFR_STRUCT)
        jfr_skip(bytes, shape == JFR_BYTE ? 1 : shape == JFR_FLOAT ? 4 : 8);
    return shape != JFR_STRUCT;
}

static void skip_field(const struct jfr_metadata *metadata, const struct jfr_field *field,
                       struct jfr_bytes *bytes)
{
    struct level {
        const struct jfr_field *field, *last;
        size_t left; /* of the field's items */
    } levels[MAX_NESTING];
    size_t depth = 1;

    levels[0] = (struct level){field, field, field->is_array ? jfr_count(bytes) : 1};
    while (depth && !bytes->is_spoilt) {
        struct level *level = &levels[depth - 1];

        if (!level->left) {
            if (level->field++ == level->last)
                depth--;
            else
                level->left = level->field->is_array ? jfr_count(bytes) : 1;
            continue;
        }
        level->left--;
        if (skip_scalar(metadata, level->field, bytes))
            continue;

        const struct jfr_type *type = &metadata->types.items[level->field->type];

        /* An object without fields would take time, but no bytes. */
        if (!type->field_count || depth == MAX_NESTING) {
            jfr_spoil(bytes);
        } else {
            field = &metadata->fields.items[type->first_field];
            levels[depth++] =
                (struct level){field, field + type->field_count - 1, field->is_array ? jfr_count(bytes) : 1};
        }
    }
}

void jfr_take_object(const struct jfr_values *values, uint32_t type, struct jfr_bytes *bytes,
                     struct jfr_object *object)
{
    const struct jfr_metadata *metadata = &values->metadata;
    const struct jfr_type *layout = &metadata->types.items[type];

    *object = (struct jfr_object){0};
    if (!layout->field_count)
        jfr_spoil(bytes);
    for (uint32_t i = 0; i < layout->field_count && !bytes->is_spoilt; i++) {
        const struct jfr_field *field = &metadata->fields.items[layout->first_field + i];

        if (field->is_array == (field->role == JFR_FRAMES))
            object->of[field->role] = (struct jfr_value){field, bytes->at};
        if (field->is_array || !skip_scalar(metadata, field, bytes))
            skip_field(metadata, field, bytes);
    }
}

bool jfr_add_pools(struct jfr_values *values, struct jfr_bytes bytes)
{
    jfr_varint(&bytes); /* its time, duration, distance from the one before, and purpose */
    jfr_varint(&bytes);
    jfr_varint(&bytes);
    jfr_byte(&bytes);
    for (size_t pools = jfr_count(&bytes); pools && !bytes.is_spoilt; pools--) {
        struct jfr_field item = {.type = jfr_type_of_id(&values->metadata, jfr_varint(&bytes))};

        if (item.type == NONE)
            return false;
        for (size_t left = jfr_count(&bytes); left && !bytes.is_spoilt; left--) {
            uint64_t key[] = {item.type, jfr_varint(&bytes)};

            /* As for the JDK, the earliest of a key holds. */
            if (intern(&values->keys, key, sizeof key) == values->constants.count)
                array_push(&values->constants, bytes.at);
            skip_field(&values->metadata, &item, &bytes);
        }
    }
    return !bytes.is_spoilt && !jfr_left(&bytes);
}

void jfr_values_free(struct jfr_values *values)
{
    jfr_metadata_free(&values->metadata);
    intern_free(&values->keys);
    array_free(&values->constants);
}

static uint32_t find_constant(const struct jfr_values *values, uint32_t type, uint64_t key)
{
    return intern_find(&values->keys, (uint64_t[]){type, key}, 2 * sizeof key);
}

uint32_t jfr_constant(const struct jfr_values *values, struct jfr_value value)
{
    return value.field && value.field->is_pooled
               ? find_constant(values, value.field->type, (uint64_t)jfr_number(values, value))
               : NONE;
}

/* Where the content of a value lies, or NULL. */
static const uint8_t *content_of(const struct jfr_values *values, struct jfr_value value)
{
    if (!value.field || value.field->is_array || values->allowance < 0)
        return NULL;
    if (!value.field->is_pooled)
        return value.at;

    uint32_t constant = jfr_constant(values, value);

    return constant == NONE ? NULL : values->constants.items[constant];
}

bool jfr_follow(struct jfr_values *values, struct jfr_value value, struct jfr_object *object)
{
    const uint8_t *start = content_of(values, value);
    struct jfr_bytes bytes = bytes_at(values, start);

    if (!start) {
        *object = (struct jfr_object){0};
        return false;
    }
    jfr_take_object(values, value.field->type, &bytes, object);
    values->allowance -= bytes.at - start;
    return true;
}

int64_t jfr_number(const struct jfr_values *values, struct jfr_value value)
{
    if (!value.field)
        return 0;

    struct jfr_bytes bytes = bytes_at(values, value.at);

    switch (value.field->is_pooled ? JFR_LONG : values->metadata.types.items[value.field->type].shape) {
    case JFR_BYTE:
        return jfr_byte(&bytes);
    case JFR_INT:
        return (int32_t)jfr_varint(&bytes);
    case JFR_LONG:
        return (int64_t)jfr_varint(&bytes);
    default:
        return 0;
    }
}

const char *jfr_text(struct jfr_values *values, struct jfr_value value, text_buffer *text)
{
    const uint8_t *at = content_of(values, value);

    text->count = 0;
    for (int hops = 0; at && hops < MAX_HOPS; hops++) {
        const struct jfr_type *type = &values->metadata.types.items[value.field->type];
        struct jfr_bytes bytes = bytes_at(values, at);
        uint64_t key;

        if (type->field_count) {
            value = (struct jfr_value){&values->metadata.fields.items[type->first_field], at};
            at = content_of(values, value);
        } else if (type->shape == JFR_STRING && jfr_string(&bytes, text, &key)) {
            uint32_t constant = find_constant(values, value.field->type, key);

            at = constant == NONE ? NULL : values->constants.items[constant];
        } else {
            break;
        }
    }
    values->allowance -= (int64_t)text->count;
    return text_of(text);
}
