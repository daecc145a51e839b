/* Bursts, shapes and series, on seeded simulations. */
#include <math.h>

#include "analysis/bursts.h"
#include "analysis/chart.h"
#include "courses.h"
#include "profile/series.h"
#include "simulation.h"

#define TRIALS 40
#define SECOND INT64_C(1000000000)

static struct timeline open_timeline(const struct profile *profile)
{
    struct query query = query_default();
    struct timeline timeline;
    struct error err;

    require_ok(timeline_open(&timeline, profile, &query, false, NULL, &err), &err);
    return timeline;
}

static bool is_near(int64_t nanos, double seconds, double tolerance)
{
    return fabs((double)nanos / 1e9 - seconds) <= tolerance;
}

/* In how many trials the bursts are just the first `count` of the plan. */
static void expect_bursts(const char *title, struct load_plan plan, size_t count, int least)
{
    int right = 0;

    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        struct profile *profile = simulate_course(plan, seed * 7919);
        struct timeline timeline = open_timeline(profile);
        burst_list bursts = bursts_find(&timeline);
        bool is_right = bursts.count == count;

        for (size_t i = 0; is_right && i < count; i++) {
            struct spell wanted = plan.bursts[i];
            double tolerance = (wanted.to - wanted.from) / 3;

            is_right =
                is_near(bursts.items[i].range.from, wanted.from, tolerance) &&
                is_near(bursts.items[i].range.to, wanted.to, tolerance) &&
                text_equal(timeline_name(&timeline, &timeline.functions.rows.items[bursts.items[i].row]),
                           "main.reindex");
        }
        right += is_right;
        bursts_free(&bursts);
        timeline_free(&timeline);
        profile_free(profile);
    }
    print_message("%s: right in %d of %d\n", title, right, TRIALS);
    assert_in_range(right, least, TRIALS);
}

static double ramp(double x)
{
    return fmin(x * 3, 1);
}

static double warm_up(double x)
{
    return 1 + 4 * exp(-x * 8);
}

static double drift(double x)
{
    return 0.2 + 2 * x;
}

static double tide(double x)
{
    return 1.1 - cos(x * 2 * acos(-1));
}

static double late_start(double x)
{
    return x > 0.4;
}

static void steady_noise_is_no_burst(void **unused)
{
    expect_bursts("noise", (struct load_plan){30, .rate = 100}, 0, TRIALS);
    expect_bursts("thin noise", (struct load_plan){30, .rate = 3}, 0, TRIALS);
    expect_bursts("collector", (struct load_plan){30, 20, .collector_period = 2}, 0, TRIALS);
    expect_bursts("rare collector", (struct load_plan){30, 20, .collector_period = 9}, 0, TRIALS);
    expect_bursts("ramp", (struct load_plan){30, 100, .swell = ramp}, 0, TRIALS);
    expect_bursts("warm-up", (struct load_plan){30, 100, .swell = warm_up}, 0, TRIALS - 4);
    expect_bursts("drift", (struct load_plan){30, 100, .swell = drift}, 0, TRIALS);
    expect_bursts("tide", (struct load_plan){30, 100, .swell = tide}, 0, TRIALS - 1);
    expect_bursts("late start", (struct load_plan){30, 100, .swell = late_start}, 0, TRIALS);
}

static void gaps_and_replicas_are_no_burst(void **unused)
{
    expect_bursts("files with gaps", (struct load_plan){50, 500, .file_period = 10, .file_spread = 0.1}, 0,
                  TRIALS);
    expect_bursts("uneven files", (struct load_plan){500, 100, .file_period = 1, .file_spread = 0.3}, 0,
                  TRIALS - 4);
    expect_bursts("replicas join", (struct load_plan){40, 100, .file_period = 1, .replicas = 4}, 0, TRIALS);
}

static void bursts_are_found(void **unused)
{
    expect_bursts("one", (struct load_plan){20, 10, .bursts = {{12, 14, 90}}}, 1, TRIALS);
    expect_bursts("thin", (struct load_plan){20, 2, .bursts = {{12, 14, 15}}}, 1, TRIALS - 6);
    expect_bursts("short", (struct load_plan){60, 30, .bursts = {{12, 12.5, 100}}}, 1, TRIALS - 2);
    expect_bursts("at the start", (struct load_plan){20, 20, .bursts = {{0, 2, 90}}}, 1, TRIALS - 1);
    expect_bursts("at the end", (struct load_plan){20, 20, .bursts = {{18, 20, 90}}}, 1, TRIALS - 1);
    expect_bursts("three", (struct load_plan){30, 20, .bursts = {{3, 5, 90}, {7, 8, 90}, {20, 23, 60}}}, 3,
                  TRIALS - 1);
    expect_bursts("on a busy machine", (struct load_plan){20, 300, .bursts = {{5, 7, 100}}}, 1, TRIALS - 1);
    expect_bursts("on a full one", (struct load_plan){20, 100, .bursts = {{5, 7, 100}}, .is_full = true}, 1,
                  TRIALS - 1);
    expect_bursts("among collections",
                  (struct load_plan){30, 20, .collector_period = 2, .bursts = {{12, 14, 100}}}, 1,
                  TRIALS - 1);
    expect_bursts("in a drift", (struct load_plan){30, 50, drift, .bursts = {{5, 7, 100}}}, 1, TRIALS - 4);
    expect_bursts(
        "in one file",
        (struct load_plan){100, 50, .file_period = 10, .file_spread = 0.1, .bursts = {{60, 61, 150}}}, 1,
        TRIALS);
}

