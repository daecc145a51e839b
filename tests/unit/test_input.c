/* Whole pprof files, in every shape that the format allows, and damaged. */
#define ZLIB_CONST
#include <zlib.h>

#include "format/pprof/pprof_file.h"
#include "format/reader.h"
#include "protobuf.h"
#include "support.h"

enum { S_EVENTS = 1, S_COUNT, S_MAIN, S_WORK, S_BASE, S_TRUE, S_APP };

/* Ways to write one profile, in which main takes 3 events and calls work, which takes 7. */
struct shape {
    uint64_t id_offset, mapping;
    bool packed, unknown_fields;
};

static const char plain_stacks[] = "main;work 7, main 3";

static void put_types(text_buffer *out, struct shape shape)
{
    put_pair(out, TYPE, S_EVENTS, S_COUNT);
    if (shape.unknown_fields)
        put_unknown_fields(out);
}

static void put_samples(text_buffer *out, struct shape shape)
{
    const uint64_t stack[] = {shape.id_offset + 2, shape.id_offset + 1}, values[] = {7, 3};

    for (size_t i = 0; i < 2; i++) {
        text_buffer sample = {0};

        put_repeated(&sample, SAMPLE_VALUE, values + i, 1, shape.packed);
        if (shape.unknown_fields)
            put_unknown_fields(&sample);
        put_repeated(&sample, SAMPLE_LOCATION, stack + i, 2 - i, shape.packed);
        put_message(out, SAMPLE, &sample);
    }
}

static void put_locations(text_buffer *out, struct shape shape)
{
    for (uint64_t i = 1; i <= 2; i++) {
        text_buffer location = two_numbers(shape.id_offset + i, shape.mapping);

        put_pair(&location, 4, shape.id_offset + i, 10 * i);
        if (shape.unknown_fields)
            put_unknown_fields(&location);
        put_message(out, LOCATION, &location);
    }
}

static void put_functions(text_buffer *out, struct shape shape)
{
    put_pair(out, FUNCTION, shape.id_offset + 1, S_MAIN);
    put_pair(out, FUNCTION, shape.id_offset + 2, S_WORK);
}

static void put_strings(text_buffer *out, struct shape shape)
{
    static const char *const strings[] = {"",     "events",   "count", "main",
                                          "work", BASE_LABEL, "true",  "/bin/app"};

    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        text_buffer string = {0};

        text_add(&string, strings[i]);
        put_message(out, STRING, &string);
    }
}

typedef void section_fn(text_buffer *out, struct shape shape);

static section_fn *const sections[] = {put_types, put_samples, put_locations, put_functions, put_strings};

static text_buffer encode(struct shape shape)
{
    text_buffer file = {0};

    for (size_t i = 0; i < COUNT_OF(sections); i++)
        sections[i](&file, shape);
    return file;
}

