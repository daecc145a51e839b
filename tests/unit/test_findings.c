/* The findings that come from time, dumps and the quality of a capture. */
#include "findings/findings.h"

#include "base/date.h"
#include "courses.h"

/* Takes the session, and returns a new string: "kind name summary" for each. */
static char *findings_of(struct session *session)
{
    finding_list findings;
    text_buffer text = {0};
    struct error err;

    require_ok(findings_gather(&findings, &session->cache, &session->settings.query, &err), &err);
    array_each (finding, &findings) {
        text_addf(&text, "%s %s %s\n", finding_kind_name(finding->kind), finding->name, finding->summary);
        assert_true(finding->share >= 0 && finding->share <= 1);
    }
    if (findings.count) { /* its command must work */
        char *output = test_output(session, findings.items[0].command);

        assert_contains(output, *findings.items[0].name ? findings.items[0].name : "\n");
        free(output);
    }
    findings_free(&findings);
    test_session_free(session);
    return text_take(&text);
}

static struct session *two_bursts(void)
{
    return test_session_on(
        simulate_course((struct load_plan){20, 30, .bursts = {{4, 5, 150}, {12, 14, 200}}}, 1));
}

static void largest_burst_comes_first(void **unused)
{
    struct session *session = two_bursts();
    finding_list findings;
    struct error err;

    require_ok(findings_gather(&findings, &session->cache, &session->settings.query, &err), &err);
    require(findings.count == 2);
    assert_string_equal(findings.items[0].name, "main.reindex");
    assert_in_range(findings.items[0].range.from, 118 * NANOS_PER_SECOND / 10, 122 * NANOS_PER_SECOND / 10);
    assert_in_range(findings.items[0].range.to, 138 * NANOS_PER_SECOND / 10, 142 * NANOS_PER_SECOND / 10);
    assert_float_equal(findings.items[0].share, 400.0 / 1150, 0.05);
    findings_free(&findings);
    assert_owned_contains(findings_of(session), "burst main.reindex causes a burst at 4s");
}

static void range_and_filters_choose_bursts(void **unused)
{
    struct session *early = two_bursts(), *without = two_bursts();

    test_run(early, "time=..10s");
    assert_owned_equal(findings_of(early), "burst main.reindex causes a burst at 4s..5s\n");
    test_run(without, "ignore=reindex");
    assert_owned_equal(findings_of(without), "");
}

static void displacing_work_counts_only_once(void **unused)
{
    struct load_plan once = {20, 100, .bursts = {{12, 14, 100}}, .is_full = true}, thrice = once;

    thrice.bursts[1] = (struct spell){3, 4, 100};
    thrice.bursts[2] = (struct spell){7, 8, 100};
    assert_owned_contains(findings_of(test_session_on(simulate_course(once, 1))), "burst main.reindex");
    assert_owned_equal(findings_of(test_session_on(simulate_course(thrice, 1))), "");
}

static void steady_load_has_none(void **unused)
{
    for (uint64_t seed = 1; seed <= 10; seed++)
        assert_owned_equal(
            findings_of(test_session_on(simulate_course((struct load_plan){20, .rate = 50}, seed))), "");
}

static void only_the_leak_grows(void **unused)
{
    char *text = findings_of(test_session_on(simulate_heaps(30, 1)));

    assert_true(text_starts_with(text, "growth main.remember holds ever more memory: +"));
    assert_string_equal(strchr(text, '\n'), "\n");
    free(text);
}

static void only_rises_are_regressions(void **unused)
{
    static const char base[] = "main;slow 1000\nmain;fast 2000\nmain;a 3000\nmain;b 3000\nmain;c 3000",
                      new[] = "main;slow 3000\nmain;fast 500\nmain;a 3000\nmain;b 3000\nmain;c 3000";
    struct session *swapped = test_session_on(test_merged(new, NULL, base));

    assert_owned_equal(findings_of(test_session_on(test_merged(new, NULL, base))),
                       "regression slow costs 2000 more than in the base\n");
    test_run(swapped, "swap");
    assert_owned_equal(findings_of(swapped), "regression fast costs 1500 more than in the base\n");
}

#define CPU "@types cpu/count\n"