static void a_burst_has_the_cause_that_why_gives(void **unused)
{
    struct session *session =
        test_session_on(simulate_course((struct load_plan){20, 20, .bursts = {{12, 14, 200}}}, 1));

    assert_owned_contains(test_output(session, "format=json\ntimeline"),
                          "\"from\": 12000000000, \"to\": 14000000000, \"name\": \"main.reindex\"");
    assert_owned_contains(test_output(session, "format=text\nburst\nwhy"), "main.reindex");
    assert_string_equal(session->settings.query.time, "12s..14s");
    assert_owned_contains(test_output(session, "during 2s..8s\ntimeline"), "No bursts");
    assert_owned_contains(test_output(session, "during\ntimeline -reindex"), "No bursts");
    assert_owned_contains(test_failure(session, "timeline by=tenant"), "there is no label 'tenant'");
    test_session_free(session);
}

static void waits_are_spread_and_labels_have_rows(void **unused)
{
    struct session *session = test_session("@types calls/count time/nanoseconds\n@events start\n"
                                           "read 1 0 @0 fd=a\nwait 1 300 @100 fd=b\nread 1 0 @400 fd=a");

    session->profile->inputs.items[0].timing = FROM_ITS_TIME;

    struct timeline timeline = open_timeline(session->profile);
    struct chart chart =
        chart_make(&timeline, (struct chart_plan){&timeline.functions, {50, 350}, 5, .columns = 3});

    assert_true(chart.total.values[0] == 50 && chart.total.values[1] == 100 && chart.total.amount == 250);
    assert_owned_contains(test_output(session, "format=json\ncalls\ntimeline by=fd"),
                          "{\"name\": \"a\", \"total\": 2,");
    chart_free(&chart);
    timeline_free(&timeline);
    test_session_free(session);
}

static void gaps_have_no_value_and_replicas_add_up(void **unused)
{
    struct profile *profile =
        simulate_course((struct load_plan){8, 1000, .file_period = 2, .replicas = 2}, 1);
    struct timeline timeline = open_timeline(profile);
    struct chart chart =
        chart_make(&timeline, (struct chart_plan){&timeline.functions, {0, 8 * SECOND}, 5, .step = SECOND});

    assert_true(chart.covered[0] == 1e9 && chart.covered[1] == 0);
    assert_true(fabs(chart_height(&chart, &chart.total, 6) / chart_height(&chart, &chart.total, 0) - 2) <
                0.25);
    chart_free(&chart);
    timeline_free(&timeline);

    struct session *session = test_session_on(profile);

    assert_owned_contains(test_output(session, "format=json\ntime=0s..5s\ntimeline"), ", null, ");
    test_session_free(session);
}

/* In samples. What leaks is sampled once, and what comes and goes, anew each time. */
struct heap_plan {
    int count;
    double level, leak, leak_from, step, tooth, period, turnover;
};

static void expect_shape(const char *title, struct heap_plan plan, enum shape_kind wanted, int least,
                         int most_growing)
{
    enum { SHAPE_TRIALS = 400 };
    int counts[SHAPE_GROWING + 1] = {0};
    double values[200], rates = 0;
    struct interval times[200];

    for (uint64_t trial = 1; trial <= SHAPE_TRIALS; trial++) {
        uint64_t seed = trial * 7919;
        double kept = 0, phase = simulation_uniform(&seed), passing = simulation_poisson(&seed, plan.level);
        double turnover = plan.turnover > 0 ? plan.turnover : 1;

        for (int at = 0; at < plan.count; at++) {
            for (int left = (int)passing; left > 0; left--)
                passing -= simulation_uniform(&seed) < turnover;
            passing += simulation_poisson(&seed, plan.level * turnover);
            kept += simulation_poisson(&seed, (at >= plan.leak_from ? plan.leak : 0) +
                                                  (at > 3 && at < 7 ? plan.step / 3 : 0));
            values[at] =
                kept + passing +
                (plan.period > 0 ? simulation_poisson(&seed, plan.tooth * fmod(phase + at / plan.period, 1))
                                 : 0);
            times[at] = (struct interval){at * SECOND, (at + 1) * SECOND};
        }

        struct shape shape = shape_find(values, times, (size_t)plan.count, 1);

        counts[shape.kind]++;
        rates += shape.rate;
    }
    print_message("%s: level %d, step %d, sawtooth %d, growing %d\n", title, counts[0], counts[1], counts[2],
                  counts[3]);
    assert_in_range(counts[wanted] * 100 / SHAPE_TRIALS, least, 100);
    assert_in_range(counts[SHAPE_GROWING] * 100 / SHAPE_TRIALS, 0, most_growing);
    if (wanted == SHAPE_GROWING && plan.leak_from == 0)
        assert_true(fabs(rates / counts[SHAPE_GROWING] / plan.leak - 1) < 0.2);
}

