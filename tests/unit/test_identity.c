/* What counts as the same function, line and text in two builds. */
#include <inttypes.h>

#include "profile/builder.h"
#include "profile/merge.h"
#include "support.h"
#include "symbol/align.h"
#include "symbol/stable_name.h"

static struct query comparison(enum granularity granularity)
{
    struct query query = query_default();

    query.granularity = (int)granularity;
    return query_comparing(&query);
}

/* Takes the profile. Gives "label base/new" for each node with a flat cost, sorted. */
static char *flat_costs(struct profile *profile, struct query query)
{
    struct result *result;
    struct error err;
    string_list rows = {0};
    text_buffer out = {0};

    require_ok(result_run(profile, &query, NULL, &result, &err), &err);
    for (uint32_t i = 0; i < result->nodes.count; i++) {
        struct pair flat = result->costs[i].flat;
        const struct node *node = &result->nodes.items[i];

        if (pair_is_zero(flat))
            continue;
        text_addf(&out, "%s %" PRId64 "/%" PRId64, result_label(result, i), flat.of[SIDE_BASE],
                  flat.of[SIDE_NEW]);
        if (node->base_line)
            text_addf(&out, " was %s:%d", result_name(result, node->base_file), node->base_line);
        array_push(&rows, text_take(&out));
    }
    string_list_sort(&rows);
    array_each (row, &rows)
        text_join(&out, ", ", *row);
    string_list_free(&rows);
    result_release(result);
    profile_free(profile);
    return text_take(&out);
}

/* Callees named x, y and z are evidence only: their cost goes to their callers. */
static char *matched(const char *base, const char *new)
{
    struct query query = comparison(BY_FUNCTIONS);

    query.filters[FILTER_HIDE] = "^[xyz]$";
    return flat_costs(test_merged(new, NULL, base), query);
}

static void stable_names_drop_what_a_build_makes_up(void **state)
{
    static const char *const cases[][2] = {
        {"main.Map[go.shape.[]int,go.shape.string].func1", "main.Map[...].func1"},
        {"app::run::h0123456789abcdef.llvm.123", "app::run"},
        {"app::handle", "app::handle"},
        {"App$$Lambda$12/0x0000000800c03000.run", "App$$Lambda.run"},
        {"App$$Lambda.0x00007f3c.accept", "App$$Lambda.accept"},
        {"copy.isra.0.part.1.cold", "copy"},
        {"copy(int) [clone .constprop.0]", "copy(int)"},
        {"mail.part", "mail.part"},
        {"main.run.func1.2", "main.run.func1.2"},
        {"", ""},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_owned_equal(name_stable(cases[i][0], ""), cases[i][1]);
    assert_owned_equal(name_stable("main.cold", "main.go"), "main.cold");
}

static void closures_of_a_family_differ_only_in_numbers(void **state)
{
    static const char *const cases[][2] = {
        {"main.f.func1.12", "main.f.func#.#"},
        {"main.f.gowrap2", "main.f.gowrap#"},
        {"main.f.func3.deferwrap1", "main.f.func#.deferwrap#"},
        {"main.f-range1-range2", "main.f-range#-range#"},
        {"App.lambda$run$3", "App.lambda$run$#"},
        {"app::f::{{closure}}::h0123456789abcdef", "app::f::{{closure}}#"},
    };
    struct closure_name closure;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        require(name_parse_closure(cases[i][0], &closure));
        assert_owned_equal(closure.family, cases[i][1]);
    }
    assert_false(name_parse_closure("main.func1", &closure));
    assert_false(name_parse_closure("main.T.func1x", &closure));
    assert_false(name_parse_closure("sha256.block2", &closure));
}

static void spellings_of_one_function_are_one_node(void **state)
{
    assert_owned_equal(matched("f.isra.0 1", "f.part.1 2"), "f.part.1 1/2");
    assert_owned_equal(matched("m.F[go.shape.int] 1", "m.F[go.shape.int] 2\nm.F[go.shape.bool] 3"),
                       "m.F[...] 1/5");
}

static void an_inserted_closure_does_not_take_the_place_of_the_next(void **state)
{
    assert_owned_equal(matched("m.f.func1;x 1\nm.f.func2;y 2", "m.f.func1;z 3\nm.f.func2;x 4\nm.f.func3;y 5"),
                       "m.f.func1 0/3, m.f.func2 1/4, m.f.func3 2/5");
}

