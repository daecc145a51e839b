/* Tells change from noise, for each node of a result and for its total. doc/comparison.md gives the method.
 */
#ifndef COMPARE_COMPARISON_H
#define COMPARE_COMPARISON_H

#include "compare/scaling.h"
#include "query/ranking.h"

enum verdict { VERDICT_UNTESTED, VERDICT_NOISE, VERDICT_UP, VERDICT_DOWN };

/* Means per run. The new side is scaled, so that the three add up. */
struct change {
    double base, new, delta;
    enum verdict verdict;
    double error; /* the standard error of `delta`, for the total and for causes */
};

/* The largest p-values that count, in a family of tests. */
struct bar {
    double common, rare;
    size_t tested; /* the common ones */
};

struct comparison {
    struct scaling scaling;
    struct change total;  /* unscaled, or per second */
    uint8_t *verdicts[2]; /* for each `enum sort_key`, and each node */
    struct bar bar;       /* of the nodes, on cum */
    double total_p;       /* NaN if it is untested */
};

/* Gives the result its comparison. `unfiltered` is the result itself, or one that has a comparison already.
 */
bool comparison_attach(struct result *result, const struct result *unfiltered,
                       const struct progress *progress, struct error *err);

struct change comparison_change(const struct comparison *comparison, struct pair value, enum verdict verdict);
struct change comparison_of_node(const struct result *result, uint32_t node, enum sort_key measure);
/* For anything else that has a value in each run. */
struct difference comparison_test(const struct comparison *comparison, const int64_t *by_run, bool is_own);
enum verdict comparison_judge(const struct comparison *comparison, const int64_t *by_run, bool is_own);
/* One family of tests, with a verdict for each node's moments. Returns its bar. */
struct bar comparison_judge_nodes(const struct result *result, const struct moments *moments,
                                  double false_discovery_rate, uint8_t *verdicts);
enum verdict comparison_verdict(struct difference difference, struct bar bar);
/* Unscaled. */
double comparison_mean(const struct comparison *comparison, struct pair value, enum side side);

enum compare_order {
    ORDER_CHANGE,
    ORDER_RELATIVE,
    ORDER_BASE,
    ORDER_NEW,
    ORDER_NEW_AND_GONE,
    ORDER_IMPROVEMENTS
};

/*
 * The nodes with a cost on either side, that changed by at least the share `least` of the base total. By
 * change, those that are beyond noise come first.
 */
index_list comparison_rank(const struct result *result, enum sort_key measure, enum compare_order order,
                           double least);

/* Where nothing can be tested, as in two heap profiles, size alone has to do. Enough runs of too few samples
 * say nothing. */
static inline bool comparison_goes_by_size(const struct comparison *comparison)
{
    const struct runs *runs = &comparison->scaling.runs;

    return !comparison->bar.tested && (runs->counting == COUNTS_NONE || !runs_are_enough(runs));
}

const char *verdict_name(enum verdict verdict);

static inline bool verdict_is_change(enum verdict verdict)
{
    return verdict == VERDICT_UP || verdict == VERDICT_DOWN;
}

#endif
