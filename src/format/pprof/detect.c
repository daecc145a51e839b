#include "format/pprof/detect.h"

#include "format/foreign.h"
#include "format/wire.h"

/* So many fields in a row are no accident. */
#define CONVINCING_FIELDS 8
/* A file that is cut this short may not have one whole field. */
#define STUMP_SIZE 16

static bool belongs_in_profile(const struct wire_field *field)
{
    if (field->number <= FIELD_STRING || field->number == FIELD_PERIOD_TYPE)
        return field->type == WIRE_BYTES;
    return field->number <= FIELD_LAST &&
           (field->type == WIRE_VARINT || (field->number == FIELD_COMMENT && field->type == WIRE_BYTES));
}

static bool is_value_type(struct wire wire)
{
    struct wire_field type, unit;

    return wire_head(&wire, &type) && wire_head(&wire, &unit) && wire.at == wire.end && type.number == 1 &&
           unit.number == 2 && type.type == WIRE_VARINT && unit.type == WIRE_VARINT;
}

static enum claim judge_start(struct wire wire)
{
    bool is_stump = wire.end - wire.at < STUMP_SIZE;
    struct wire_field field;
    size_t fields = 0;

    for (; wire_head(&wire, &field); fields++, wire.at += field.size) {
        if (!belongs_in_profile(&field))
            return CLAIM_IF_NAMED;
        if (field.size > (size_t)(wire.end - wire.at))
            return is_stump ? CLAIM_SURE : CLAIM_MAYBE;
        if (fields == CONVINCING_FIELDS ||
            ((field.number == FIELD_SAMPLE_TYPE || field.number == FIELD_PERIOD_TYPE) &&
             is_value_type((struct wire){wire.at, wire.at + field.size})))
            return CLAIM_SURE;
    }
    return fields && wire.at == wire.end ? CLAIM_MAYBE : CLAIM_IF_NAMED;
}

/* Samples, locations and functions all begin with their first field, which holds ids. */
static bool starts_records(struct wire wire)
{
    for (size_t count = 0; count < CONVINCING_FIELDS; count++) {
        struct wire_field field;

        if (!wire_head(&wire, &field) || field.type != WIRE_BYTES || field.size < 4 ||
            field.size > (size_t)(wire.end - wire.at) ||
            (field.number != FIELD_SAMPLE && field.number != FIELD_LOCATION &&
             field.number != FIELD_FUNCTION) ||
            (*wire.at != (1 << 3 | WIRE_VARINT) && *wire.at != (1 << 3 | WIRE_BYTES) &&
             (field.number != FIELD_SAMPLE || *wire.at != (2 << 3 | WIRE_BYTES))))
            return false;
        wire.at += field.size;
    }
    return true;
}

/* For a profile whose start is damaged. */
static bool has_remains(const char *head, size_t size)
{
    static const char *const units[] = {"2\005count", "2\013nanoseconds", "2\005bytes"};
    const uint8_t *end = (const uint8_t *)head + size;

    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (head_mentions(head, size, units[i]))
            return true;
    for (const uint8_t *at = (const uint8_t *)head; at < end; at++)
        if (starts_records((struct wire){at, end}))
            return true;
    return false;
}

enum claim pprof_detect(const char *head, size_t size)
{
    if (!foreign_is_binary(head, size))
        return CLAIM_NO;

    enum claim claim = judge_start((struct wire){(const uint8_t *)head, (const uint8_t *)head + size});

    return claim == CLAIM_SURE || has_remains(head, size) ? CLAIM_SURE : claim;
}