static void a_gone_closure_gives_up_its_name(void **state)
{
    assert_owned_equal(matched("m.f.func1;x 1\nm.f.func2;y 2", "m.f.func1;y 3"),
                       "m.f.func1 (base) 1/0, m.f.func1 2/3");
}

static void equal_evidence_keeps_the_numbers(void **state)
{
    assert_owned_equal(matched("m.f.func2;x 1\nm.f.func3;x 2", "m.f.func1;x 3\nm.f.func3;x 4\nm.f.func2;x 5"),
                       "m.f.func1 0/3, m.f.func2 1/5, m.f.func3 2/4");
}

static void unlike_closures_stay_apart(void **state)
{
    assert_owned_equal(matched("m.f;m.f.func1;x 1", "m.f;m.f.func2;y 2"), "m.f.func1 1/0, m.f.func2 0/2");
}

static void nested_closures_follow_the_one_around_them(void **state)
{
    assert_owned_equal(matched("m.f.func1;x 1\nm.f.func1.1;z 2",
                               "m.f.func1;y 3\nm.f.func1.1;z 4\nm.f.func2;x 5\nm.f.func2.1;z 6"),
                       "m.f.func1 0/3, m.f.func1.1 0/4, m.f.func2 1/5, m.f.func2.1 2/6");
}

static void a_closure_is_found_where_its_parent_was_inlined(void **state)
{
    assert_owned_equal(matched("m.f.func1@m.go:3;x 1", "m.g.f.func4@m.go:3;x 2"), "m.g.f.func4 1/2");
}

static void a_renamed_program_is_one_node(void **state)
{
    assert_owned_equal(matched("@mapping /old 10 20\n@mapping /libc.so.6 30 40\n#11 1\n#31 2",
                               "@mapping /new 10 20\n@mapping /libc.so.6 30 40\n#12 3\n#31 4"),
                       "[libc.so.6] 2/4, [new] 1/3");
}

static char *renumbered(struct query query)
{
    return flat_costs(test_merged("m.f.func2;x 2\nm.g 4", NULL, "m.f.func1;x 1\nm.g 3"), query);
}

static void a_filter_on_either_name_applies_to_both_sides(void **state)
{
    struct query query = comparison(BY_FUNCTIONS);

    query.filters[FILTER_FOCUS] = "func2$";
    assert_owned_equal(renumbered(query), "x 1/2");
    query.filters[FILTER_FOCUS] = "func1$";
    query.tagroot = "user";
    assert_owned_equal(renumbered(query), "x 1/2");
}

static void only_matching_builds_joins_names(void **state)
{
    struct query query = comparison(BY_FUNCTIONS);

    query.filters[FILTER_SHOW] = "func";
    query.swapped = true;
    assert_owned_equal(renumbered(query), "m.f.func1 2/1");
    query.match = MATCH_EXACT;
    assert_owned_equal(renumbered(query), "m.f.func1 0/1, m.f.func2 2/0");
    query.match = MATCH_BUILDS;
    query.comparing = false;
    assert_owned_equal(renumbered(query), "m.f.func1 0/1, m.f.func2 2/0");
}

/* One sample on each of two lines of a function f. */
static void merge_build(struct merger *merger, enum merge_mode mode, const char *file, int32_t start,
                        const int32_t numbers[static 2])
{
    struct builder builder;
    struct error err;

    builder_init(&builder);
    builder_input(&builder, (struct input){0});
    builder_type(&builder, "events", "count");

    struct function function = {
        .name = builder_string(&builder, "f"), .file = builder_string(&builder, file), .start_line = start};

    for (int i = 0; i < 2; i++) {
        struct line line = {.function = builder_function(&builder, function), .number = numbers[i]};
        uint32_t location = builder_location(&builder, NONE, 0, &line, 1);

        builder_sample(&builder, (struct sample){.stack = builder_stack(&builder, &location, 1)},
                       (int64_t[]){1});
    }

    struct profile *part = builder_freeze(&builder);

    require_ok(merger_add(merger, part, mode, &err), &err);
    profile_free(part);
}

static char *moved_lines(int32_t base_start, enum match match)
{
    struct query query = comparison(BY_LINES);
    struct merger merger;

    query.match = (int)match;
    merger_init(&merger);
    merge_build(&merger, MERGE_KEEP_SIDES, "b/f.c", 20, (int32_t[]){21, 23});
    merge_build(&merger, MERGE_AS_BASE, "a/f.c", base_start, (int32_t[]){11, 21});
    return flat_costs(merger_finish(&merger), query);
}

