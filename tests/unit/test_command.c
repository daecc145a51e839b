#include "command/complete.h"
#include "command/line.h"
#include "support.h"

/* Values are powers of two, so a sum tells which stacks were kept. */
static const char calls[] = "@types hits/count events/count\n"
                            "get;read 1 1 user=ann\n"
                            "get;write 1 2 user=bob\n"
                            "put;read 1 4 user=ann zone=eu\n"
                            "put;write;operator~new 1 8";

static int open_session(void **state)
{
    *state = test_session(calls);
    return 0;
}

static int close_session(void **state)
{
    test_session_free(*state);
    return 0;
}

static char *value_of(const struct session *session, const char *name)
{
    return option_get(option_find(name), &session->settings);
}

static void arguments_hold_for_one_command(void **state)
{
    struct session *session = *state;

    assert_owned_contains(test_output(session, "top get -read"), "accounting for 2,");
    assert_owned_contains(test_output(session, "top get new"), "accounting for 11,");
    assert_owned_contains(test_output(session, "top -get -new"), "accounting for 4,");
    assert_owned_contains(test_output(session, "top1 -cum"), " put\n");
    assert_true(settings_equal(&session->settings, &session->initial));
    assert_int_equal(session->undo.count, 0);
}

static void a_command_has_many_spellings(void **state)
{
    static const char *const lines[] = {"top2 -cum", "top -cum 2", "text 2 --cum", " :top\t2  -cum "};
    char *expected = test_output(*state, "top 2 -cum");

    assert_contains(expected, "Showing top 2 nodes out of 5");
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_owned_equal(test_output(*state, lines[i]), expected);
    free(expected);
}

static void quotes_make_a_word_a_pattern(void **state)
{
    assert_owned_contains(test_output(*state, "top -'operator new'"), "accounting for 7,");
    assert_owned_contains(test_output(*state, "top \"2\""), "focus=2 matches nothing");
    assert_owned_contains(test_output(*state, "top -\"cum\""), "ignore=cum matches nothing");
}

static void a_mistyped_order_is_a_pattern_with_a_hint(void **state)
{
    static const char *const deliberate[] = {"top -cum", "top -read", "top cmu", "top -'cmu'"};

    assert_owned_contains(test_output(*state, "top 10 -cmu"), "ignore=cmu");
    assert_owned_contains(test_output(*state, "top 10 -cmu"), "did you mean -cum?");
    assert_owned_contains(test_output(*state, "tree --falt"), "did you mean -flat?");
    for (size_t i = 0; i < COUNT_OF(deliberate); i++) {
        char *output = test_output(*state, deliberate[i]);

        assert_null(strstr(output, "did you mean"));
        free(output);
    }
}

static void the_words_after_tags_filter_by_label(void **state)
{
    char *output = test_output(*state, "tags ann -eu");

    assert_contains(output, "user: Total 1 ");
    assert_null(strstr(output, "bob"));
    free(output);
}

static void options_are_set_in_many_ways(void **state)
{
    static const char *const cases[][3] = {
        {"focus = a b ", "focus", "a b"},
        {"focus=\"\"", "focus", ""},
        {"tagfocus=user=ann", "tagfocus", "user=ann"},
        {"sort=cum //: [cum | flat]", "sort", "cum"},
        {"flat=true", "sort", "flat"},
        {"lines", "granularity", "lines"},
        {"noinlines", "noinlines", "true"},
        {"noinlines=No", "noinlines", "false"},
        {"hits", "sample_index", "hits"},
        {"mean_events", "mean", "true"},
        {"total_events", "mean", "false"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_run(*state, cases[i][0]);
        assert_owned_equal(value_of(*state, cases[i][1]), cases[i][2]);
    }
}

static void a_bad_line_says_why_and_changes_nothing(void **state)
{
    static const char *const cases[][2] = {
        {"top 'a", "never closed"},
        {"top >", "needs a file name"},
        {"peek", "needs a function"},
        {"quit now", "takes no arguments"},
        {"focus", "needs a value"},
        {"focus get", "focus=get"},
        {"fcous=get", "focus"},
        {"nodecount+=1", "only a filter"},
        {"divide_by=0", "more than zero"},
        {"nodefraction=nan", "not a number"},
        {"trim=maybe", "neither true"},
        {"hide+=oops(", "bad pattern"},
        {"sample_index=2", "hits, events"},
        {"normalize", "needs a base"},
    };
    struct session *session = *state;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_owned_contains(test_failure(session, cases[i][0]), cases[i][1]);
        assert_true(settings_equal(&session->settings, &session->initial));
    }
    assert_int_equal(session->undo.count, 0);
    assert_false(session->finished);
}

static void added_focus_terms_must_all_match(void **state)
{
    test_run(*state, "focus+=get|put\nfocus += read");
    assert_stacks(*state, "get;read 1, put;read 4");
    test_run(*state, "tagfocus=ann\ntagfocus+=eu");
    assert_stacks(*state, "put;read 4");
    test_run(*state, ":\nfocus=put\nfocus+=read\nfocus=get");
    assert_stacks(*state, "get;read 1, get;write 2");
}