static void shapes_are_told_apart(void **unused)
{
    expect_shape("level", (struct heap_plan){30, .level = 50}, SHAPE_LEVEL, 95, 0);
    expect_shape("small level", (struct heap_plan){30, .level = 1}, SHAPE_LEVEL, 90, 0);
    expect_shape("short level", (struct heap_plan){6, .level = 20}, SHAPE_LEVEL, 90, 1);
    expect_shape("slow turnover", (struct heap_plan){30, 50, .turnover = 0.1}, SHAPE_LEVEL, 85, 1);
    expect_shape("step", (struct heap_plan){30, 5, .step = 80}, SHAPE_STEP, 95, 0);
    expect_shape("sawtooth", (struct heap_plan){30, .tooth = 100, .period = 7.3}, SHAPE_SAWTOOTH, 95, 0);
    expect_shape("long teeth", (struct heap_plan){30, .tooth = 100, .period = 14}, SHAPE_SAWTOOTH, 95, 0);
    expect_shape("short teeth", (struct heap_plan){60, .tooth = 100, .period = 3.05}, SHAPE_SAWTOOTH, 95, 0);
    expect_shape("leak", (struct heap_plan){30, .leak = 0.7}, SHAPE_GROWING, 95, 100);
    expect_shape("leak, few snapshots", (struct heap_plan){6, .leak = 10}, SHAPE_GROWING, 95, 100);
    expect_shape("leak in noise", (struct heap_plan){30, 50, .leak = 3}, SHAPE_GROWING, 90, 100);
    expect_shape("late leak", (struct heap_plan){30, 2, 3, .leak_from = 18}, SHAPE_GROWING, 90, 100);
    expect_shape("leak after a step", (struct heap_plan){30, .leak = 0.7, .step = 200}, SHAPE_GROWING, 90,
                 100);
    expect_shape("leak beneath a sawtooth", (struct heap_plan){40, .leak = 2, .tooth = 100, .period = 7.3},
                 SHAPE_GROWING, 90, 100);
}

static void a_series_shows_its_last_snapshot(void **unused)
{
    struct session *session = test_session_on(simulate_heaps(30, 1));
    char *rows = test_output(session, "format=json\ntimeline");
    const char *growing = strstr(rows, "growing");

    assert_contains(rows, "\"rows\": [\n    {\"name\": \"main.remember\"");
    assert_true(growing && growing < strstr(rows, "main.warm") && !strstr(growing + 1, "growing"));
    free(rows);
    assert_owned_contains(test_output(session, "format=text\nfocus=warm\nunit=MB\noutline"),
                          "the last of 30 snapshots");
    assert_owned_contains(test_output(session, "time=..15s\noutline"), " 16MB ");
    assert_owned_contains(test_output(session, "top"), " 24MB ");
    assert_owned_contains(test_output(session, "top"), "this adds up snapshots");
    test_session_free(session);
}

static void a_series_is_told_from_replicas(void **unused)
{
    struct profile *heaps = simulate_heaps(8, 1);
    struct profile *fleet = simulate_course((struct load_plan){1, 100, .file_period = 1, .replicas = 5}, 1);
    struct profile *files = simulate_course((struct load_plan){5, 100, .file_period = 1}, 1);
    struct input *inputs = heaps->inputs.items;

    assert_int_equal(series_judge(fleet, NULL), INPUTS_REPLICAS);
    assert_int_equal(series_judge(files, NULL), INPUTS_SERIES);
    assert_int_equal(series_judge(heaps, NULL), INPUTS_SERIES);
    assert_int_equal(series_judge(heaps, (bool[8]){true}), INPUTS_SINGLE);
    for (int i = 0; i < 8; i++) /* in quick succession, but with counters that rise */
        inputs[i].time_nanos = SECOND + i;
    assert_int_equal(series_judge(heaps, NULL), INPUTS_SERIES);
    for (int i = 0; i < 8; i++) /* a slow loop over replicas */
        inputs[i].time_nanos = SECOND * (1 + i * 3 % 8) * 10;
    assert_int_equal(series_judge(heaps, NULL), INPUTS_REPLICAS);
    inputs[3].time_nanos = 0;
    assert_int_equal(series_judge(heaps, NULL), INPUTS_UNDATED);
    profile_free(heaps);
    profile_free(fleet);
    profile_free(files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_noise_is_no_burst),
        cmocka_unit_test(gaps_and_replicas_are_no_burst),
        cmocka_unit_test(bursts_are_found),
        cmocka_unit_test(a_burst_has_the_cause_that_why_gives),
        cmocka_unit_test(waits_are_spread_and_labels_have_rows),
        cmocka_unit_test(gaps_have_no_value_and_replicas_add_up),
        cmocka_unit_test(shapes_are_told_apart),
        cmocka_unit_test(a_series_shows_its_last_snapshot),
        cmocka_unit_test(a_series_is_told_from_replicas),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
