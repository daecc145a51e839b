/* The rule for stopping, on simulated runs, and the text of Go's test programs. */
#include <math.h>

#include "profile/merge.h"
#include "record/go_output.h"
#include "record/stopping.h"
#include "simulation.h"

#define NO_GATE (-1)

struct finding {
    enum stop stop;
    bool is_alarm; /* why names a cause, or the total is up or down */
    bool names_rank;
};

static struct finding look(const part_list *runs, double gate)
{
    struct profile *profile;
    struct causes causes;
    struct error err;

    require_ok(merge_parts(runs, false, NULL, &profile, &err), &err);

    struct session *session = test_session_on(profile);
    struct query query = query_comparing(&session->settings.query);

    require_ok(causes_find(&causes, &session->cache, &query, &err), &err);

    struct finding finding = {
        stopping_judge(&causes, gate),
        causes.list.count || verdict_is_change(causes.result->comparison->total.verdict),
        causes.list.count && text_equal(result_label(causes.result, causes.list.items[0].node), "main.rank")};

    causes_free(&causes);
    test_session_free(session);
    return finding;
}

/* Percentages of the trials, but for the mean number of runs. */
struct outcome {
    double alarms, alarms_at_last, alarms_at_any, names_rank, runs;
};

/* Each trial goes on to the last look, to show what other rules would have made of the same runs. */
static struct outcome follow_rule(const char *title, struct scenario scenario, double gate, int trials)
{
    struct outcome outcome = {0};

    for (int trial = 1; trial <= trials; trial++) {
        uint64_t seed = (uint64_t)trial * 0x9e3779b97f4a7c15U;
        part_list runs = {0};
        struct finding finding = {0};
        bool has_stopped = false, any = false;

        for (size_t count = 1; count <= MOST_RUNS; count++) {
            array_push(&runs,
                       (struct merge_part){simulate_run(&scenario, SIDE_NEW, &seed), MERGE_KEEP_SIDES});
            array_push(&runs, (struct merge_part){simulate_run(&scenario, SIDE_BASE, &seed), MERGE_AS_BASE});
            if (!stopping_looks_at(count) && count < MOST_RUNS)
                continue;
            finding = look(&runs, gate);
            any |= finding.is_alarm;
            if (has_stopped || (finding.stop == STOP_NOT_YET && count < MOST_RUNS))
                continue;
            has_stopped = true;
            outcome.alarms += finding.is_alarm * 100.0 / trials;
            outcome.names_rank += finding.names_rank * 100.0 / trials;
            outcome.runs += (double)count / trials;
        }
        outcome.alarms_at_last += finding.is_alarm * 100.0 / trials;
        outcome.alarms_at_any += any * 100.0 / trials;
        part_list_free(&runs);
    }
    print_message("%s: flagged %.1f%% (at the last look alone %.1f%%, at any look %.1f%%), main.rank first "
                  "%.1f%%, %.1f runs a side\n",
                  title, outcome.alarms, outcome.alarms_at_last, outcome.alarms_at_any, outcome.names_rank,
                  outcome.runs);
    return outcome;
}

static void stopping_early_adds_few_false_alarms(void **state)
{
    struct outcome outcome = follow_rule("no change", (struct scenario){0}, NO_GATE, 1000);

    assert_true(outcome.alarms <= 7); /* what the causes and the total are allowed together */
    assert_true(outcome.alarms <= outcome.alarms_at_last + 0.5);
    assert_true(outcome.alarms_at_any > outcome.alarms + 2); /* so a careless rule would fail here */
}

static void a_clear_change_stops_early(void **state)
{
    struct outcome outcome =
        follow_rule("7% doubles", (struct scenario){.changes = {{"main.rank", 2}}}, NO_GATE, 100);

    assert_true(outcome.names_rank >= 95);
    assert_true(outcome.runs <= 8);
}

static void a_slight_change_gets_more_runs(void **state)
{
    struct outcome outcome =
        follow_rule("7% grows by 30%", (struct scenario){.changes = {{"main.rank", 1.3}}}, NO_GATE, 100);

    assert_true(outcome.names_rank >= 90);
    assert_true(outcome.runs > 8);
}

static void a_wide_gate_is_soon_out_of_reach(void **state)
{
    struct outcome outcome = follow_rule("no change, fail_above=30%", (struct scenario){0}, 0.3, 100);

    assert_true(outcome.runs <= 8);
    assert_true(outcome.alarms <= 2);
}

static void a_gain_does_not_end_the_search_for_a_rise(void **state)
{
    struct scenario faster = {.changes = {{"main.match", 0.3}}};

    assert_true(follow_rule("a gain", faster, NO_GATE, 20).runs <= 8);
    assert_true(follow_rule("a gain, fail_above=2%", faster, 0.02, 20).runs >= 18);
}

static void results_are_found_among_other_output(void **state)
{
    static const char output[] =
        "goos: linux\nBenchmarkA\nBenchmarkA/n-8\n"
        "BenchmarkA/n-8    \t     100\t  12.5 ns/op\t 9.00 MB/s\t  3 B/op\t 1 allocs/op\n"
        "no end\0BenchmarkB\nBenchmarkB is warming up\n"
        "no endBenchmarkB-16\t1000000000\t 7.000 widgets/op\t 0 B/op\t 0 allocs/op\n"
        "BenchmarkC\n    c_test.go:9: not here\n--- SKIP: BenchmarkC\nPASS\n";
    benchmark_list results = go_output_results(output, sizeof output - 1);

    require(results.count == 2);
    assert_string_equal(results.items[0].name, "BenchmarkA/n-8");
    assert_true(results.items[0].iterations == 100 && results.items[0].per_op[PER_OP_NANOS] == 12.5);
    assert_true(results.items[0].per_op[PER_OP_BYTES] == 3 && results.items[0].per_op[PER_OP_ALLOCS] == 1);
    assert_string_equal(results.items[1].name, "BenchmarkB");
    assert_true(isnan(results.items[1].per_op[PER_OP_NANOS]));
    benchmarks_free(&results);
}

static void a_pattern_picks_one_name(void **state)
{
    char *pattern = go_output_pattern("BenchmarkA/a|b[1.5]/#00");

    assert_string_equal(pattern, "^BenchmarkA$/^a\\|b\\[1\\.5\\]$/^#00$");
    free(pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stopping_early_adds_few_false_alarms),
        cmocka_unit_test(a_clear_change_stops_early),
        cmocka_unit_test(a_slight_change_gets_more_runs),
        cmocka_unit_test(a_wide_gate_is_soon_out_of_reach),
        cmocka_unit_test(a_gain_does_not_end_the_search_for_a_rise),
        cmocka_unit_test(results_are_found_among_other_output),
        cmocka_unit_test(a_pattern_picks_one_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
