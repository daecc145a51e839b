#include "base/date.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/units.h"
#include "support.h"

static void decodes_characters_of_each_length(void **state)
{
    const char *text = "aé€😀";
    const uint32_t expected[] = {'a', 0xe9, 0x20ac, 0x1f600};

    assert_int_equal(text_count_characters(text), 4);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        uint32_t character;

        assert_int_equal(text_decode(text, &character), i + 1);
        assert_int_equal(character, expected[i]);
        text += i + 1;
    }
}

static void invalid_utf8_is_escaped_byte_by_byte(void **state)
{
    assert_owned_equal(text_escaped("a\x80z"), "a\\x80z");
    assert_owned_equal(text_escaped("\xe2\x82"), "\\xe2\\x82");                   /* cut off */
    assert_owned_equal(text_escaped("\xc0\xaf"), "\\xc0\\xaf");                   /* overlong */
    assert_owned_equal(text_escaped("\xe0\x80\xaf"), "\\xe0\\x80\\xaf");          /* overlong */
    assert_owned_equal(text_escaped("\xed\xa0\x80"), "\\xed\\xa0\\x80");          /* a surrogate */
    assert_owned_equal(text_escaped("\xf4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80"); /* past Unicode */
}

static void escapes_only_what_a_terminal_acts_on(void **state)
{
    assert_owned_equal(text_escaped("\033[2J\r\n\x7f"), "\\x1b[2J\\x0d\\x0a\\x7f");
    assert_owned_equal(text_escaped("\xc2\x9b"), "\\u009b");
    assert_owned_equal(text_escaped("\xe2\x80\xaexy\xe2\x80\xac"), "\\u202exy\\u202c");
    assert_owned_equal(text_escaped("日本\té\\"), "日本\té\\");
    assert_owned_equal(text_escaped(""), "");
}

static void splits_and_trims(void **state)
{
    string_list parts = text_split(",a,,b:c,", ",:");
    char padded[] = " \ta b \n", line[] = "\xef\xbb\xbftop\r\n";

    require(parts.count == 3);
    assert_string_equal(parts.items[0], "a");
    assert_string_equal(parts.items[2], "c");
    assert_string_equal(text_trim(padded), "a b");
    assert_string_equal(text_line_content(line), "top");
    string_list_free(&parts);
}

static void a_swap_is_one_edit(void **state)
{
    assert_int_equal(text_distance("focus", "focus"), 0);
    assert_int_equal(text_distance("focus", "fcous"), 1);
    assert_int_equal(text_distance("focus", "locust"), 2);
    assert_int_equal(text_distance("", "top"), 3);
}

static void cleans_paths(void **state)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"/", "/"},
        {"./", "."},
        {"a//b/./c/", "a/b/c"},
        {"a/..", "."},
        {"/a/..", "/"},
        {"/../a", "/a"},
        {"a/b/../c", "a/c"},
        {"a/../../b", "../b"},
        {"../../a", "../../a"},
        {"..a/.b", "..a/.b"},
        {"../a/..", ".."},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_owned_equal(path_clean(cases[i][0]), cases[i][1]);
}

