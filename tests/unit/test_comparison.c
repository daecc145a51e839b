/* Verdicts and scales, on runs that are simulated from a fixed seed. */
#include <math.h>

#include "base/statistics.h"
#include "compare/comparison.h"
#include "simulation.h"

static struct change change_of(const struct result *result, const char *name)
{
    uint32_t node = 0;

    while (node < result->nodes.count && !text_equal(result_label(result, node), name))
        node++;
    require(node < result->nodes.count);
    return comparison_of_node(result, node, SORT_CUM);
}

#define assert_near(actual, expected, tolerance) assert_true(fabs((actual) - (expected)) <= (tolerance))

static void p_values_match_the_tables(void **state)
{
    assert_near(statistics_normal_p(-1.959964), 0.05, 1e-6);
    assert_near(statistics_student_p(1, 1), 0.5, 1e-9);
    assert_near(statistics_student_p(2.776445, 4), 0.05, 1e-6);
    assert_near(statistics_student_p(-3.355387, 8), 0.01, 1e-6);
    assert_near(statistics_student_p(5.041305, 8), 0.001, 1e-7);
    assert_near(statistics_student_p(0.699812, 10), 0.5, 1e-6);
    assert_near(statistics_student_p(1.962339, 1000), 0.05, 1e-6);
    assert_near(statistics_student_p(4.9999999, 400), statistics_student_p(5, 400), 1e-11);
    assert_near(statistics_student_p(0, 8), 1, 0);
    assert_near(statistics_student_p(HUGE_VAL, 8), 0, 0);
}

static void the_discovery_threshold_steps_up(void **state)
{
    double three[] = {0.9, 0.029, 0.025, 0.2, 0.015}, none[] = {0.5, 0.03};

    assert_near(statistics_discovery_threshold(three, COUNT_OF(three), 0.05), 0.03, 1e-12);
    assert_near(statistics_discovery_threshold(none, COUNT_OF(none), 0.05), 0.025, 1e-12);
}

static void identical_runs_rarely_raise_an_alarm(void **state)
{
    assert_true(simulation_measure("no change", (struct scenario){.runs = 3}, "").any <= 5);
    assert_true(simulation_measure("no change", (struct scenario){.runs = 5}, "").any <= 5);
    assert_true(simulation_measure("no change", (struct scenario){.runs = 10}, "").any <= 5);
    assert_true(simulation_measure("longer captures", (struct scenario){5, .seconds = {30, 10}}, "").any <=
                5);
}

static void a_slower_function_is_found_and_named(void **state)
{
    struct scenario doubled = {5, .changes = {{"main.rank", 2}}},
                    slight = {10, .changes = {{"main.rank", 1.3}}};

    assert_true(simulation_measure("7% doubles", doubled, "+main.rank").exact_causes >= 90);
    doubled.runs = 3;
    assert_true(simulation_measure("7% doubles", doubled, "+main.rank").exact_causes >= 50);
    assert_true(simulation_measure("7% grows by 30%", slight, "+main.rank").exact_causes >= 60);
    slight.runs = 5;
    assert_true(simulation_measure("7% grows by 30%", slight, "+main.rank").exact_causes >= 15);
}

static void the_biggest_function_does_not_drag_the_scale_along(void **state)
{
    struct scenario slight = {5, .changes = {{"main.match", 1.3}}},
                    large = {5, .changes = {{"main.match", 4}}};

    assert_true(simulation_measure("43% grows by 30%", slight, "+main.match").exact_causes >= 80);
    assert_true(simulation_measure("43% grows fourfold", large, "+main.match").exact_causes >= 90);
}

static void a_uniform_slow_down_shows_in_the_total_alone(void **state)
{
    struct rates rates =
        simulation_measure("all grows by 30%", (struct scenario){5, .changes = {{"", 1.3}}}, "");

    assert_true(rates.total_up >= 75);
    assert_true(rates.exact_causes >= 95);
}