static void lines_count_from_the_start_of_their_function(void **state)
{
    assert_owned_equal(
        moved_lines(10, MATCH_BUILDS),
        "f b/f.c:21 1/1 was a/f.c:11, f b/f.c:23 0/1 was a/f.c:13, f b/f.c:31 1/0 was a/f.c:21");
    assert_owned_equal(
        moved_lines(0, MATCH_BUILDS),
        "f b/f.c:11 1/0 was a/f.c:11, f b/f.c:21 1/1 was a/f.c:21, f b/f.c:23 0/1 was a/f.c:23");
    assert_owned_contains(moved_lines(10, MATCH_EXACT),
                          "f a/f.c:21 1/0 was a/f.c:21, f b/f.c:21 0/1 was a/f.c:21");
}

static void files_match_by_the_ends_of_their_paths(void **state)
{
    struct profile *profile = test_merged("f@/b/p/m.c:1 1\nf@/b/q/m.c:1 2\nh@/b/p/m.c:9 6", NULL,
                                          "f@/a/q/m.c:1 3\nf@/a/p/m.c:1 4\ng@/a/p/m.c:5 5");

    assert_owned_equal(flat_costs(profile, comparison(BY_LINES)),
                       "f /b/p/m.c:1 4/1 was /a/p/m.c:1, f /b/q/m.c:1 3/2 was /a/q/m.c:1, "
                       "g /b/p/m.c:5 5/0 was /a/p/m.c:5, h /b/p/m.c:9 0/6");
}

/* Each word is a line. */
static char *aligned(const char *base, const char *new)
{
    string_list words[] = {text_split(base, " "), text_split(new, " ")};
    struct source_file files[] = {{.lines = {words[0].items, words[0].count, 0}},
                                  {.lines = {words[1].items, words[1].count, 0}}};
    alignment lines = align_sources(&files[0], &files[1]);
    text_buffer out = {0};

    array_each (line, &lines)
        text_addf(&out, "%d=%d ", line->base, line->new);
    array_free(&lines);
    string_list_free(&words[0]);
    string_list_free(&words[1]);
    return text_take(&out);
}

static void alignment_pairs_equal_lines_then_changed_ones(void **state)
{
    assert_owned_equal(aligned("a b c d e", "n a x d e"), "0=1 1=2 2=3 3=0 4=4 5=5 ");
    assert_owned_equal(aligned("a b c", "b c a"), "1=0 2=1 3=2 0=3 ");
    assert_owned_equal(aligned("", "a"), "0=1 ");
    assert_owned_equal(aligned("", ""), "");
}

static void alignment_carries_on_past_its_limit_of_edits(void **state)
{
    text_buffer base = {0}, new = {0};

    for (int i = 0; i < 5000; i++) {
        text_addf(&base, "%d } ", i);
        text_addf(&new, "%d } } ", i);
    }
    assert_owned_contains(aligned(text_of(&base), text_of(&new)), " 9999=14998 10000=14999 0=15000 ");
    array_free(&base);
    array_free(&new);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stable_names_drop_what_a_build_makes_up),
        cmocka_unit_test(closures_of_a_family_differ_only_in_numbers),
        cmocka_unit_test(spellings_of_one_function_are_one_node),
        cmocka_unit_test(an_inserted_closure_does_not_take_the_place_of_the_next),
        cmocka_unit_test(a_gone_closure_gives_up_its_name),
        cmocka_unit_test(equal_evidence_keeps_the_numbers),
        cmocka_unit_test(unlike_closures_stay_apart),
        cmocka_unit_test(nested_closures_follow_the_one_around_them),
        cmocka_unit_test(a_closure_is_found_where_its_parent_was_inlined),
        cmocka_unit_test(a_renamed_program_is_one_node),
        cmocka_unit_test(a_filter_on_either_name_applies_to_both_sides),
        cmocka_unit_test(only_matching_builds_joins_names),
        cmocka_unit_test(lines_count_from_the_start_of_their_function),
        cmocka_unit_test(files_match_by_the_ends_of_their_paths),
        cmocka_unit_test(alignment_pairs_equal_lines_then_changed_ones),
        cmocka_unit_test(alignment_carries_on_past_its_limit_of_edits),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
