/* What why blames, for each shape of change. */
#include "simulation.h"

/* Any one trial may have a false discovery. */
static void check_causes(struct scenario scenario, const char *expected)
{
    assert_true(simulation_measure(expected, scenario, expected).exact_causes >= 85);
}

static void a_cause_is_the_deepest_own_function_that_holds_the_change(void **state)
{
    check_causes((struct scenario){8, .changes = {{"memmove", 5}}}, "+main.rank");
    check_causes((struct scenario){8, .changes = {{"Atoi", 3}}}, "+main.field");
    check_causes((struct scenario){8, .changes = {{"main.parse", 3}}}, "+main.parse");
    check_causes((struct scenario){8, .changes = {{"gcDrain", 10}}}, "+runtime.gcDrain");
}

static void causes_may_come_go_and_cancel(void **state)
{
    check_causes((struct scenario){8, .changes = {{"main.parse", 0}}}, "-main.parse");
    check_causes((struct scenario){8, .added = "main.main;main.audit;os.Write"}, "+main.audit");
    check_causes((struct scenario){8, .changes = {{"main.rank", 2.5}, {"main.hash", 0.3}}},
                 "+main.rank -main.hash");
}

static void several_causes_are_not_blamed_on_their_caller(void **state)
{
    check_causes((struct scenario){8, .changes = {{"main.match", 2}, {"main.hash", 2}, {"main.pack", 2}}},
                 "+main.match +main.hash +main.pack");
}

static void a_cause_has_its_line_and_path(void **state)
{
    struct session *session = simulate((struct scenario){8, .changes = {{"memmove", 5}}}, 1);
    char *output = test_output(session, "why");

    assert_contains(output, "line  main.go:51 (+");
    assert_owned_contains(output, "path  main.main > main.rank\n");
    test_session_free(session);
}

static void a_line_that_moved_shows_only_what_it_gained(void **state)
{
    struct session *session =
        test_session_on(test_merged("main.f@main.go:12 900", NULL, "main.f@main.go:11 500"));

    assert_owned_contains(test_output(session, "scale=raw\nwhy"), "line  main.go:12 (+400)\n");
    test_session_free(session);
}

static void a_line_never_shows_more_than_its_function(void **state)
{
    struct session *session = test_session_on(
        test_merged("main.f@main.go:12;sort.Sort 2000", NULL, "main.f@main.go:11;fmt.Sprint 500"));

    assert_owned_contains(test_output(session, "scale=raw\nwhy"), "line  main.go:12\n");
    test_session_free(session);
}

static void a_callee_is_blamed_however_many_callers_it_has(void **state)
{
    check_causes((struct scenario){5, .more = {{"main.main;main.a;main.copy", 40, 160},
                                               {"main.main;main.b;main.copy", 15, 60},
                                               {"main.main;main.a", 10, 10}}},
                 "+main.copy");
}

static void a_recursion_with_cut_stacks_blames_the_function_that_works(void **state)
{
    check_causes(
        (struct scenario){
            5, .more = {{"main.main;main.decode;main.value;main.object;runtime.makeslice", 20, 160},
                        {"main.value;main.object;main.value;main.object;runtime.makeslice", 10, 80},
                        {"main.main;main.decode;main.value;main.object;main.value;main.literal", 150, 150}}},
        "+main.object");
}

static void code_that_only_moved_is_no_cause(void **state)
{
    static const struct scenario moves[] = {
        {5, .more = {{"main.main;main.step;main.add", 200, 0}, {"main.main;main.step;main.enqueue", 0, 200}}},
        {5, .more = {{"main.main;main.step", 300, 100}, {"main.main;main.step;main.extracted", 0, 200}}},
        {5, .more = {{"main.main;main.step", 100, 300}, {"main.main;main.step;main.inlined", 200, 0}}},
        {5, .more = {{"main.main;main.step;main.old", 200, 0},
                     {"main.main;main.step;main.wrapper;main.old", 0, 200}}},
        {5, .more = {{"main.main;main.step", 50, 250},
                     {"main.main;main.step;main.shared", 200, 0},
                     {"main.main;main.other;main.shared", 60, 60}}},
        {5, .more = {{"main.main;main.step;main.old", 200, 0}, {"main.worker;main.old", 0, 200}}},
    };

    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        struct rates rates = simulation_measure("moved", moves[i], "");

        assert_true(rates.exact_causes >= 95);
        assert_true(rates.gate <= 4);
    }
}

static void code_that_moved_and_grew_is_one_cause(void **state)
{
    check_causes((struct scenario){5, .more = {{"main.main;main.step;main.add", 80, 0},
                                               {"main.main;main.step;main.enqueue", 0, 240}}},
                 "+main.enqueue");
    check_causes((struct scenario){5, .more = {{"main.main;main.step;main.old", 80, 0},
                                               {"main.main;main.step;main.wrapper;main.old", 0, 240}}},
                 "+main.old");
}

