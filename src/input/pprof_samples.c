#include "input/pprof_samples.h"

enum { FIELD_LOCATION = 1, FIELD_VALUE = 2, FIELD_LABEL = 3 };

static uint32_t short_id(struct staged_samples *staged, uint64_t id)
{
    return id < FIRST_LARGE_ID ? (uint32_t)id : FIRST_LARGE_ID + intern(&staged->large_ids, &id, sizeof id);
}

/* Returns the end of the ids, or NULL. */
static uint32_t *read_packed_ids(struct staged_samples *staged, struct wire ids, uint32_t *out)
{
    while (ids.at < ids.end) {
        uint64_t id;

        /* Ids of one and two bytes mix at random, so a branch between them would often be guessed wrong. */
        if (ids.end - ids.at >= 2 && (ids.at[0] & ids.at[1]) < 0x80) {
            uint32_t more = ids.at[0] >> 7;

            *out++ = (ids.at[0] & 0x7fU) | (((uint32_t)ids.at[1] << 7) & -more);
            ids.at += 1 + more;
        } else if (wire_varint(&ids, &id)) {
            *out++ = short_id(staged, id);
        } else {
            return NULL;
        }
    }
    return out;
}

static bool read_packed_values(struct staged_samples *staged, struct wire values)
{
    for (uint64_t value; values.at < values.end;) {
        if (!wire_varint(&values, &value))
            return false;
        array_push(&staged->values, (int64_t)value);
    }
    return true;
}

/* Returns the end of the ids, or NULL. */
static uint32_t *read_fields(struct staged_samples *staged, struct wire record, uint32_t *ids)
{
    while (ids && record.at < record.end) {
        const uint8_t *start = record.at;
        struct wire_field field;

        if (!wire_head(&record, &field) || field.size > (size_t)(record.end - record.at))
            return NULL;

        struct wire payload = {record.at, record.at + field.size};

        record.at = payload.end;
        if (field.number == FIELD_LOCATION && field.type == WIRE_BYTES)
            ids = read_packed_ids(staged, payload, ids);
        else if (field.number == FIELD_LOCATION && field.type == WIRE_VARINT)
            *ids++ = short_id(staged, field.value);
        else if (field.number == FIELD_VALUE && field.type == WIRE_BYTES)
            ids = read_packed_values(staged, payload) ? ids : NULL;
        else if (field.number == FIELD_VALUE && field.type == WIRE_VARINT)
            array_push(&staged->values, (int64_t)field.value);
        else if (field.number == FIELD_LABEL && field.type == WIRE_BYTES)
            text_append(&staged->labels, (const char *)start, (size_t)(record.at - start));
        else if (field.number <= FIELD_LABEL)
            return NULL;
    }
    return ids;
}

bool staged_add(struct staged_samples *staged, struct wire record, struct error *err)
{
    size_t number = staged->samples.count + 1, values_before = staged->values.count;

    array_reserve(&staged->ids, (size_t)(record.end - record.at)); /* an id takes at least a byte */
    staged->labels.count = 0;

    uint32_t *start = staged->ids.items + staged->ids.count, *end = read_fields(staged, record, start);
    size_t value_count = staged->values.count - values_before;

    if (!end)
        return error_set(err, "corrupt: sample %zu cannot be decoded", number);
    if (number > 1 && value_count != staged->values_each)
        return error_set(err, "corrupt: sample %zu has %zu values, and the first has %zu", number,
                         value_count, staged->values_each);
    array_push(&staged->samples, (struct staged_sample){(uint32_t)(end - start),
                                                        intern(&staged->label_records, staged->labels.items,
                                                               staged->labels.count)});
    staged->ids.count += (size_t)(end - start);
    staged->values_each = value_count;
    return true;
}

void staged_free(struct staged_samples *staged)
{
    array_free(&staged->samples);
    array_free(&staged->ids);
    array_free(&staged->values);
    array_free(&staged->labels);
    intern_free(&staged->large_ids);
    intern_free(&staged->label_records);
}