static void each_scale_has_its_factor(void **state)
{
    struct session *session =
        simulate((struct scenario){10, .changes = {{"main.match", 3}}, .seconds = {20, 10}}, 1);
    const struct result *result = simulation_compare(session, "scale=raw");

    assert_near(result->comparison->scaling.factor, 1, 0);
    assert_int_equal(change_of(result, "main.hash").verdict, VERDICT_UP);
    assert_near(simulation_compare(session, "scale=second")->comparison->scaling.factor, 0.5, 1e-9);
    result = simulation_compare(session, "scale=share");
    assert_near(result->comparison->scaling.factor,
                (double)result->whole.of[SIDE_BASE] / (double)result->whole.of[SIDE_NEW], 1e-9);
    assert_int_equal(change_of(result, "main.hash").verdict, VERDICT_DOWN);
    result = simulation_compare(session, "scale=auto");
    assert_int_equal(result->comparison->scaling.scale, SCALE_ROBUST);
    assert_true(result->comparison->scaling.per_second);
    assert_int_equal(change_of(result, "main.hash").verdict, VERDICT_NOISE);
    assert_int_equal(change_of(result, "main.rare").verdict, VERDICT_UNTESTED);
    assert_near(change_of(result, "main.match").new / change_of(result, "main.match").base, 3, 0.2);
    test_session_free(session);
}