static void a_renamed_pair_is_shown_as_such(void **state)
{
    struct session *session =
        simulate((struct scenario){5, .more = {{"main.main;main.step;main.add", 200, 0},
                                               {"main.main;main.step;main.enqueue", 0, 200}}},
                 1);

    assert_owned_contains(test_output(session, "why"),
                          "Renamed: main.add to main.enqueue\nWhy: 1 function renamed");
    assert_owned_contains(test_output(session, "compare"), "Renamed: main.add to main.enqueue\n");
    assert_owned_contains(test_output(session, "format=json\nwhy"), "\"renamed_to\": [\"main.enqueue\"]");
    test_session_free(session);
}

static void a_new_caller_of_old_code_is_the_cause(void **state)
{
    check_causes((struct scenario){5, .added = "main.main;main.audit;main.hash;crypto/sha256.block"},
                 "+main.audit");
    check_causes(
        (struct scenario){5, .more = {{"main.main;main.rank;main.hash;crypto/sha256.block", 0, 110}}},
        "+main.rank");
}

static void a_second_call_of_the_same_function_is_the_callers_doing(void **state)
{
    check_causes((struct scenario){5, .more = {{"main.main;main.load@main.go:70;main.check", 120, 120},
                                               {"main.main;main.load@main.go:75;main.check", 0, 120}}},
                 "+main.load");
}

static void a_rare_function_that_grew_a_lot_is_found(void **state)
{
    check_causes((struct scenario){5, .more = {{"main.main;main.fill", 0.4, 7.6}}}, "+main.fill");
}

static void library_calls_that_replace_each_other_name_their_caller(void **state)
{
    struct scenario scenario = {5, .more = {{"main.main;main.header;runtime.makemap", 60, 0},
                                            {"main.main;main.header;runtime.growmap", 0, 100},
                                            {"main.main;main.header", 500, 500}}};
    struct session *session = simulate(scenario, 1);
    char *output = test_output(session, "why");

    assert_contains(output, "rose  runtime.growmap +");
    assert_owned_contains(output, "fell  runtime.makemap -");
    test_session_free(session);
    check_causes(scenario, "+main.header");
}

static void the_collector_goes_to_the_function_that_allocates(void **state)
{
    struct scenario scenario = {5, .changes = {{"gcDrain", 6}},
                                .more = {{"main.main;main.clone;runtime.mallocgc", 10, 90}}};
    struct session *session = simulate(scenario, 1);

    assert_owned_contains(test_output(session, "why"), "of it in the garbage collector");
    test_session_free(session);
    check_causes(scenario, "+main.clone");
    scenario.runs = 8;
    scenario.more[0].stack = "main.main;main.clone;runtime.memmove";
    check_causes(scenario, "+runtime.gcDrain +main.clone");
}

static void a_closure_and_its_parent_are_one_cause(void **state)
{
    for (int base = 0; base <= 1; base++)
        check_causes(
            (struct scenario){5, .more = {{"main.main;main.sort;sort.Slice", base, 25},
                                          {"main.main;main.sort;sort.Slice;main.sort.func1", 0, 150}}},
            "+main.sort");
}

static void one_cause_is_not_split_among_its_callers(void **state)
{
    check_causes((struct scenario){5, .more = {{"main.main;main.walk;main.resolve", 80, 180},
                                               {"main.main;main.walk;main.receiver;main.resolve", 4, 20},
                                               {"main.main;main.walk", 60, 60}}},
                 "+main.resolve");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cause_is_the_deepest_own_function_that_holds_the_change),
        cmocka_unit_test(causes_may_come_go_and_cancel),
        cmocka_unit_test(several_causes_are_not_blamed_on_their_caller),
        cmocka_unit_test(a_cause_has_its_line_and_path),
        cmocka_unit_test(a_line_that_moved_shows_only_what_it_gained),
        cmocka_unit_test(a_line_never_shows_more_than_its_function),
        cmocka_unit_test(a_callee_is_blamed_however_many_callers_it_has),
        cmocka_unit_test(a_recursion_with_cut_stacks_blames_the_function_that_works),
        cmocka_unit_test(code_that_only_moved_is_no_cause),
        cmocka_unit_test(code_that_moved_and_grew_is_one_cause),
        cmocka_unit_test(a_renamed_pair_is_shown_as_such),
        cmocka_unit_test(a_new_caller_of_old_code_is_the_cause),
        cmocka_unit_test(a_second_call_of_the_same_function_is_the_callers_doing),
        cmocka_unit_test(a_rare_function_that_grew_a_lot_is_found),
        cmocka_unit_test(library_calls_that_replace_each_other_name_their_caller),
        cmocka_unit_test(the_collector_goes_to_the_function_that_allocates),
        cmocka_unit_test(a_closure_and_its_parent_are_one_cause),
        cmocka_unit_test(one_cause_is_not_split_among_its_callers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
