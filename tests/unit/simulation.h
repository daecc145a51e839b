/* Runs of a small program on a noisy machine, from a fixed seed. */
#ifndef TESTS_SIMULATION_H
#define TESTS_SIMULATION_H

#include "support.h"

/* How the new side differs. */
struct scenario {
    int runs; /* on each side */
    struct {
        const char *within; /* the stacks that have this text; "" is all of them */
        double factor;
    } changes[3];
    double seconds[SIDE_COUNT]; /* of captures of a set length; without, a run lasts as long as its work */
    const char *added;          /* a stack of 60 samples */
    struct {
        const char *stack; /* further ones */
        double base, new;  /* mean samples */
    } more[6];
    bool only_more; /* without the usual program */
    const char *types;
};

/* Each advances the seed. */
double simulation_uniform(uint64_t *seed);
double simulation_log_normal(uint64_t *seed, double sigma);
int simulation_poisson(uint64_t *seed, double mean);

/* One run, which advances the seed. */
struct profile *simulate_run(const struct scenario *scenario, enum side side, uint64_t *seed);
/* Both sides. */
struct session *simulate(struct scenario scenario, uint64_t seed);

/* After running the lines. It lasts as long as the session's cache keeps it. */
const struct result *simulation_compare(struct session *session, const char *lines);

struct rates {
    double any, total_up, gate, exact_causes; /* percentages of the trials */
};

/* Prints them too. Causes are written as "+main.rank -main.parse". */
struct rates simulation_measure(const char *title, struct scenario scenario, const char *expected_causes);

#endif