static void sampled_runs_of_different_lengths_say_what_was_done(void **state)
{
    static const struct {
        double base, new;
        const char *said;
    } cases[] = {
        {10.1, 20.1, "Length: runs of 10.10s and 20.10s, compared per second; scale=raw"},
        {10.3, 20.3, "Length: runs of 10.30s and 20.30s, compared whole; scale=second"},
        {30, 40, "Length: runs of 30s and 40s, compared whole; scale=second"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct session *session = simulate((struct scenario){3, .seconds = {cases[i].new, cases[i].base}}, 1);

        assert_owned_contains(test_output(session, "compare"), cases[i].said);
        test_session_free(session);
    }
}

static void filters_leave_the_scale_alone(void **state)
{
    struct session *session = simulate((struct scenario){5, .changes = {{"main.rank", 3}}}, 1);
    double factor = simulation_compare(session, "")->comparison->scaling.factor;
    const struct result *result = simulation_compare(session, "focus=rank");

    assert_near(result->comparison->scaling.factor, factor, 0);
    assert_int_equal(change_of(result, "main.rank").verdict, VERDICT_UP);
    assert_int_equal(result->comparison->total.verdict, VERDICT_UP);
    test_session_free(session);
}

static void one_run_a_side_is_judged_by_counting_noise(void **state)
{
    struct session *session = test_session_on(test_merged("a 200\nb 105\nc 9", NULL, "a 100\nb 100\nc 2"));
    const struct result *result = simulation_compare(session, "scale=raw");

    assert_int_equal(change_of(result, "a").verdict, VERDICT_UP);
    assert_int_equal(change_of(result, "b").verdict, VERDICT_NOISE);
    assert_int_equal(change_of(result, "c").verdict, VERDICT_UNTESTED);
    assert_owned_contains(test_output(session, "compare"), "more runs are needed");
    assert_owned_contains(test_failure(session, "scale=second\ncompare"), "needs a duration");
    test_session_free(session);
}

static void one_run_a_side_allows_for_the_usual_variation(void **state)
{
    assert_true(simulation_measure("no change", (struct scenario){.runs = 1}, "").gate < 3);
    assert_true(
        simulation_measure("43% doubles", (struct scenario){1, .changes = {{"main.match", 2}}}, "+main.match")
            .gate >= 90);
}

static void one_function_that_is_nearly_all_does_not_set_the_scale(void **state)
{
    struct scenario scenario = {5, .only_more = true,
                                .more = {{"main.main;main.read", 700, 1400},
                                         {"main.main;main.a", 8, 8},
                                         {"main.main;main.b", 8, 8},
                                         {"main.main;main.c", 8, 8}}};

    assert_true(simulation_measure("97% doubles", scenario, "+main.read").exact_causes >= 90);

    struct session *session = simulate(scenario, 1);

    assert_int_equal(simulation_compare(session, "scale=robust")->comparison->scaling.scale, SCALE_RAW);
    test_session_free(session);
}

static void a_majority_that_changed_does_not_pass_for_the_machine(void **state)
{
    struct scenario scenario = {5, .only_more = true,
                                .more = {{"main.main;main.work;main.a", 150, 300},
                                         {"main.main;main.work;main.b", 150, 300},
                                         {"main.main;main.work;main.c", 150, 300},
                                         {"main.main;main.work;main.d", 150, 300},
                                         {"main.main;main.work;main.e", 150, 300},
                                         {"main.main;main.rest", 250, 250}}};
    struct session *session = simulate(scenario, 1);
    const struct result *result = simulation_compare(session, "");

    assert_int_equal(change_of(result, "main.work").verdict, VERDICT_UP);
    assert_int_equal(change_of(result, "main.rest").verdict, VERDICT_NOISE);
    test_session_free(session);
    assert_true(simulation_measure("75% doubles", scenario, "+main.work").exact_causes >= 80);
}

static void enough_runs_of_too_few_samples_have_no_cause(void **state)
{
    struct session *session =
        simulate((struct scenario){5, .only_more = true, .more = {{"main.a", 1, 1}, {"main.b", 1, 1}}}, 1);

    assert_owned_contains(test_output(session, "why"), "Why: too few samples to tell\n");
    test_session_free(session);
}

static void rows_can_be_limited_and_ordered_by_their_change(void **state)
{
    struct session *session = test_session_on(
        test_merged("up 900\ndown 100\nless 400\nflat 1010", NULL, "up 100\ndown 500\nless 1000\nflat 1000"));
    char *output = test_output(session, "scale=raw\nformat=csv\norder=improvements\ncompare");

    assert_true(strstr(output, "less") < strstr(output, "down,"));
    assert_true(strstr(output, "\ndown,") < strstr(output, "\nflat,"));
    assert_true(strstr(output, "\nflat,") < strstr(output, "\nup,"));
    free(output);
    output = test_output(session, "min_change=20%\ncompare"); /* of 2,600 */
    assert_null(strstr(output, "\ndown,"));
    assert_null(strstr(output, "\nflat,"));
    assert_contains(output, "\nless,");
    assert_owned_contains(output, "\nup,");
    test_session_free(session);
}

static void values_without_counts_are_untested(void **state)
{
    struct session *session =
        simulate((struct scenario){5, .changes = {{"main.rank", 9}}, .types = "wall/milliseconds"}, 1);
    const struct result *result = simulation_compare(session, "");

    assert_int_equal(result->comparison->scaling.scale, SCALE_RAW);
    assert_int_equal(change_of(result, "main.rank").verdict, VERDICT_UNTESTED);
    assert_int_equal(result->comparison->total.verdict, VERDICT_UNTESTED);
    test_session_free(session);
}

static void names_stay_text_in_each_format(void **state)
{
    const char *text = "=cmd(\"x\",1) 4\na\xff\x1b\\ 3\n<b>*x*|[y](http//z) 2";
    struct session *session = test_session_on(test_merged(text, NULL, text));
    char *json = test_output(session, "format=json\ncompare"),
         *csv = test_output(session, "format=csv\ncompare");

    assert_contains(json, "\"=cmd(\\\"x\\\",1)\"");
    assert_owned_contains(json, "\"a\\\\xff\\u001b\\\\\"");
    assert_null(strpbrk(csv, "\xff\x1b"));
    assert_owned_contains(csv, "\n\"'=cmd(\"\"x\"\",1)\",");
    assert_owned_contains(test_output(session, "format=markdown\ncompare"),
                          "| &lt;b&gt;\\*x\\*\\|\\[y\\](http//z) |");
    test_session_free(session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(p_values_match_the_tables),
        cmocka_unit_test(the_discovery_threshold_steps_up),
        cmocka_unit_test(identical_runs_rarely_raise_an_alarm),
        cmocka_unit_test(a_slower_function_is_found_and_named),
        cmocka_unit_test(the_biggest_function_does_not_drag_the_scale_along),
        cmocka_unit_test(a_uniform_slow_down_shows_in_the_total_alone),
        cmocka_unit_test(each_scale_has_its_factor),
        cmocka_unit_test(sampled_runs_of_different_lengths_say_what_was_done),
        cmocka_unit_test(filters_leave_the_scale_alone),
        cmocka_unit_test(one_run_a_side_is_judged_by_counting_noise),
        cmocka_unit_test(one_run_a_side_allows_for_the_usual_variation),
        cmocka_unit_test(one_function_that_is_nearly_all_does_not_set_the_scale),
        cmocka_unit_test(a_majority_that_changed_does_not_pass_for_the_machine),
        cmocka_unit_test(enough_runs_of_too_few_samples_have_no_cause),
        cmocka_unit_test(rows_can_be_limited_and_ordered_by_their_change),
        cmocka_unit_test(values_without_counts_are_untested),
        cmocka_unit_test(names_stay_text_in_each_format),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
