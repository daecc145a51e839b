/* stats and slowest. */
#include <inttypes.h>

#include "analysis/stats.h"
#include "profile/merge.h"
#include "support.h"

#define CALLS "@types calls/count failed/count time/nanoseconds\n"

static const char calls[] = CALLS "@events midnight\n"
                                  "make;cc;open 1 0 5000000000 @1000000000 path=/slow pid:12\n"
                                  "make;cc;open 1 1 2000 @2000000000 path=/gone pid:12\n"
                                  "make;open 1 0 1000 @2500000000 path=/slow pid:123\n"
                                  "make;open 1 0 3000 @2750000000 path=/fast pid:123\n"
                                  "make;exit 1 0 0 @3000000000 pid:123";

static void expect(struct profile *profile, const char *lines, const char *expected)
{
    struct session *session = test_session_on(profile);

    assert_owned_equal(test_output(session, lines), expected);
    test_session_free(session);
}

static void each_leaf_has_a_row(void **state)
{
    expect(test_profile(calls), "stats",
           "5 events; showing 2 of 2 rows, by total\n"
           "    count   rate/s    total   median      p95      p99      max   failed  name\n"
           "        4        2       5s      2us       5s       5s       5s      25%  open\n"
           "        1      0.5        0        0        0        0        0        0  exit\n");
}

static void each_value_of_a_label_has_a_row(void **state)
{
    expect(test_profile(calls), "format=csv\nstats by=path -count",
           "name,count,rate,total,median,p95,p99,max,failed\n"
           "/slow,2,1,5000001000,1000,5000000000,5000000000,5000000000,0\n"
           "/fast,1,0.5,3000,3000,3000,3000,3000,0\n"
           "/gone,1,0.5,2000,2000,2000,2000,2000,1\n"
           "(no path),1,0.5,0,0,0,0,0,0\n");
}

static void filters_apply(void **state)
{
    expect(test_profile(calls), "format=csv\ntagfocus=pid=12\nhide=open\nsample_index=calls\nstats",
           "name,count,rate,total,median,p95,p99,max,failed\n"
           "cc,2,1,5000002000,2000,5000000000,5000000000,5000000000,1\n");
}

static int compare_durations(const void *left, const void *right, void *context)
{
    return ORDER(*(const int64_t *)left, *(const int64_t *)right);
}

/* The definition, word for word: the least duration that at least this share of the events do not exceed. */
static int64_t nearest_rank(const int64_t *sorted, size_t count, size_t percent)
{
    size_t covered = 1;

    while (covered * 100 < count * percent)
        covered++;
    return sorted[covered - 1];
}

static void percentiles_are_by_nearest_rank(void **state)
{
    static const size_t percents[FIGURES] = {
        [FIGURE_MEDIAN] = 50, [FIGURE_P95] = 95, [FIGURE_P99] = 99, [FIGURE_MAX] = 100};
    int64_t durations[250];
    uint64_t seed = 1;

    for (size_t count = 1; count <= COUNT_OF(durations); count++) {
        text_buffer text = {0};

        text_add(&text, CALLS "@events start\n");
        for (size_t i = 0; i < count; i++) {
            seed = seed * 6364136223846793005 + 1442695040888963407;
            durations[i] = (int64_t)(seed >> (10 + (seed >> 32) % 54));
            text_addf(&text, "read 1 0 %" PRId64 "\n", durations[i]);
        }
        sort_items(durations, count, sizeof *durations, compare_durations, NULL);

        struct session *session = test_session(text_of(&text));
        struct stats stats;
        struct error err;

        require_ok(stats_gather(&stats, &session->cache, &session->settings.query, "", &err), &err);
        require(stats.groups.count == 1);
        for (enum figure figure = FIGURE_MEDIAN; figure <= FIGURE_MAX; figure++)
            assert_int_equal((int64_t)stats_figure(&stats, stats.groups.items, SIDE_NEW, figure),
                             nearest_rank(durations, count, percents[figure]));
        stats_free(&stats);
        test_session_free(session);
        array_free(&text);
    }
}

static void an_unfinished_event_counts_but_has_no_rank(void **state)
{
    expect(test_profile(
               CALLS "@events start\nread 1 0 0 state=unfinished\nread 1 0 0 state=unfinished\nread 1 0 9\n"
                     "wait 1 0 0\nwait 1 0 4 state=unfinished\nexit 1 0 0 state=unfinished"),
           "format=csv\nstats",
           "name,count,rate,total,median,p95,p99,max,failed\n"
           "read,3,,9,9,9,9,9,0\nwait,2,,4,0,4,4,4,0\nexit,1,,0,,,,,0\n");
}