static void formats_values(void **state)
{
    static const struct {
        double value;
        const char *from, *to, *text;
    } cases[] = {
        {1023, "bytes", "auto", "1023B"},
        {1024, "bytes", "auto", "1kB"},
        {-1536, "bytes", "auto", "-1.50kB"},
        {2048, "Kilobytes", "auto", "2MB"},
        {1500, "nanoseconds", "minimum", "1.50us"},
        {120, "seconds", "auto", "120s"},
        {7200, "s", "auto", "2hrs"},
        {2, "s", "ms", "2000ms"},
        {2000, "ms", "MB", "2s"},
        {-1, "ns", "s", "0"},
        {12345, "count", "auto", "12345"},
        {3, "count", "a\033z", "3a?z"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_owned_equal(xstrdup(units_format(cases[i].value, cases[i].from, cases[i].to).text),
                           cases[i].text);
}

static void formats_percentages(void **state)
{
    static const struct {
        double part, whole;
        const char *text;
    } cases[] = {
        {9996, 10000, "100%"}, {9994, 10000, "99.94%"},  {10006, 10000, "100.06%"},
        {-1, 100, "1.00%"},    {123, 1000000, "0.012%"}, {5, 0, "0%"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_owned_equal(xstrdup(units_percent(cases[i].part, cases[i].whole).text), cases[i].text);
}

static void reads_durations(void **state)
{
    const struct {
        const char *text;
        double seconds;
    } typed[] = {{"", 0},     {"5", 5},     {"1.5s", 1.5},  {"500ms", 0.5},
                 {"2m", 120}, {"2h", 7200}, {"1hour", 3600}};
    const char *const refused[] = {"s", "-1s", "5kB", "5M", "inf", "5 s"};
    double seconds;

    for (size_t i = 0; i < COUNT_OF(typed); i++)
        assert_true(units_parse_seconds(typed[i].text, &seconds) && seconds == typed[i].seconds);
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(units_parse_seconds(refused[i], &seconds));
    assert_true(units_duration_nanos("Millis", 6) == 1e6);
    assert_true(units_duration_nanos("m30s", 1) == 60e9);
    assert_true(units_duration_nanos("", 0) == 0);
    assert_false(units_is_time("minutes")); /* pprof has no such unit */
}

static void relates_units_of_one_dimension(void **state)
{
    double ratio;

    assert_true(units_ratio("milliseconds", "us", &ratio) && ratio == 1000);
    assert_true(units_ratio("widgets", "widgets", &ratio) && ratio == 1);
    assert_false(units_ratio("bytes", "ns", &ratio));
    assert_false(units_ratio("widgets", "count", &ratio));
}

static void interned_items_keep_their_numbers_as_the_set_grows(void **state)
{
    struct interner set = {0};

    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < 5000; i++)
            assert_int_equal(intern_pair(&set, i, ~i), i);
    assert_int_equal(intern_count(&set), 5000);
    assert_int_equal(*(const uint32_t *)intern_item(&set, 4321), 4321);
    intern_free(&set);
}

static void the_interner_tells_items_apart_by_size(void **state)
{
    static const char zeros[40];
    struct interner set = {0};

    assert_int_equal(intern_find(&set, zeros, 0), NONE);
    for (uint32_t size = 0; size < sizeof zeros; size++)
        assert_int_equal(intern(&set, zeros, size), size);
    for (uint32_t size = 0; size < sizeof zeros; size++) {
        assert_int_equal(intern_find(&set, zeros, size), size);
        assert_int_equal(intern_size(&set, size), size);
    }
    assert_int_equal(intern_find(&set, zeros, sizeof zeros), NONE);
    intern_free(&set);
}

static void a_quoted_name_matches_itself_alone(void **state)
{
    const char *name = "main.(*T[a|b]).Do";
    char *quoted = pattern_quote(name), *exact = xformat("^%s$", quoted);
    struct pattern *pattern;
    struct error err;

    require_ok(pattern_compile(exact, &pattern, &err), &err);
    assert_true(pattern_matches(pattern, name));
    assert_false(pattern_matches(pattern, "main_(*T[a|b]).Do"));
    assert_owned_equal(pattern_exact_text(exact), name);
    assert_null(pattern_exact_text("^a.b$"));
    pattern_free(pattern);
    free(exact);
    free(quoted);
}

static void a_pattern_sees_stray_bytes(void **state)
{
    static const char *const sources[] = {"^a.b$", "^a\377b$", "^a\\x{10feff}b$"};
    struct error err;

    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        struct pattern *pattern;

        require_ok(pattern_compile(sources[i], &pattern, &err), &err);
        assert_true(pattern_matches(pattern, "a\xff"
                                             "b"));
        assert_false(pattern_matches(pattern, "ab"));
        pattern_free(pattern);
    }
    assert_owned_equal(pattern_exact_text("^a\\x{20}\\x{10feff}$"), "a \xff");
}

static void a_repeated_group_spans_a_long_name(void **state)
{
    char *name = xformat("%100000s", "foo");
    struct pattern *pattern;
    struct error err;

    require_ok(pattern_compile("(.|\\n)*foo", &pattern, &err), &err);
    assert_true(pattern_matches(pattern, name));
    pattern_free(pattern);
    free(name);
}

static void dates_are_read_as_the_c_library_writes_them(void **state)
{
    static const char *const wrong[] = {"2026-13-01T00:00:00", "2026-01-00T00:00:00", "2026-01-01T24:00:00",
                                        "2026-01-01T00:60:00", "2026-01-01T00:00",    "2026-01-01_00:00:00",
                                        "1969-12-31T23:59:59", "12026-01-01T00:00:00"};
    int64_t nanos;

    for (int64_t seconds = 0; seconds < INT64_C(9000000000); seconds += 86399) {
        assert_true(date_parse(date_spell(seconds * NANOS_PER_SECOND).text, &nanos));
        assert_int_equal(nanos, seconds * NANOS_PER_SECOND);
    }
    assert_true(date_parse("1970-1-2  3:04:05.5 +01:00", &nanos));
    assert_int_equal(nanos, INT64_C(93845500000000));
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(date_parse(wrong[i], &nanos));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decodes_characters_of_each_length),
        cmocka_unit_test(invalid_utf8_is_escaped_byte_by_byte),
        cmocka_unit_test(escapes_only_what_a_terminal_acts_on),
        cmocka_unit_test(splits_and_trims),
        cmocka_unit_test(a_swap_is_one_edit),
        cmocka_unit_test(cleans_paths),
        cmocka_unit_test(formats_values),
        cmocka_unit_test(formats_percentages),
        cmocka_unit_test(reads_durations),
        cmocka_unit_test(dates_are_read_as_the_c_library_writes_them),
        cmocka_unit_test(relates_units_of_one_dimension),
        cmocka_unit_test(interned_items_keep_their_numbers_as_the_set_grows),
        cmocka_unit_test(the_interner_tells_items_apart_by_size),
        cmocka_unit_test(a_pattern_sees_stray_bytes),
        cmocka_unit_test(a_repeated_group_spans_a_long_name),
        cmocka_unit_test(a_quoted_name_matches_itself_alone),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
