/* Verdicts, scales and causes, on runs that are simulated from a fixed seed. */
#include <math.h>

#include "base/statistics.h"
#include "compare/causes.h"
#include "profile/merge.h"
#include "support.h"

#define TRIALS 200
#define SECOND 1e9

/* Mean samples in a run, about 1,000 in all. The last stack really varies between runs. */
static const struct {
    const char *stack;
    double samples;
} program[] = {
    {"main.main;main.match@main.go:10;regexp.step", 280},
    {"main.main;main.match@main.go:11;regexp.add", 160},
    {"main.main;main.parse@main.go:20;encoding/json.scan", 70},
    {"main.main;main.parse@main.go:21;main.field;strconv.Atoi", 60},
    {"main.main;main.hash;crypto/sha256.block", 110},
    {"main.main;main.index;runtime.mapassign", 70},
    {"main.main;main.rank@main.go:50;sort.Sort", 50},
    {"main.main;main.rank@main.go:51;runtime.memmove", 20},
    {"main.main;main.format;fmt.Fprintf", 70},
    {"main.main;main.pack;compress/flate.deflate", 55},
    {"main.main;main.render;text/template.walk", 55},
    {"main.main;main.rare", 1},
    {"runtime.gcBgMarkWorker;runtime.gcDrain", 30},
};

/* How the new side differs. */
struct scenario {
    int runs; /* on each side */
    struct {
        const char *within; /* the stacks that have this text; "" is all of them */
        double factor;
    } changes[3];
    double seconds[SIDE_COUNT]; /* of captures of a set length; without, a run lasts as long as its work */
    const char *added;          /* a stack of 60 samples */
    const char *types;
};

static double uniform(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return ((double)(*seed >> 12) + 0.5) / 0x1p52;
}

static double log_normal(uint64_t *seed, double sigma)
{
    double radius = sqrt(-2 * log(uniform(seed)));

    return exp(sigma * radius * cos(2 * acos(-1) * uniform(seed)));
}

static int poisson(uint64_t *seed, double mean)
{
    int count = 0;

    while ((mean += log(uniform(seed))) > 0)
        count++;
    return count;
}

static struct profile *simulate_run(const struct scenario *scenario, enum side side, uint64_t *seed)
{
    double slowness = log_normal(seed, 0.1), seconds = scenario->seconds[side], total = 0;
    text_buffer text = {0};

    text_addf(&text, "@types %s", scenario->types ? scenario->types : "samples/count");
    for (size_t i = 0; i < COUNT_OF(program); i++) {
        double mean = program[i].samples * slowness * (seconds > 0 ? seconds / 10 : 1) *
                      log_normal(seed, i + 1 == COUNT_OF(program) ? 0.5 : 0.03);

        for (size_t at = 0; side == SIDE_NEW && at < COUNT_OF(scenario->changes); at++)
            if (scenario->changes[at].within && strstr(program[i].stack, scenario->changes[at].within))
                mean *= scenario->changes[at].factor;
        text_addf(&text, "\n%s %d", program[i].stack, poisson(seed, mean));
        total += mean;
    }
    if (side == SIDE_NEW && scenario->added)
        text_addf(&text, "\n%s %d", scenario->added, poisson(seed, 60 * slowness));

    struct profile *profile = test_profile(text_of(&text));

    profile->inputs.items[0].duration_nanos = (int64_t)((seconds > 0 ? seconds : total / 100) * SECOND);
    array_free(&text);
    return profile;
}

static struct session *simulate(struct scenario scenario, uint64_t seed)
{
    struct merger merger;
    struct error err;

    seed *= 0x9e3779b97f4a7c15U;
    merger_init(&merger);
    for (int run = 0; run < 2 * scenario.runs; run++) {
        enum side side = run < scenario.runs ? SIDE_NEW : SIDE_BASE;
        struct profile *part = simulate_run(&scenario, side, &seed);

        require_ok(merger_add(&merger, part, side == SIDE_BASE ? MERGE_AS_BASE : MERGE_KEEP_SIDES, &err),
                   &err);
        profile_free(part);
    }
    return test_session_on(merger_finish(&merger));
}

