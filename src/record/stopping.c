#include "record/stopping.h"

#include <math.h>

#include "base/statistics.h"

/* So strict that the early looks add next to nothing to the false alarms of the last (Haybittle and Peto). */
#define EARLY_DOUBT 0.001
/* A clear total is not yet an answer while more runs may show where it comes from. */
#define ENOUGH_EXPLAINED 0.5
#define DEFAULT_INTEREST 0.05
#define EXCLUDED_DOUBT 0.02

bool stopping_looks_at(size_t runs)
{
    return runs == 5 || runs == 8 || runs == 12;
}

double stopping_interest(double gate)
{
    return gate >= 0 ? gate : DEFAULT_INTEREST;
}

/* A gate asks for a rise, and a clear gain in one place does not rule one out in another. */
static bool answers_gate(const struct causes *causes, double gate)
{
    double limit = gate * causes->result->comparison->total.base;

    array_each (cause, &causes->list)
        if (cause->change.verdict == VERDICT_UP && cause->change.delta > limit)
            return true;
    return gate < 0;
}

/* Never while anything is flagged, or these looks would each be a chance of a false alarm. */
static bool is_unchanged(const struct causes *causes, double interest)
{
    const struct comparison *comparison = causes->result->comparison;
    struct change total = comparison->total;
    double room = interest * total.base - fabs(total.delta);

    return !causes->list.count && total.verdict == VERDICT_NOISE && room > 0 &&
           statistics_student_p(room / total.error, (double)comparison->scaling.runs.count - 2) <=
               EXCLUDED_DOUBT;
}

enum stop stopping_judge(const struct causes *causes, double gate)
{
    if (causes->result->comparison->scaling.runs.counting == COUNTS_NONE)
        return STOP_UNTESTABLE;
    if (causes->doubt <= EARLY_DOUBT && causes->explained >= ENOUGH_EXPLAINED && answers_gate(causes, gate))
        return STOP_CHANGED;
    return is_unchanged(causes, stopping_interest(gate)) ? STOP_UNCHANGED : STOP_NOT_YET;
}
