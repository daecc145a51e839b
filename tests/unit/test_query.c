/* Apart from normalizing, overflow and our own options, the expected values are those of go tool pprof. */
#include "profile/merge.h"
#include "query/option.h"
#include "query/subject.h"
#include "support.h"

/* Both take the profile, and run the lines on it. */
static char *stacks_after(struct profile *profile, const char *lines)
{
    struct session *session = test_session_on(profile);

    test_run(session, lines);

    char *stacks = test_stacks(session);

    test_session_free(session);
    return stacks;
}

static char *output_of(struct profile *profile, const char *lines)
{
    struct session *session = test_session_on(profile);
    char *output = test_output(session, lines);

    test_session_free(session);
    return output;
}

static char *stacks_of(const char *text)
{
    return stacks_after(test_profile(text), "");
}

static void drop_frames_cuts_at_the_whole_name_nearest_the_root(void **state)
{
    assert_owned_equal(stacks_of("@drop new|free\nmain;new;a;free;b 1\nmain;renew;newer 2"),
                       "main 1, main;renew;newer 2");
}

static void drop_frames_spares_the_root(void **state)
{
    assert_owned_equal(stacks_of("@drop x\nx;x;a;x;b 1\nx 2"), "x;x;a 1, x 2");
}

static void drop_frames_ignores_arguments(void **state)
{
    assert_owned_equal(stacks_of("@drop f\nmain;f(int);g 1"), "main 1");
}

static void drop_frames_keeps_the_caller_of_an_inlined_frame(void **state)
{
    assert_owned_equal(stacks_of("@drop x\nmain;a+b+x+c;d 1\nmain;x+a;d 2"), "main;a+b 1, main 2");
}

static void keep_frames_overrides_drop_frames(void **state)
{
    assert_owned_equal(stacks_of("@drop x.\n@keep x1\nmain;x1;x2;a 1\nmain;a+x1+x2 2"),
                       "main;x1 1, main;a+x1 2");
}

static void filters_do_not_see_dropped_frames(void **state)
{
    assert_owned_equal(stacks_after(test_profile("@drop x\nmain;x;b 1\nmain;b 2"), "focus=b"), "main;b 2");
}

/* A number without a known unit, such as n, is taken to be in the unit of the range. */
static void tag_ranges_convert_units(void **state)
{
    static const char *const cases[][2] = {
        {"tagfocus=2kb", "b 2"},
        {"tagfocus=1kb:4mb", "b 2, c 3, e 5, g 7"},
        {"tagfocus=:1kb", "a 1, f 6, g 7"},
        {"tagfocus=bytes=1kb:", "b 2, c 3"},
        {"tagfocus=1s:2s", "d 4"},
        {"tagfocus=2s:", "e 5"},
        {"tagfocus=7", "e 5"},
        {"tagfocus=n=-5:0", "f 6"},
        {"tagfocus=4mb:1kb", ""},
        {"tagfocus=1kb:1s", ""},
        {"tagignore=1kb:", "a 1, d 4, f 6"},
    };
    const char *text = "a 1 bytes:512\nb 2 bytes:2048\nc 3 bytes:4194304\nd 4 wait:1500:ms\n"
                       "e 5 wait:3000:ms n:7\nf 6 n:-3 k=7\ng 7 request:1024";

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_owned_equal(stacks_after(test_profile(text), cases[i][0]), cases[i][1]);
}

static void tag_frames_follow_the_order_of_their_keys(void **state)
{
    const char *text = "a 1 k=x j=y\nb 2 k=x k=z\nc 4 n:2048:bytes";

    assert_owned_equal(stacks_after(test_profile(text), "tagroot=j,k"),
                       "y;x;a 1, <unknown>;x,z;b 2, <unknown>;<unknown>;c 4");
    assert_owned_equal(stacks_after(test_profile(text), "tagleaf=k,n"),
                       "a;x;<unknown> 1, b;x,z;<unknown> 2, c;<unknown>;2kB 4");
}

static const char in_ms[] = "@types n/count t/ms\nm;a 2 100\nm;b 4 60";
static const char in_us[] = "@types n/count t/us\nm;a 1 30000\nm;c 5 2500";

static void a_merge_takes_the_finest_unit(void **state)
{
    assert_owned_equal(stacks_after(test_merged(in_ms, in_us, NULL), ""), "m;a 130000, m;b 60000, m;c 2500");
    assert_owned_equal(stacks_after(test_merged(in_us, in_ms, NULL), ""), "m;a 130000, m;c 2500, m;b 60000");
}