/* After running the lines. It lasts as long as the session's cache keeps it. */
static const struct result *compared(struct session *session, const char *lines)
{
    test_run(session, lines);

    struct query query = query_comparing(&session->settings.query);
    struct result *result;
    struct error err;

    require_ok(cache_get(&session->cache, &query, &result, &err), &err);
    result_release(result);
    return result;
}

static struct change change_of(const struct result *result, const char *name)
{
    uint32_t node = 0;

    while (node < result->nodes.count && !text_equal(result_label(result, node), name))
        node++;
    require(node < result->nodes.count);
    return comparison_of_node(result, node, SORT_CUM);
}

/* A new string, such as "+main.rank -main.parse". */
static char *causes_of(struct session *session)
{
    struct query query = query_comparing(&session->settings.query);
    struct causes causes;
    struct error err;
    text_buffer text = {0};

    require_ok(causes_find(&causes, &session->cache, &query, &err), &err);
    array_each (cause, &causes.list) {
        text_join(&text, " ", cause->change.delta > 0 ? "+" : "-");
        text_add(&text, result_label(causes.result, cause->node));
    }
    causes_free(&causes);
    return text_take(&text);
}

struct rates {
    double any, total_up, exact_causes; /* percentages of the trials */
};

static struct rates measure(const char *title, struct scenario scenario, const char *expected_causes)
{
    struct rates rates = {0};

    for (int trial = 1; trial <= TRIALS; trial++) {
        struct session *session = simulate(scenario, (uint64_t)trial);
        const struct result *result = compared(session, "");
        bool any = verdict_is_change(result->comparison->total.verdict);

        for (uint32_t node = 0; node < result->nodes.count; node++)
            any |= verdict_is_change(comparison_of_node(result, node, SORT_CUM).verdict);
        rates.any += any * 100.0 / TRIALS;
        rates.total_up += (result->comparison->total.verdict == VERDICT_UP) * 100.0 / TRIALS;

        char *causes = causes_of(session);

        rates.exact_causes += text_equal(causes, expected_causes) * 100.0 / TRIALS;
        free(causes);
        test_session_free(session);
    }
    print_message(
        "%s, %d a side: anything flagged %.1f%%, total up %.1f%%, exactly the right causes %.1f%%\n", title,
        scenario.runs, rates.any, rates.total_up, rates.exact_causes);
    return rates;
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
    assert_true(measure("no change", (struct scenario){.runs = 3}, "").any <= 5);
    assert_true(measure("no change", (struct scenario){.runs = 5}, "").any <= 5);
    assert_true(measure("no change", (struct scenario){.runs = 10}, "").any <= 5);
    assert_true(measure("longer captures", (struct scenario){5, .seconds = {30, 10}}, "").any <= 5);
}

static void a_slower_function_is_found_and_named(void **state)
{
    struct scenario doubled = {5, .changes = {{"main.rank", 2}}},
                    slight = {10, .changes = {{"main.rank", 1.3}}};

    assert_true(measure("7% doubles", doubled, "+main.rank").exact_causes >= 90);
    doubled.runs = 3;
    assert_true(measure("7% doubles", doubled, "+main.rank").exact_causes >= 50);
    assert_true(measure("7% grows by 30%", slight, "+main.rank").exact_causes >= 60);
    slight.runs = 5;
    assert_true(measure("7% grows by 30%", slight, "+main.rank").exact_causes >= 15);
}

static void the_biggest_function_does_not_drag_the_scale_along(void **state)
{
    struct scenario slight = {5, .changes = {{"main.match", 1.3}}},
                    large = {5, .changes = {{"main.match", 4}}};

    assert_true(measure("43% grows by 30%", slight, "+main.match").exact_causes >= 80);
    assert_true(measure("43% grows fourfold", large, "+main.match").exact_causes >= 90);
}

