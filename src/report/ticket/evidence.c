#include "report/ticket/evidence.h"

static double change_of(const struct result *result, struct pair value)
{
    return comparison_change(result->comparison, value, VERDICT_UNTESTED).delta;
}

double evidence_weigh(const struct evidence *evidence, struct pair value)
{
    const struct result *result = evidence->result;

    if (!result->comparison)
        return (double)pair_size(value);
    return change_of(result, result->costs[evidence->node].cum) < 0 ? -change_of(result, value)
                                                                    : change_of(result, value);
}

struct short_text evidence_spell(const struct evidence *evidence, struct pair value)
{
    const struct result *result = evidence->result;

    return result->comparison ? changes_delta(&evidence->format, change_of(result, value))
                              : values_text(&evidence->format, result_net(result, value));
}