static void an_id_that_looks_like_a_range_still_matches(void **state)
{
    struct session *session = test_session(
        CALLS "@events start\na 1 0 1 id=12ab3\nb 1 0 2 id=7abc\nc 1 0 3 id=500\nd 1 0 4 id=5001");

    test_run(session, "tagfocus=id=12ab3");
    assert_stacks(session, "a 1");
    test_run(session, "tagfocus=id=7abc");
    assert_stacks(session, "b 2");
    test_run(session, "tagfocus=id=500");
    assert_stacks(session, "c 3");
    test_session_free(session);
    session = test_session("a 1 id=12ab3\nc 3 id=500");
    test_run(session, "tagfocus=id=12ab3");
    assert_stacks(session, "a 1");
    test_run(session, "tagfocus=id=500"); /* as in pprof */
    assert_stacks(session, "");
    test_session_free(session);
}

static void equal_events_of_merged_files_stay_apart(void **state)
{
    const char *one = CALLS "@events start\nread 1 0 7 @0\nread 1 0 7 @1000000000";

    expect(test_merged(one, one, NULL), "format=csv\nstats",
           "name,count,rate,total,median,p95,p99,max,failed\nread,4,2,28,7,7,7,7,0\n");
}

static void time_that_captures_share_counts_once(void **state)
{
    const char *early = CALLS "@events epoch\nget 1 0 1 @1000000000\nget 1 0 1 @5000000000";
    const char *overlapping = CALLS "@events epoch\nget 1 0 1 @2000000000\nget 1 0 1 @9000000000";
    const char *later = CALLS "@events epoch\nget 1 0 1 @90000000000\nget 1 0 1 @96000000000";

    expect(test_merged(overlapping, early, NULL), "format=csv\nstats",
           "name,count,rate,total,median,p95,p99,max,failed\nget,4,0.5,4,1,1,1,1,0\n");
    expect(test_merged(early, later, NULL), "format=csv\nstats",
           "name,count,rate,total,median,p95,p99,max,failed\nget,4,0.4,4,1,1,1,1,0\n");
}

static void captures_merge_only_with_their_kind(void **state)
{
    struct profile *strace = test_profile(calls), *merged;
    struct profile *log =
        test_profile("@types requests/count failed/count time/nanoseconds\n@events start\nget 1 1 5");
    struct error err;

    assert_false(merge_parts(
        &(part_list){(struct merge_part[]){{strace, MERGE_KEEP_SIDES}, {log, MERGE_AS_BASE}}, 2, 2}, false,
        NULL, &merged, &err));
    assert_string_equal(err.message, "test.pb: it has requests, but test.pb has calls");
    merged = test_merged(calls, "@types calls/count failed/count\n@events start\nread 1 0", NULL);
    require(merged->warnings.count == 1);
    assert_string_equal(merged->warnings.items[0],
                        "not every file has the sample type \"time\", so it is left out");
    profile_free(merged);
    profile_free(strace);
    profile_free(log);
}

static void a_base_gives_both_sides_and_their_ratio(void **state)
{
    const char *base = CALLS "@events start\nread 1 0 1000 @0\nread 1 0 3000 @2000000000\nstat 1 0 500";
    const char *new = CALLS "@events start\nread 1 1 6000 @0\nsync 1 0 100 @1000000000";

    expect(test_merged(new, NULL, base), "stats",
           "The sides differ in length: compare rate/s, not count or total.\n"
           "2 events against 3 in the base; showing 3 of 3 rows, by the change in total\n"
           "    count   rate/s    total   median      p95      p99      max   failed  name\n"
           "        1        1      6us      6us      6us      6us      6us     100%  read\n"
           "        2        1      4us      1us      3us      3us      3us        0    base\n"
           "     0.5x       1x     1.5x       6x       2x       2x       2x      new    new/base\n"
           "        0        0        0        -        -        -        -        -  stat\n"
           "        1      0.5    500ns    500ns    500ns    500ns    500ns        0    base\n"
           "       0x       0x       0x        -        -        -        -        -    new/base\n"
           "        1        1    100ns    100ns    100ns    100ns    100ns        0  sync\n"
           "        0        0        0        -        -        -        -        -    base\n"
           "      new      new      new        -        -        -        -        -    new/base\n");

    struct session *session = test_session_on(test_merged(new, NULL, base));

    assert_owned_contains(test_output(session, "format=json\nstats"),
                          "\"base_max\": 3000, \"base_failed\": 0, \"ratio_count\": 0.5,");
    assert_owned_contains(test_output(session, "swap\nstats"), "{\"name\": \"read\", \"count\": 2,");
    assert_owned_contains(test_output(session, "format=markdown\nstats"), "|   base | 1 | 1 | 6us |");
    test_session_free(session);
}

/* Were events taken for samples of equal weight, this would pass for a certain rise. */
static void one_capture_a_side_is_untested(void **state)
{
    text_buffer texts[SIDE_COUNT] = {0};

    for (int side = 0; side < SIDE_COUNT; side++) {
        text_add(&texts[side], "@types events/count sync/nanoseconds\n@events start\n");
        for (int i = 0; i < 200; i++)
            text_addf(&texts[side], "wait 1 %d\nlock 1 10\n", side == SIDE_NEW && i == 0 ? 100000 : 10);
    }

    struct session *session =
        test_session_on(test_merged(text_of(&texts[SIDE_NEW]), NULL, text_of(&texts[SIDE_BASE])));
    char *rows = test_output(session, "format=csv\ncompare wait");

    assert_owned_contains(rows, "untested");
    test_session_free(session);
    array_free(&texts[SIDE_NEW]);
    array_free(&texts[SIDE_BASE]);
}

