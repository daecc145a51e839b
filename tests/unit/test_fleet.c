/* Which replicas differ, on fleets that are simulated from a fixed seed. */
#include "compare/fleet.h"
#include "profile/merge.h"
#include "simulation.h"

#define TRIALS 200

/* The first replicas of a fleet may be special. A load or a length of 0 is the usual one. */
struct special {
    double load, seconds;
    const char *within; /* the stacks that are at fault */
    double factor;
    const char *cause;
};

struct plan {
    int count;
    struct special specials[3];
    const char *types;
    bool has_uneven_job; /* one function really varies, by up to eight times */
};

static struct session *simulate_fleet(const struct plan *plan, uint64_t seed)
{
    struct merger merger;
    struct error err;

    seed *= 0x9e3779b97f4a7c15U;
    merger_init(&merger);
    for (int i = 0; i < plan->count; i++) {
        struct special special = i < (int)COUNT_OF(plan->specials) ? plan->specials[i] : (struct special){0};
        double seconds = special.seconds > 0 ? special.seconds : 10;
        double job = plan->has_uneven_job ? 50 + (double)(seed >> 40 & 0xffff) / 0xffff * 350 : 0;
        /* Load reaches only what main.main calls: the collector, the scheduler and a ticker are fixed. */
        struct scenario scenario = {
            .changes = {{"main.main", special.load > 0 ? special.load : 1}, {special.within, special.factor}},
            .seconds = {seconds},
            .more = {{"runtime.mcall;runtime.schedule", .new = 20 * seconds},
                     {"main.tick", .new = 6 * seconds},
                     {"main.flush", .new = job}},
            .types = plan->types};
        struct profile *part = simulate_run(&scenario, SIDE_NEW, &seed);

        require_ok(merger_add(&merger, part, MERGE_KEEP_SIDES, &err), &err);
        profile_free(part);
    }
    return test_session_on(merger_finish(&merger));
}

/* Percentages of the trials. */
struct outcome {
    double false_alarms; /* some healthy replica differs */
    double found;        /* every sick one differs, by its own cause */
    double loads_right;  /* every healthy one with a special load is busier or idler, as it should be */
};

static void count_trial(struct outcome *outcome, const struct plan *plan, const struct fleet *fleet)
{
    bool false_alarm = false, found = true, loads_right = true;

    array_each (replica, &fleet->replicas) {
        size_t index = (size_t)(replica->input - fleet->result->profile->inputs.items);
        struct special special =
            index < COUNT_OF(plan->specials) ? plan->specials[index] : (struct special){0};
        bool differs = replica->standing == STANDING_DIFFERS;

        if (special.cause)
            found &= differs && text_equal(result_label(fleet->result, replica->cause), special.cause);
        else
            false_alarm |= differs;
        if (!special.cause && special.load > 0)
            loads_right &= replica->standing == (special.load > 1 ? STANDING_BUSIER : STANDING_IDLER);
    }
    outcome->false_alarms += false_alarm * 100.0 / TRIALS;
    outcome->found += found * 100.0 / TRIALS;
    outcome->loads_right += loads_right * 100.0 / TRIALS;
}

static struct outcome measure(const char *title, struct plan plan)
{
    struct outcome outcome = {0};

    for (uint64_t trial = 1; trial <= TRIALS; trial++) {
        struct session *session = simulate_fleet(&plan, trial);
        struct fleet fleet;
        struct error err;

        require_ok(fleet_judge(&fleet, &session->cache, &session->settings.query, &err), &err);
        count_trial(&outcome, &plan, &fleet);
        fleet_free(&fleet);
        test_session_free(session);
    }
    print_message("%s, of %d: a healthy one differs %.1f%%, the sick are found %.1f%%, loads right %.1f%%\n",
                  title, plan.count, outcome.false_alarms, outcome.found, outcome.loads_right);
    return outcome;
}