static void a_merge_keeps_shared_types_and_then_defaults_to_the_first(void **state)
{
    const char *other = "@types t/ms z/count n/count\nm;a 5 9 1";

    assert_owned_equal(stacks_after(test_merged(in_ms, other, NULL), ""), "m;a 3, m;b 4");
    assert_owned_equal(stacks_after(test_merged(other, in_ms, NULL), ""), "m;a 105, m;b 60");
    assert_owned_equal(stacks_after(test_merged(in_ms, other, NULL), "t"), "m;a 105, m;b 60");
    assert_owned_equal(stacks_after(test_merged("@default t\n@types n/count t/ms", other, NULL), ""),
                       "m;a 5");
}

static void a_merge_moves_addresses_to_the_first_mapping(void **state)
{
    const char *first = "@mapping /bin/x 1000 3000\na#1020 1";

    assert_owned_equal(
        stacks_after(test_merged(first, "@mapping /bin/x 7000 9000\na#7020 2\nb#7030 4", NULL), "addresses"),
        "0000000000001020 a 3, 0000000000001030 b 4");
    assert_owned_equal(
        stacks_after(test_merged(first, "@mapping /bin/y 7000 9000\na#7020 2", NULL), "addresses"),
        "0000000000001020 a 1, 0000000000007020 a 2");
}

static char *merge_error(const char *first, const char *second)
{
    struct profile *parts[] = {test_profile(first), test_profile(second)};
    struct merger merger;
    struct error err;

    merger_init(&merger);
    require_ok(merger_add(&merger, parts[0], MERGE_KEEP_SIDES, &err), &err);
    require(!merger_add(&merger, parts[1], MERGE_KEEP_SIDES, &err));
    merger_discard(&merger);
    profile_free(parts[0]);
    profile_free(parts[1]);
    return xstrdup(err.message);
}

static void a_merge_refuses_unrelated_units(void **state)
{
    assert_owned_contains(merge_error("@types t/ms", "@types t/bytes"), "its t is in bytes");
}

static void a_merge_refuses_a_conversion_that_overflows(void **state)
{
    const char *seconds = "@types t/s\na 10000000000";

    assert_owned_contains(merge_error(seconds, "@types t/ns"), "overflows");
    assert_owned_contains(merge_error("@types t/ns", seconds), "overflows");
}

/* As -base makes it. */
static struct profile *subtracted(const char *text, const char *base)
{
    struct profile *profile = test_merged(text, NULL, base);

    profile->subtracted = true;
    return profile;
}

static void equal_samples_cancel_with_base_but_not_diff_base(void **state)
{
    assert_owned_equal(stacks_after(subtracted("a 5\nb 3", "a 5\nb 1"), ""), "b 2");
    assert_owned_equal(stacks_after(test_merged("a 5\nb 3", NULL, "a 5\nb 1"), ""), "a 5, b 3, a -5, b -1");
}

static void a_mean_divides_by_the_difference_of_the_counts(void **state)
{
    const char *text = "@types n/count t/count\na 6 100\nb 4 60", *base = "@types n/count t/count\na 2 20";

    assert_owned_contains(output_of(subtracted(text, base), "mean\ntop"), "for 35, 205.88% of 17 total");
    assert_owned_contains(output_of(test_merged(text, NULL, base), "mean\ntop"),
                          "for 35, 350.00% of -10 total");
}

static void normalizing_rounds_only_sums(void **state)
{
    /* Each sample scales to a third, which alone would round to nothing. */
    struct session *session = test_session_on(test_merged("m;a 1\nm;b 1\nm;c 1", NULL, "old 1"));
    struct result *result;
    struct error err;

    test_run(session, "normalize");
    require_ok(cache_get(&session->cache, &session->settings.query, &result, &err), &err);
    assert_int_equal(result_net(result, result->whole), 0);
    result_release(result);
    assert_owned_contains(test_output(session, "top"), " 1   100%  m\n");
    test_session_free(session);
}

static void a_profile_normalized_to_its_multiple_shows_no_change(void **state)
{
    assert_owned_equal(stacks_after(subtracted("a 3\nb 6", "a 7\nb 14"), "normalize"), "a 0, b 0");
}

