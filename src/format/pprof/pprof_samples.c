#include "format/pprof/pprof_samples.h"

enum { FIELD_LOCATION = 1, FIELD_VALUE = 2, FIELD_LABEL = 3 };

#define MANY_SAMPLES 10000

#define array_reserve_all(array, bytes)                                                                      \
    array_reserve(array,                                                                                     \
                  (bytes) / sizeof *(array)->items - MIN((array)->count, (bytes) / sizeof *(array)->items))
/* Gives back the rest of the last huge page. */
#define array_fit(array)                                                                                     \
    ((array)->items =                                                                                        \
         xreallocarray((array)->items, (array)->capacity = (array)->count, sizeof *(array)->items))

static bool read_packed_values(struct profile *profile, struct wire values)
{
    for (uint64_t value; values.at < values.end;) {
        if (!wire_varint(&values, &value))
            return false;
        array_push(&profile->values, (int64_t)value);
    }
    return true;
}

static bool read_fields(struct staged_samples *staged, struct profile *profile, struct wire record)
{
    bool ok = true;

    while (ok && record.at < record.end) {
        const uint8_t *start = record.at;
        struct wire_field field;

        if (!wire_head(&record, &field) || field.size > (size_t)(record.end - record.at))
            return false;

        struct wire payload = {record.at, record.at + field.size};

        record.at = payload.end;
        if (field.number == FIELD_LOCATION && field.type == WIRE_BYTES)
            ok = packed_ids_read_vectors(payload, &staged->codes) || packed_ids_read(payload, &staged->codes);
        else if (field.number == FIELD_LOCATION && field.type == WIRE_VARINT)
            id_codes_add(&staged->codes, field.value);
        else if (field.number == FIELD_VALUE && field.type == WIRE_BYTES)
            ok = read_packed_values(profile, payload);
        else if (field.number == FIELD_VALUE && field.type == WIRE_VARINT)
            array_push(&profile->values, (int64_t)field.value);
        else if (field.number == FIELD_LABEL && field.type == WIRE_BYTES)
            text_append(&staged->labels, (const char *)start, (size_t)(record.at - start));
        else
            ok = field.number > FIELD_LABEL;
    }
    return ok;
}

/*
 * Arrays that grow side by side leave the heap full of holes. This gives each a mapping of its own, of which
 * only what is filled costs memory. With malloc's header it is a number of huge pages, so the kernel aligns
 * it.
 */
static void expect_many(struct profile *profile)
{
    const size_t bytes = (6 << 20) - 256;

    array_reserve_all(&profile->stacks.bytes, bytes);
    array_reserve_all(&profile->stacks.ends, bytes);
    array_reserve_all(&profile->samples, bytes);
    array_reserve_all(&profile->values, bytes);
}

void staged_finish(struct profile *profile)
{
    if (profile->samples.count < MANY_SAMPLES)
        return;
    array_fit(&profile->stacks.bytes);
    array_fit(&profile->stacks.ends);
    array_fit(&profile->samples);
    array_fit(&profile->values);
}

bool staged_add(struct staged_samples *staged, struct profile *profile, struct wire record, struct error *err)
{
    size_t number = profile->samples.count + 1, values_before = profile->values.count;
    size_t most_ids = (size_t)(record.end - record.at) + PACKED_IDS_SLACK; /* each takes at least a byte */
    uint32_t *stack = staged->codes.next = intern_space(&profile->stacks, most_ids * sizeof *stack);

    staged->labels.count = 0;
    if (!read_fields(staged, profile, record))
        return error_set(err, "corrupt: sample %zu cannot be decoded", number);

    size_t value_count = profile->values.count - values_before;

    if (number > 1 && value_count != staged->values_each)
        return error_set(err, "corrupt: sample %zu has %zu values, and the first has %zu", number,
                         value_count, staged->values_each);
    staged->values_each = value_count;

    struct sample sample = {
        .stack = intern_unseen(&profile->stacks, (size_t)(staged->codes.next - stack) * sizeof *stack),
        .labels = intern(&staged->label_records, staged->labels.items, staged->labels.count)};

    array_push(&profile->samples, sample);
    if (number == MANY_SAMPLES)
        expect_many(profile);
    return true;
}

void staged_free(struct staged_samples *staged)
{
    array_free(&staged->labels);
    intern_free(&staged->codes.large);
    intern_free(&staged->label_records);
}