static void put_gzip(text_buffer *out, const char *bytes, size_t size)
{
    uint8_t packed[1024];
    z_stream zlib = {.next_in = (const uint8_t *)bytes,
                     .avail_in = (uInt)size,
                     .next_out = packed,
                     .avail_out = sizeof packed};

    require(deflateInit2(&zlib, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    require(deflate(&zlib, Z_FINISH) == Z_STREAM_END);
    text_append(out, (const char *)packed, zlib.total_out);
    deflateEnd(&zlib);
}

/* NULL on failure. Reads a copy of the exact size, so that a sanitizer sees any step past its end. */
static struct profile *try_load(const char *bytes, size_t size, struct error *err)
{
    char *copy = memcpy(xcalloc(size, 1), bytes, size);
    struct stream stream = stream_over_memory(copy, size);
    struct profile *profile = NULL;
    bool ok = reader_read((struct reading){.name = "test.pb", .stream = &stream}, &profile, err);

    assert_int_equal(ok, profile != NULL);
    stream_close(&stream);
    free(copy);
    return profile;
}

/* Frees the file. */
static struct session *open_file(text_buffer file)
{
    struct error err;
    struct profile *profile = try_load(text_of(&file), file.count, &err);

    array_free(&file);
    require_ok(profile, &err);
    assert_int_equal(profile->warnings.count, 0);
    return test_session_on(profile);
}

static char *stacks_of(text_buffer file)
{
    struct session *session = open_file(file);
    char *stacks = test_stacks(session);

    test_session_free(session);
    return stacks;
}

static char *error_of(text_buffer file)
{
    struct error err;

    require(!try_load(text_of(&file), file.count, &err));
    array_free(&file);
    return xstrdup(err.message);
}

static void fields_may_be_packed_or_not(void **state)
{
    assert_owned_equal(stacks_of(encode((struct shape){.packed = true})), plain_stacks);
    assert_owned_equal(stacks_of(encode((struct shape){.packed = false})), plain_stacks);
}

static void fields_may_come_in_any_order(void **state)
{
    enum { ORDERS = 5 * 4 * 3 * 2 };

    for (size_t order = 0; order < ORDERS; order++) {
        section_fn *left[COUNT_OF(sections)];
        text_buffer file = {0};

        memcpy(left, sections, sizeof left);
        for (size_t count = COUNT_OF(left), rest = order; count; rest /= count--) {
            left[rest % count](&file, (struct shape){0});
            left[rest % count] = left[count - 1];
        }
        assert_owned_equal(stacks_of(file), plain_stacks);
    }
}

static void unknown_fields_are_skipped(void **state)
{
    assert_owned_equal(stacks_of(encode((struct shape){.unknown_fields = true})), plain_stacks);
}

static void ids_may_take_64_bits(void **state)
{
    const uint64_t offsets[] = {126, 16382, FIRST_LARGE_ID - 2, UINT32_MAX - 1, UINT64_MAX - 2};

    for (size_t i = 0; i < 2 * COUNT_OF(offsets); i++)
        assert_owned_equal(stacks_of(encode((struct shape){.id_offset = offsets[i / 2], .packed = i % 2})),
                           plain_stacks);
}

static void a_mapping_may_be_missing(void **state)
{
    assert_owned_equal(stacks_of(encode((struct shape){.mapping = 9})), plain_stacks);
}

static void a_location_without_lines_is_named_by_its_mapping(void **state)
{
    text_buffer file = encode((struct shape){0}), mapping = two_numbers(UINT64_MAX, 0x1000);

    put_number(&mapping, 5, S_APP);
    put_message(&file, MAPPING, &mapping);
    put_pair(&file, LOCATION, 3, UINT64_MAX);
    put_pair(&file, LOCATION, 4, 0);
    put_pair(&file, SAMPLE, 3, 1);
    put_pair(&file, SAMPLE, 4, 2);
    assert_owned_equal(stacks_of(file), "main;work 7, main 3, [app] 1, <unknown> 2");
}

static void an_empty_stack_counts_in_the_total(void **state)
{
    text_buffer file = encode((struct shape){0}), sample = {0};

    put_number(&sample, SAMPLE_VALUE, 10);
    put_message(&file, SAMPLE, &sample);

    struct session *session = open_file(file);

    assert_stacks(session, "main;work 7, main 3, - 10");
    assert_owned_contains(test_output(session, "top"), "accounting for 10, 50.00% of 20 total");
    test_session_free(session);
}

static void there_may_be_no_samples(void **state)
{
    text_buffer file = {0};

    put_types(&file, (struct shape){0});
    put_strings(&file, (struct shape){0});
    assert_owned_equal(stacks_of(file), "");
}

static void gzip_members_may_part_anywhere(void **state)
{
    text_buffer raw = encode((struct shape){0});

    for (size_t cut = 0; cut <= raw.count; cut++) {
        text_buffer file = {0};

        put_gzip(&file, raw.items, cut);
        put_gzip(&file, raw.items + cut, raw.count - cut);
        assert_owned_equal(stacks_of(file), plain_stacks);
    }
    array_free(&raw);
}

static void a_saved_diff_has_two_sides(void **state)
{
    text_buffer file = encode((struct shape){0}), sample = two_numbers(1, (uint64_t)-4);

    put_pair(&sample, SAMPLE_LABEL, S_BASE, S_TRUE);
    put_message(&file, SAMPLE, &sample);

    struct session *session = open_file(file);

    assert_int_equal(profile_count_inputs(session->profile, SIDE_BASE), 1);
    assert_int_equal(profile_values(session->profile, 2)[0], 4);
    assert_stacks(session, "main;work 7, main 3, main -4");
    assert_owned_contains(test_output(session, "top"), "of 4 total");
    assert_owned_contains(test_output(session, "traces"), "pprof::base:  true");
    test_session_free(session);
}

/* Protobuf has no end mark, so a cut between fields shows only if the rest was needed. */
static void every_prefix_fails(void **state)
{
    text_buffer files[2] = {0};

    put_pair(&files[0], FUNCTION, 3, S_APP); /* needs the last string */
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        sections[i](&files[0], (struct shape){.packed = true, .unknown_fields = true});
    put_gzip(&files[1], files[0].items, files[0].count);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t size = 0; size < files[i].count; size++) {
            struct error err = {0};

            assert_null(try_load(files[i].items, size, &err));
            assert_true(*err.message);
        }
        assert_owned_equal(stacks_of(files[i]), plain_stacks);
    }
}

static void contradictions_are_refused(void **state)
{
    static const struct {
        uint64_t field, first, second;
        const char *error;
    } cases[] = {
        {FUNCTION, 1, S_WORK, "two different functions have the id 1"},
        {LOCATION, 2, 0, "two different locations have the id 2"},
        {FUNCTION, 3, 99, "refers to strings past"},
        {FUNCTION, 3, UINT64_MAX, "refers to strings past"},
        {TYPE, S_WORK, S_COUNT, "1 values for 2 sample types"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_buffer file = encode((struct shape){0});

        put_pair(&file, cases[i].field, cases[i].first, cases[i].second);
        assert_owned_contains(error_of(file), cases[i].error);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_may_be_packed_or_not),
        cmocka_unit_test(fields_may_come_in_any_order),
        cmocka_unit_test(unknown_fields_are_skipped),
        cmocka_unit_test(ids_may_take_64_bits),
        cmocka_unit_test(a_mapping_may_be_missing),
        cmocka_unit_test(a_location_without_lines_is_named_by_its_mapping),
        cmocka_unit_test(an_empty_stack_counts_in_the_total),
        cmocka_unit_test(there_may_be_no_samples),
        cmocka_unit_test(gzip_members_may_part_anywhere),
        cmocka_unit_test(a_saved_diff_has_two_sides),
        cmocka_unit_test(every_prefix_fails),
        cmocka_unit_test(contradictions_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