static void sums_are_exact_up_to_64_bits(void **state)
{
    assert_owned_equal(stacks_after(test_merged("a 9223372036854775806", "a 1", NULL), ""),
                       "a 9223372036854775807");
}

static void sums_past_64_bits_are_an_error(void **state)
{
    static const char *const texts[] = {"a 9223372036854775807\nb 1", "a 9223372036854775807\nb -1",
                                        "a -9223372036854775808"};

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct session *session = test_session(texts[i]);

        assert_owned_equal(test_failure(session, "top"), "the sum of events overflows 64 bits");
        test_session_free(session);
    }
}

static void list_says_where_it_looked_for_source(void **state)
{
    const char *text = "a@/no/such/a.go:3;b@no/such/b.go:4 1";

    assert_owned_contains(output_of(test_profile(text), "list a"),
                          " Error: open /no/such/a.go: no such file or directory\n");
    assert_owned_contains(output_of(test_profile(text), "source_path=/nowhere\nlist b"),
                          " Error: could not find file no/such/b.go on path /nowhere\n");
}

static const char shop[] =
    "main.a@shop/a.go;sort.Sort@sort/sort.go+main.less@shop/a.go;runtime.new@runtime/m.go 1 k=x\n"
    "main.a@shop/a.go;sort.Sort@sort/sort.go 2 k=x\n"
    "runtime.gc@runtime/m.go;runtime.new@runtime/m.go 4 k=y";

static void mine_charges_the_nearest_own_caller(void **state)
{
    assert_owned_equal(stacks_after(test_profile(shop), "mine=true"),
                       "main.a;main.less 1, main.a 2, <not my code> 4");
    assert_owned_equal(stacks_after(test_profile(shop), "mine=true\ngranularity=files"),
                       "shop/a.go;shop/a.go 1, shop/a.go 2, <not my code> 4");
}

static void mine_comes_after_the_other_filters(void **state)
{
    assert_owned_equal(stacks_after(test_profile(shop), "mine=true\nfocus=runtime.new"),
                       "main.a;main.less 1, <not my code> 4");
}

static void mine_keeps_tag_frames(void **state)
{
    assert_owned_equal(stacks_after(test_profile(shop), "mine=true\ntagroot=k\ntagleaf=k"),
                       "x;main.a;main.less;x 1, x;main.a;x 2, y;<not my code>;y 4");
}

static void mine_pattern_replaces_the_guess(void **state)
{
    struct session *session = test_session(shop);
    struct query query = query_default();
    struct result *result;
    struct error err;

    test_run(session, "mine=true\nmine_pattern=^sort/|gc$");
    assert_stacks(session, "sort.Sort 1, sort.Sort 2, runtime.gc 4");
    query.mine_pattern = "(";
    assert_false(result_run(session->profile, &query, NULL, &result, &err));
    assert_contains(err.message, "mine_pattern: bad pattern");
    test_session_free(session);
}

static void a_package_filter_matches_just_that_package(void **state)
{
    struct profile *profile = test_profile(
        "@mapping /lib/libc.so.6 1000 2000\n"
        "main.f 1\nlib.g@main.go 2\njava.util.Map.get 4\njava.util.zip.Zip.read 8\n"
        "cmpbody@internal/bytealg/a.s 16\nruntime.cmpstring@internal/bytealg/a.s 32\n"
        "internal/bytealg.Index 64\nrun@a.py 128\nrun@b.py 256\nmemcpy#1000 512\nstd::sort#1001 1024\n"
        "<T~as~std::Clone>::clone 2048\ngopkg.in/yaml%2ev3.Load 4096");
    struct query query = query_default();
    struct result *packages, *focused;
    struct error err;

    query.granularity = BY_PACKAGES;
    require_ok(result_run(profile, &query, NULL, &packages, &err), &err);
    assert_int_equal(packages->nodes.count, 11);
    for (uint32_t node = 0; node < packages->nodes.count; node++) {
        char *pattern = subject_of_node(packages, node);

        query.filters[FILTER_FOCUS] = pattern;
        require_ok(result_run(profile, &query, NULL, &focused, &err), &err);
        assert_int_equal(result_net(focused, focused->kept), result_cum(packages, node));
        result_release(focused);
        free(pattern);
    }
    result_release(packages);
    profile_free(profile);
}