static void other_added_terms_are_alternatives(void **state)
{
    test_run(*state, "tagignore=bob\ntagignore+=eu\nshow=get\nshow+=write");
    assert_stacks(*state, "get 1, write 8");
}

static void focus_terms_have_a_limit(void **state)
{
    for (int i = 1; i < MAX_FOCUS_TERMS; i++)
        test_run(*state, "focus+=get");
    test_run(*state, "focus+=read");
    assert_owned_contains(test_failure(*state, "focus+=get"), "at most");
    assert_stacks(*state, "get;read 1");
}

static void undo_and_redo_step_through_changes(void **state)
{
    test_run(*state, "focus=get\nfocus+=read\nfocus+=\ntop\nundo");
    assert_stacks(*state, "get;read 1, get;write 2");
    test_run(*state, "undo");
    assert_owned_equal(test_failure(*state, "undo"), "nothing to undo");
    test_run(*state, "redo\nredo");
    assert_stacks(*state, "get;read 1");
    test_run(*state, "undo\ncum");
    assert_owned_equal(test_failure(*state, "redo"), "nothing to redo");
}

static void clearing_and_resetting_can_be_undone(void **state)
{
    test_run(*state, "focus=get\nshow=read\n:");
    assert_stacks(*state, "read 1, read 4");
    test_run(*state, "reset");
    assert_owned_equal(value_of(*state, "show"), "");
    test_run(*state, "undo\nundo");
    assert_stacks(*state, "read 1");
}

/* A new string: each line that the completion could make, joined by commas. */
static char *completed(struct session *session, const char *line)
{
    struct completion completion = complete_line(session, line);
    text_buffer out = {0};

    array_each (candidate, &completion.candidates)
        text_addf(&out, "%s%.*s%s", out.count ? "," : "", (int)completion.start, line, *candidate);
    string_list_free(&completion.candidates);
    return text_take(&out);
}

static void completes_names_and_values(void **state)
{
    static const char *const cases[][2] = {
        {"pee", "peek "},
        {":nodef", ":nodefraction="},
        {"noinl", "noinlines"},
        {"hit", "hits"},
        {"sort=c", "sort=cum"},
        {"trim=", "trim=true,trim=false"},
        {"sample_index=e", "sample_index=events"},
        {"tagroot=user,z", "tagroot=user,zone"},
        {"tagfocus=user=", "tagfocus=user=ann,tagfocus=user=bob"},
        {"top -cu", "top -cum"},
        {"help nodef", "help nodefraction"},
        {"quit ", ""},
        {"frobnicate r", ""},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_owned_equal(completed(*state, cases[i][0]), cases[i][1]);
}

static void completes_functions_by_any_part_heaviest_first(void **state)
{
    test_run(*state, "focus=get");
    assert_owned_equal(completed(*state, "list R"), "list write,list \"operator new\",list read");
    assert_owned_equal(completed(*state, "top -ut"), "top -put");
    assert_owned_equal(completed(*state, "hide+=get|new"), "hide+=get|operator new");
}

static void completion_is_safe_to_type(void **state)
{
    struct session *session = test_session("xé 2\nxè 1\nred\033[1m 1");
    struct completion completion = complete_line(session, "list x");

    assert_int_equal(completion.candidates.count, 2);
    assert_int_equal(completion_shared(&completion), 1); /* not half of the accented letter */
    assert_owned_equal(completed(session, "list red"), "list red\\x1b[1m");
    string_list_free(&completion.candidates);
    test_session_free(session);
}

static void a_completed_name_is_one_word(void **state)
{
    struct session *session = test_session("say'~\"hi\"~-x 2\nsay 1");
    char *line = completed(session, "top hi");

    assert_owned_contains(test_output(session, line), "accounting for 2,");
    free(line);
    test_session_free(session);
}

static void a_completed_method_needs_no_escapes(void **state)
{
    struct session *session = test_session_from_file("data/cpu-before.pb.gz");
    char *line = completed(session, "peek Segment).Add");

    assert_owned_contains(test_output(session, line), "| example.com/demo/index.(*Segment).Add\n");
    free(line);
    test_session_free(session);
}

#define WITH_SESSION(test) cmocka_unit_test_setup_teardown(test, open_session, close_session)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_SESSION(arguments_hold_for_one_command),
        WITH_SESSION(a_command_has_many_spellings),
        WITH_SESSION(quotes_make_a_word_a_pattern),
        WITH_SESSION(a_mistyped_order_is_a_pattern_with_a_hint),
        WITH_SESSION(the_words_after_tags_filter_by_label),
        WITH_SESSION(options_are_set_in_many_ways),
        WITH_SESSION(a_bad_line_says_why_and_changes_nothing),
        WITH_SESSION(added_focus_terms_must_all_match),
        WITH_SESSION(other_added_terms_are_alternatives),
        WITH_SESSION(focus_terms_have_a_limit),
        WITH_SESSION(undo_and_redo_step_through_changes),
        WITH_SESSION(clearing_and_resetting_can_be_undone),
        WITH_SESSION(completes_names_and_values),
        WITH_SESSION(completes_functions_by_any_part_heaviest_first),
        cmocka_unit_test(completion_is_safe_to_type),
        cmocka_unit_test(a_completed_name_is_one_word),
        cmocka_unit_test(a_completed_method_needs_no_escapes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