static void expect(const char *title, struct plan plan, double least_found)
{
    struct outcome outcome = measure(title, plan);

    assert_true(outcome.false_alarms <= 5);
    assert_true(outcome.found >= least_found);
    assert_true(outcome.loads_right >= 90);
}

#define RANK(times) .within = "main.rank", .factor = (times), .cause = "main.rank"

static void healthy_replicas_do_not_differ(void **state)
{
    static const int counts[] = {2, 3, 5, 12, 100};

    for (size_t i = 0; i < COUNT_OF(counts); i++)
        expect("healthy", (struct plan){.count = counts[i]}, 0);
    expect("unequal lengths", (struct plan){12, .specials = {{.seconds = 1}, {.seconds = 60}}}, 0);
    expect("an uneven job", (struct plan){12, .has_uneven_job = true}, 0);
}

static void load_is_no_difference(void **state)
{
    assert_true(measure("half stand by", (struct plan){4, .specials = {{.load = 0.001}, {.load = 0.001}}})
                    .false_alarms <= 5);
    expect("one is busier", (struct plan){2, .specials = {{.load = 2.5}}}, 0);
    expect("busy and idle", (struct plan){3, .specials = {{.load = 3}, {.load = 0.2}}}, 0);
    expect("busy and idle", (struct plan){12, .specials = {{.load = 2}, {.load = 8}, {.load = 0.001}}}, 0);
}

static void the_sick_are_found_with_their_causes(void **state)
{
    expect("5% triples", (struct plan){2, .specials = {{RANK(3)}}}, 60);
    expect("5% triples", (struct plan){3, .specials = {{RANK(3)}}}, 70);
    expect("5% triples", (struct plan){12, .specials = {{RANK(3)}}}, 95);
    expect("5% doubles", (struct plan){12, .specials = {{RANK(2)}}}, 20);
    expect("34% doubles",
           (struct plan){12, .specials = {{.within = "main.match", .factor = 2, .cause = "main.match"}}}, 95);
    expect("34% is gone",
           (struct plan){12, .specials = {{.within = "main.match", .factor = 0, .cause = "main.match"}}}, 95);
    expect("beside an uneven job", (struct plan){12, .specials = {{RANK(3)}}, .has_uneven_job = true}, 90);
    expect("sick and busy", (struct plan){12, .specials = {{.load = 2, RANK(4)}, {.load = 2}}}, 95);
}

static void the_sick_do_not_hide_each_other(void **state)
{
    expect("two alike", (struct plan){4, .specials = {{RANK(5)}, {RANK(5)}}}, 95);
    expect("three unlike",
           (struct plan){8, .specials = {{RANK(4)},
                                         {RANK(50)},
                                         {.within = "main.hash", .factor = 4, .cause = "main.hash"}}},
           95);
}

static void snapshots_are_judged_alike(void **state)
{
    expect("goroutines", (struct plan){8, .specials = {{RANK(10)}, {.load = 3}}, .types = "goroutine/count"},
           95);
}

static void filters_choose_what_is_judged_but_not_the_load(void **state)
{
    struct session *session = simulate_fleet(&(struct plan){6, .specials = {{RANK(5)}, {.load = 3}}}, 1);

    assert_owned_contains(test_output(session, "inputs rank"), "1 of 6 differs, 1 is busier");
    assert_owned_contains(test_output(session, "inputs -rank"), "none of 6 differs, 1 is busier");
    assert_owned_contains(test_output(session, "inputs nothing"), "none of 6 differs; the median is 0");
    test_session_free(session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(healthy_replicas_do_not_differ),
        cmocka_unit_test(load_is_no_difference),
        cmocka_unit_test(the_sick_are_found_with_their_causes),
        cmocka_unit_test(the_sick_do_not_hide_each_other),
        cmocka_unit_test(snapshots_are_judged_alike),
        cmocka_unit_test(filters_choose_what_is_judged_but_not_the_load),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
