/* Our decoder of samples against protobuf-c, on random records. */
#include "format/pprof/pprof_file.h"
#include "protobuf.h"
#include "support.h"

/* The same sequence with every C library. */
static uint64_t random_below(uint64_t *seed, uint64_t limit)
{
    *seed ^= *seed << 13;
    *seed ^= *seed >> 7;
    *seed ^= *seed << 17;
    return *seed % limit;
}

/* Every length of varint is about as likely. */
static uint64_t random_number(uint64_t *seed)
{
    uint64_t bits = random_below(seed, UINT64_MAX);

    return bits >> random_below(seed, 64);
}

enum { RANDOM_VALUES = 3 };

static text_buffer random_record(uint64_t *seed)
{
    text_buffer record = {0};

    for (size_t values_left = RANDOM_VALUES; values_left;) {
        uint64_t numbers[40];
        size_t count = random_below(seed, COUNT_OF(numbers));
        bool packed = random_below(seed, 2);

        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            numbers[i] = random_below(seed, 4) ? random_below(seed, 300) : random_number(seed);
        switch (random_below(seed, 4)) {
        case SAMPLE_LOCATION:
            put_repeated(&record, SAMPLE_LOCATION, numbers, count, packed);
            break;
        case SAMPLE_VALUE:
            count %= values_left + 1;
            values_left -= count;
            put_repeated(&record, SAMPLE_VALUE, numbers, count, packed);
            break;
        case SAMPLE_LABEL:
            put_pair(&record, SAMPLE_LABEL, numbers[0], numbers[1]);
            break;
        default:
            put_unknown_fields(&record);
        }
    }
    return record;
}

static void check_sample(const struct staged_samples *staged, const struct profile *profile, size_t index,
                         const text_buffer *record)
{
    struct sample ours = profile->samples.items[index];
    struct stack stack = profile_stack(profile, ours.stack);
    Pb__Sample *theirs = pb__sample__unpack(NULL, record->count, (const uint8_t *)record->items);
    Pb__Sample *labels = pb__sample__unpack(NULL, intern_size(&staged->label_records, ours.labels),
                                            intern_item(&staged->label_records, ours.labels));

    require(theirs && labels);
    require(stack.depth == theirs->n_location_id && labels->n_label == theirs->n_label);
    for (size_t i = 0; i < stack.depth; i++)
        assert_int_equal(id_codes_look_up(&staged->codes, stack.locations[i]), theirs->location_id[i]);
    assert_int_equal(theirs->n_value, staged->values_each);
    assert_memory_equal(profile->values.items + index * RANDOM_VALUES, theirs->value,
                        RANDOM_VALUES * sizeof(int64_t));
    for (size_t i = 0; i < labels->n_label; i++) {
        assert_int_equal(labels->label[i]->key, theirs->label[i]->key);
        assert_int_equal(labels->label[i]->str, theirs->label[i]->str);
    }
    pb__sample__free_unpacked(labels, NULL);
    pb__sample__free_unpacked(theirs, NULL);
}

static struct wire wire_of(text_buffer *record, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)text_of(record);

    return (struct wire){bytes, bytes + size};
}

static void samples_decode_as_with_protobuf_c(void **state)
{
    ARRAY(text_buffer) records = {0};
    struct staged_samples staged = {0};
    struct profile *profile = xcalloc(1, sizeof *profile);
    struct error err;
    uint64_t seed = 1;

    while (records.count < 2000) {
        text_buffer record = random_record(&seed);

        require_ok(staged_add(&staged, profile, wire_of(&record, record.count), &err), &err);
        array_push(&records, record);
    }
    require(profile->samples.count == records.count);
    for (size_t i = 0; i < records.count; i++) {
        check_sample(&staged, profile, i, &records.items[i]);
        array_free(&records.items[i]);
    }
    array_free(&records);
    staged_free(&staged);
    profile_free(profile);
}

static void cut_samples_fail_as_with_protobuf_c(void **state)
{
    uint64_t seed = 2;

    for (int round = 0; round < 500; round++) {
        text_buffer record = random_record(&seed);
        struct wire wire = wire_of(&record, random_below(&seed, record.count + 1));
        Pb__Sample *theirs = pb__sample__unpack(NULL, (size_t)(wire.end - wire.at), wire.at);
        struct staged_samples staged = {0};
        struct profile *profile = xcalloc(1, sizeof *profile);
        struct error err;

        assert_int_equal(staged_add(&staged, profile, wire, &err), theirs != NULL);
        pb__sample__free_unpacked(theirs, NULL);
        staged_free(&staged);
        profile_free(profile);
        array_free(&record);
    }
}

/* Ids of up to four bytes, one too many for the vectors; at times with padding, or cut short. */
static text_buffer random_ids(uint64_t *seed)
{
    text_buffer ids = {0}, field = {0};
    uint64_t longest = 1 + random_below(seed, 4);

    for (uint64_t left = random_below(seed, 40); left > 0; left--) {
        for (uint64_t more = random_below(seed, longest); more > 0; more--)
            array_push(&ids, (char)(0x80 | random_below(seed, 0x80)));
        array_push(&ids, (char)random_below(seed, 0x80));
    }
    if (random_below(seed, 8) == 0)
        array_push(&ids, (char)0x80);
    text_append(&field, "\x81\x01", 2); /* the end of a length */
    text_append(&field, ids.items, ids.count);
    array_free(&ids);
    return field;
}

static void vectors_decode_as_the_portable_path(void **state)
{
    uint64_t seed = 3;
    int taken = 0;

    for (int round = 0; round < 30000; round++) {
        text_buffer field = random_ids(&seed);
        struct wire ids = wire_of(&field, field.count);
        uint32_t fast[40 + PACKED_IDS_SLACK], plain[40 + PACKED_IDS_SLACK];
        struct id_codes by_vector = {.next = fast}, by_byte = {.next = plain};

        ids.at += 2;
        if (packed_ids_read_vectors(ids, &by_vector)) {
            taken++;
            assert_true(packed_ids_read(ids, &by_byte));
        }
        assert_int_equal(by_vector.next - fast, by_byte.next - plain);
        assert_int_equal(by_vector.largest, by_byte.largest);
        for (ptrdiff_t i = 0; i < by_byte.next - plain; i++)
            assert_int_equal(fast[i], plain[i]);
        array_free(&field);
    }
#ifdef __x86_64__
    assert_true(taken > 10000 || !__builtin_cpu_supports("avx2"));
#endif
    if (!taken)
        skip();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_decode_as_with_protobuf_c),
        cmocka_unit_test(cut_samples_fail_as_with_protobuf_c),
        cmocka_unit_test(vectors_decode_as_the_portable_path),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