static void a_uniform_slow_down_shows_in_the_total_alone(void **state)
{
    struct rates rates = measure("all grows by 30%", (struct scenario){5, .changes = {{"", 1.3}}}, "");

    assert_true(rates.total_up >= 75);
    assert_true(rates.exact_causes >= 95);
}

/* Any one trial may have a false discovery. */
static void check_causes(struct scenario scenario, const char *expected)
{
    assert_true(measure(expected, scenario, expected).exact_causes >= 85);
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

static void a_line_that_moved_has_no_figure(void **state)
{
    struct session *session =
        test_session_on(test_merged("main.f@main.go:12 900", NULL, "main.f@main.go:11 500"));

    assert_owned_contains(test_output(session, "scale=raw\nwhy"), "line  main.go:12\n");
    test_session_free(session);
}

static void each_scale_has_its_factor(void **state)
{
    struct session *session =
        simulate((struct scenario){10, .changes = {{"main.match", 3}}, .seconds = {20, 10}}, 1);
    const struct result *result = compared(session, "scale=raw");

    assert_near(result->comparison->scaling.factor, 1, 0);
    assert_int_equal(change_of(result, "main.hash").verdict, VERDICT_UP);
    assert_near(compared(session, "scale=second")->comparison->scaling.factor, 0.5, 1e-9);
    result = compared(session, "scale=share");
    assert_near(result->comparison->scaling.factor,
                (double)result->whole.of[SIDE_BASE] / (double)result->whole.of[SIDE_NEW], 1e-9);
    assert_int_equal(change_of(result, "main.hash").verdict, VERDICT_DOWN);
    result = compared(session, "scale=auto");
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
    double factor = compared(session, "")->comparison->scaling.factor;
    const struct result *result = compared(session, "focus=rank");

    assert_near(result->comparison->scaling.factor, factor, 0);
    assert_int_equal(change_of(result, "main.rank").verdict, VERDICT_UP);
    assert_int_equal(result->comparison->total.verdict, VERDICT_UP);
    test_session_free(session);
}

static void one_run_a_side_is_judged_by_counting_noise(void **state)
{
    struct session *session = test_session_on(test_merged("a 200\nb 105\nc 20", NULL, "a 100\nb 100\nc 2"));
    const struct result *result = compared(session, "scale=raw");

    assert_int_equal(change_of(result, "a").verdict, VERDICT_UP);
    assert_int_equal(change_of(result, "b").verdict, VERDICT_NOISE);
    assert_int_equal(change_of(result, "c").verdict, VERDICT_UNTESTED);
    assert_owned_contains(test_output(session, "compare"), "more runs are needed");
    assert_owned_contains(test_failure(session, "scale=second\ncompare"), "needs a duration");
    test_session_free(session);
}

static void values_without_counts_are_untested(void **state)
{
    struct session *session =
        simulate((struct scenario){5, .changes = {{"main.rank", 9}}, .types = "wall/milliseconds"}, 1);
    const struct result *result = compared(session, "");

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
        cmocka_unit_test(a_cause_is_the_deepest_own_function_that_holds_the_change),
        cmocka_unit_test(causes_may_come_go_and_cancel),
        cmocka_unit_test(several_causes_are_not_blamed_on_their_caller),
        cmocka_unit_test(a_cause_has_its_line_and_path),
        cmocka_unit_test(a_line_that_moved_has_no_figure),
        cmocka_unit_test(each_scale_has_its_factor),
        cmocka_unit_test(sampled_runs_of_different_lengths_say_what_was_done),
        cmocka_unit_test(filters_leave_the_scale_alone),
        cmocka_unit_test(one_run_a_side_is_judged_by_counting_noise),
        cmocka_unit_test(values_without_counts_are_untested),
        cmocka_unit_test(names_stay_text_in_each_format),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