static void doubts_have_limits(void **unused)
{
    static const char *const cases[][2] = {
        {CPU "main;a 60\nmain;b 39", "data  Only 99 samples, so the shares are rough\n"},
        {CPU "main;a 60\nmain;b 40", ""},
        {CPU "main;a 800\nmain;#4020 200", "data  Symbols are missing, so this cost has no function name\n"},
        {CPU "main;a 810\nmain;[unknown] 190", ""},
        {CPU "main;a 950\n- 50", "data  This cost has no stack\n"},
        {CPU "main;a 960\n- 40", ""},
        {CPU "a 500\nb 500", "data  The samples have no callers\n"},
        {CPU "main;a 970\nruntime/pprof.lostProfileEvent 30",
         "data  The profiler lost samples, so the numbers are too low\n"},
        {CPU "main;a 0", "data  There are no samples\n"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_owned_equal(findings_of(test_session(cases[i][0])), cases[i][1]);
}

static char *findings_of_recursion(const char *root)
{
    text_buffer stacks = {0};

    text_addf(&stacks, CPU "main;walk;visit 700\n%s", root);
    for (int depth = 0; depth < 31; depth++)
        text_add(&stacks, ";walk");
    text_add(&stacks, " 300");

    struct session *session = test_session(text_of(&stacks));

    array_free(&stacks);
    return findings_of(session);
}

static void deep_stacks_are_cut_only_without_their_root(void **unused)
{
    assert_owned_contains(findings_of_recursion("walk"), "Deep stacks were cut");
    assert_owned_equal(findings_of_recursion("main"), "");
    assert_owned_equal(findings_of_recursion("another_thread"), "");
}

static char *findings_of_waiters(int count, const char *labels)
{
    text_buffer dump = {0};

    text_add(&dump, "@types goroutine/count\nmain.main@main.go:3 1 state=running goroutine:1");
    for (int i = 0; i < count; i++)
        text_addf(&dump, "\nmain.reply@main.go:9 1 %s goroutine:%d", labels, i + 2);

    struct session *session = test_session(text_of(&dump));

    array_free(&dump);
    return findings_of(session);
}

static void only_long_sends_are_stuck(void **unused)
{
    assert_owned_equal(findings_of_waiters(30, "state=chan~send waited:4:minutes"),
                       "runtime main.reply leaves goroutines stuck on a channel\n");
    assert_owned_equal(findings_of_waiters(30, "state=chan~send"), "");
    assert_owned_equal(findings_of_waiters(2, "state=chan~send waited:4:minutes"), "");
    assert_owned_equal(findings_of_waiters(30, "state=chan~receive waited:4:minutes"), "");
}

#define GOROUTINES "@types goroutine/count\n"
#define SENDERS "main.reply@main.go:9;runtime.chansend1;runtime.gopark "
#define WORKERS "main.work@main.go:5;runtime.chanrecv2;runtime.gopark "

static void a_pile_of_senders_needs_no_minutes(void **unused)
{
    static const char pile[] = "runtime main.reply has goroutines piled up at a channel\n";

    assert_owned_equal(findings_of_waiters(100, "state=chan~send"), pile);
    assert_owned_equal(findings_of(test_session(GOROUTINES SENDERS "100\n" WORKERS "90")), pile);
    assert_owned_equal(findings_of(test_session(GOROUTINES SENDERS "99\n" WORKERS "9")), "");
    assert_owned_equal(findings_of(test_session(GOROUTINES SENDERS "100\n" WORKERS "900")), "");
}

static bool refuse_at(void *context, const char *activity, double done)
{
    return --*(int *)context > 0;
}

static void any_step_can_be_cancelled(void **unused)
{
    struct session *session =
        test_session_on(simulate_course((struct load_plan){20, 600, .bursts = {{12, 14, 4000}}}, 1));
    finding_list findings;
    struct error err;
    int refusals = 0;

    for (int left = 1;; left = ++refusals + 1) {
        session->progress = (struct progress){refuse_at, &left};
        if (findings_gather(&findings, &session->cache, &session->settings.query, &err)) {
            assert_true(left > 0); /* or a refusal was taken for an answer */
            break;
        }
        assert_int_equal(err.kind, ERROR_CANCELLED);
        assert_int_equal(findings.count, 0);
    }
    assert_true(refusals > 1);
    assert_int_equal(findings.count, 1);
    findings_free(&findings);
    test_session_free(session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(largest_burst_comes_first),
        cmocka_unit_test(range_and_filters_choose_bursts),
        cmocka_unit_test(displacing_work_counts_only_once),
        cmocka_unit_test(steady_load_has_none),
        cmocka_unit_test(only_the_leak_grows),
        cmocka_unit_test(only_rises_are_regressions),
        cmocka_unit_test(doubts_have_limits),
        cmocka_unit_test(deep_stacks_are_cut_only_without_their_root),
        cmocka_unit_test(only_long_sends_are_stuck),
        cmocka_unit_test(a_pile_of_senders_needs_no_minutes),
        cmocka_unit_test(any_step_can_be_cancelled),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
