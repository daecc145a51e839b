#include "simulation.h"

#include <math.h>

#include "compare/causes.h"
#include "profile/merge.h"
#include "report/gate.h"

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

double simulation_uniform(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return ((double)(*seed >> 12) + 0.5) / 0x1p52;
}

double simulation_log_normal(uint64_t *seed, double sigma)
{
    double radius = sqrt(-2 * log(simulation_uniform(seed)));

    return exp(sigma * radius * cos(2 * acos(-1) * simulation_uniform(seed)));
}

int simulation_poisson(uint64_t *seed, double mean)
{
    int count = 0;

    while ((mean += log(simulation_uniform(seed))) > 0)
        count++;
    return count;
}

struct profile *simulate_run(const struct scenario *scenario, enum side side, uint64_t *seed)
{
    double slowness = simulation_log_normal(seed, 0.1), seconds = scenario->seconds[side], total = 0;
    text_buffer text = {0};

    text_addf(&text, "@types %s", scenario->types ? scenario->types : "samples/count");
    for (size_t i = 0; !scenario->only_more && i < COUNT_OF(program); i++) {
        double mean = program[i].samples * slowness * (seconds > 0 ? seconds / 10 : 1) *
                      simulation_log_normal(seed, i + 1 == COUNT_OF(program) ? 0.5 : 0.03);

        for (size_t at = 0; side == SIDE_NEW && at < COUNT_OF(scenario->changes); at++)
            if (scenario->changes[at].within && strstr(program[i].stack, scenario->changes[at].within))
                mean *= scenario->changes[at].factor;
        text_addf(&text, "\n%s %d", program[i].stack, simulation_poisson(seed, mean));
        total += mean;
    }
    for (size_t i = 0; i < COUNT_OF(scenario->more) && scenario->more[i].stack; i++) {
        double mean = side == SIDE_NEW ? scenario->more[i].new : scenario->more[i].base;

        text_addf(&text, "\n%s %d", scenario->more[i].stack,
                  simulation_poisson(seed, mean * slowness * simulation_log_normal(seed, 0.03)));
    }
    if (side == SIDE_NEW && scenario->added)
        text_addf(&text, "\n%s %d", scenario->added, simulation_poisson(seed, 60 * slowness));

    struct profile *profile = test_profile(text_of(&text));

    profile->inputs.items[0].duration_nanos = (int64_t)((seconds > 0 ? seconds : total / 100) * SECOND);
    array_free(&text);
    return profile;
}

struct session *simulate(struct scenario scenario, uint64_t seed)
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

const struct result *simulation_compare(struct session *session, const char *lines)
{
    test_run(session, lines);

    struct query query = query_comparing(&session->settings.query);
    struct result *result;
    struct error err;

    require_ok(cache_get(&session->cache, &query, &result, &err), &err);
    result_release(result);
    return result;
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

static bool trips_gate(struct session *session)
{
    struct error finding;
    bool tripped;

    test_run(session, "fail_above=2%");
    require_ok(gate_check(&(struct report){.cache = &session->cache, .settings = &session->settings},
                          &tripped, &finding),
               &finding);
    return tripped;
}

struct rates simulation_measure(const char *title, struct scenario scenario, const char *expected_causes)
{
    struct rates rates = {0};

    for (int trial = 1; trial <= TRIALS; trial++) {
        struct session *session = simulate(scenario, (uint64_t)trial);
        const struct result *result = simulation_compare(session, "");
        bool any = verdict_is_change(result->comparison->total.verdict);

        for (uint32_t node = 0; node < result->nodes.count; node++)
            any |= verdict_is_change(comparison_of_node(result, node, SORT_CUM).verdict);
        rates.any += any * 100.0 / TRIALS;
        rates.total_up += (result->comparison->total.verdict == VERDICT_UP) * 100.0 / TRIALS;

        char *causes = causes_of(session);

        rates.exact_causes += text_equal(causes, expected_causes) * 100.0 / TRIALS;
        rates.gate += trips_gate(session) * 100.0 / TRIALS;
        free(causes);
        test_session_free(session);
    }
    print_message("%s, %d a side: anything flagged %.1f%%, total up %.1f%%, gate %.1f%%, exactly the right "
                  "causes %.1f%%\n",
                  title, scenario.runs, rates.any, rates.total_up, rates.gate, rates.exact_causes);
    return rates;
}