static void a_slowdown_of_every_event_is_not_scaled_away(void **state)
{
    text_buffer texts[SIDE_COUNT] = {0};

    for (int side = 0; side < SIDE_COUNT; side++) {
        text_add(&texts[side], CALLS "@events start\n");
        for (int i = 0; i < 1000; i++)
            text_addf(&texts[side], "call%d 1 0 %d\n", i % 10, side == SIDE_NEW ? 20 : 10);
    }

    struct session *session =
        test_session_on(test_merged(text_of(&texts[SIDE_NEW]), NULL, text_of(&texts[SIDE_BASE])));

    assert_owned_contains(test_output(session, "format=csv\ncompare"), "call0,1000,2000,");
    test_session_free(session);
    array_free(&texts[SIDE_NEW]);
    array_free(&texts[SIDE_BASE]);
}

static void other_kinds_of_event_do_not_count(void **state)
{
    const char *mixed =
        "@types events/count sched/nanoseconds sync/nanoseconds\n@default sched\n@events start\n"
        "wait 1 10 0\nwait 1 30 0\nwait 1 0 500";
    struct session *session = test_session(mixed);

    assert_owned_contains(test_output(session, "mean\ntop"), "20ns");
    assert_owned_contains(test_output(session, "format=csv\nstats"), "wait,2,,40,10,30,30,30,0\n");
    assert_owned_contains(test_output(session, "sync\nstats"), "wait,1,,500,500,500,500,500,0\n");
    test_session_free(session);
}

static void without_durations_there_are_counts(void **state)
{
    const char *counts = "@types calls/count failed/count\n@default calls\n@events start\nread 1 0\nread 1 1";
    struct session *session = test_session(counts);

    assert_owned_equal(test_output(session, "stats"),
                       "The capture does not say how long its events took, so there are only counts.\n"
                       "2 events; showing 1 of 1 row, by count\n"
                       "    count   failed  name\n"
                       "        2      50%  read\n");
    assert_owned_contains(test_failure(session, "slowest"), "does not say how long");
    assert_owned_contains(test_output(session, "format=json\nstats"), "\"total\": null, \"median\": null");
    test_session_free(session);
}

static void slowest_gives_times_and_labels(void **state)
{
    expect(test_profile(calls), "slowest 3",
           "The slowest 3 of 5 events\n"
           "       5s  00:00:01.000000  open  path=/slow  pid=12\n"
           "      3us  00:00:02.750000  open  path=/fast  pid=123\n"
           "      2us  00:00:02.000000  open (failed)  path=/gone  pid=12\n");
    expect(test_profile(CALLS "@events epoch\nget\033 1 0 5 @1700000000123456789 k=\a"), "slowest",
           "The slowest 1 of 1 event\n      5ns  2023-11-14T22:13:20.123456Z  get\\x1b  k=\\x07\n");
}

static void it_says_why_it_does_not_apply(void **state)
{
    struct session *sums = test_session("main 1"), *events = test_session(calls);
    struct session *both = test_session_on(test_merged(calls, CALLS "open 5 0 10", NULL));

    assert_owned_contains(test_failure(sums, "stats"), "not single events");
    assert_owned_contains(test_failure(both, "stats"), "not single events");
    assert_owned_equal(test_failure(events, "stats by=file"),
                       "by: there is no label 'file'; these events have path, pid");
    test_session_free(sums);
    test_session_free(events);
    test_session_free(both);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_leaf_has_a_row),
        cmocka_unit_test(each_value_of_a_label_has_a_row),
        cmocka_unit_test(filters_apply),
        cmocka_unit_test(percentiles_are_by_nearest_rank),
        cmocka_unit_test(an_unfinished_event_counts_but_has_no_rank),
        cmocka_unit_test(an_id_that_looks_like_a_range_still_matches),
        cmocka_unit_test(equal_events_of_merged_files_stay_apart),
        cmocka_unit_test(time_that_captures_share_counts_once),
        cmocka_unit_test(captures_merge_only_with_their_kind),
        cmocka_unit_test(a_base_gives_both_sides_and_their_ratio),
        cmocka_unit_test(one_capture_a_side_is_untested),
        cmocka_unit_test(a_slowdown_of_every_event_is_not_scaled_away),
        cmocka_unit_test(other_kinds_of_event_do_not_count),
        cmocka_unit_test(without_durations_there_are_counts),
        cmocka_unit_test(slowest_gives_times_and_labels),
        cmocka_unit_test(it_says_why_it_does_not_apply),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