static void collapsing_recursion_keeps_every_node_and_the_leaf(void **state)
{
    assert_owned_equal(stacks_after(test_profile("a;a;a;b 1\na;b;a;b;a;b;c 2\na;b;a 3\na;b;c;a;b;a;a;d 4"),
                                    "collapse_recursion=true"),
                       "a;b 1, a;b;c 2, a;b;a 3, a;b;c;a;d 4");
}

/* Enough rows for two threads, and what the halves see differs. */
static void a_long_pass_joins_its_halves(void **unused)
{
    text_buffer text = {0};

    for (int i = 0; i < 10000; i++)
        text_add(&text, i < 5000 ? "main;a+b 1\n" : i < 9999 ? "main;a;b 2\n" : "main;c 7\n");

    struct session *session = test_session(text_of(&text));

    assert_owned_contains(test_output(session, "top"), "14998   100%   100%      14998   100%  b\n");
    assert_owned_contains(test_output(session, "peek ^b$"), " 14998   100% |   a\n");
    assert_owned_contains(test_output(session, "peek ^c$"), " 7   100% |   main\n");
    test_session_free(session);
    array_free(&text);
}

/* A field without a row would be ignored by the cache, which would then answer another question. */
static void every_field_of_a_query_has_one_row(void **state)
{
#if __has_builtin(__builtin_clear_padding)
    struct query fields;
    unsigned char rows[sizeof fields] = {0};

    memset(&fields, 1, sizeof fields);
    __builtin_clear_padding(&fields);
    array_each (option, &query_options)
        for (size_t i = 0; i < option_size(option); i++)
            rows[option->offset + i]++;
    assert_memory_equal(rows, &fields, sizeof fields);
#else
    skip(); /* a flag could hide in the padding */
#endif
}

static void queries_differ_by_any_field(void **state)
{
    struct query plain = query_default(), comparing = query_comparing(&plain);

    array_each (option, &query_options) {
        struct query changed = comparing;
        char *field = (char *)&changed + option->offset;

        if (option_is_text(option))
            memcpy(field, &(const char *){"x"}, option_size(option));
        else
            *field = (char)!*field;
        assert_false(query_equal(&comparing, &changed));
    }
    comparing.comparing = false;
    comparing.scale = SCALE_SHARE;
    assert_true(query_equal(&plain, &comparing));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drop_frames_cuts_at_the_whole_name_nearest_the_root),
        cmocka_unit_test(drop_frames_spares_the_root),
        cmocka_unit_test(drop_frames_ignores_arguments),
        cmocka_unit_test(drop_frames_keeps_the_caller_of_an_inlined_frame),
        cmocka_unit_test(keep_frames_overrides_drop_frames),
        cmocka_unit_test(filters_do_not_see_dropped_frames),
        cmocka_unit_test(tag_ranges_convert_units),
        cmocka_unit_test(tag_frames_follow_the_order_of_their_keys),
        cmocka_unit_test(a_merge_takes_the_finest_unit),
        cmocka_unit_test(a_merge_keeps_shared_types_and_then_defaults_to_the_first),
        cmocka_unit_test(a_merge_moves_addresses_to_the_first_mapping),
        cmocka_unit_test(a_merge_refuses_unrelated_units),
        cmocka_unit_test(a_merge_refuses_a_conversion_that_overflows),
        cmocka_unit_test(equal_samples_cancel_with_base_but_not_diff_base),
        cmocka_unit_test(a_mean_divides_by_the_difference_of_the_counts),
        cmocka_unit_test(normalizing_rounds_only_sums),
        cmocka_unit_test(a_profile_normalized_to_its_multiple_shows_no_change),
        cmocka_unit_test(sums_are_exact_up_to_64_bits),
        cmocka_unit_test(sums_past_64_bits_are_an_error),
        cmocka_unit_test(list_says_where_it_looked_for_source),
        cmocka_unit_test(mine_charges_the_nearest_own_caller),
        cmocka_unit_test(mine_comes_after_the_other_filters),
        cmocka_unit_test(mine_keeps_tag_frames),
        cmocka_unit_test(mine_pattern_replaces_the_guess),
        cmocka_unit_test(a_package_filter_matches_just_that_package),
        cmocka_unit_test(collapsing_recursion_keeps_every_node_and_the_leaf),
        cmocka_unit_test(a_long_pass_joins_its_halves),
        cmocka_unit_test(every_field_of_a_query_has_one_row),
        cmocka_unit_test(queries_differ_by_any_field),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
