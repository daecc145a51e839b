#include "findings/waste.h"

#include <assert.h>

#include "findings/waste_patterns.h"

/* Fewer bytes than this may all have been allocated at start-up. */
#define LEAST_ALLOCATED (32 << 20)

struct signs {
    const struct sign *items[MAX_SIGNS]; /* first one for each pattern, in their order */
    uint32_t count;
};

static void add_sign(struct signs *signs, const struct sign *sign)
{
    assert(signs->count < MAX_SIGNS);
    if (sign->frames)
        signs->items[signs->count++] = sign;
}

static struct signs list_signs(void)
{
    struct signs signs = {0};

    for (size_t i = 0; i < waste_pattern_count; i++)
        add_sign(&signs, &waste_patterns[i].sign);
    for (size_t i = 0; i < waste_pattern_count; i++) {
        add_sign(&signs, &waste_patterns[i].reuse);
        for (size_t j = 0; j < COUNT_OF(waste_patterns[i].requests); j++)
            add_sign(&signs, &waste_patterns[i].requests[j]);
    }
    return signs;
}

static uint32_t number_of(const struct signs *signs, const struct sign *sign)
{
    for (uint32_t i = 0; i < signs->count; i++)
        if (signs->items[i] == sign)
            return i;
    return NONE;
}

/* Moves work that is done on another goroutine to the own function that asks for it. False if in doubt. */
static bool charge_requester(const struct evidence *evidence, const struct signs *signs,
                             struct charge *charge)
{
    const struct sign *requests = waste_patterns[charge->sign].requests;
    uint32_t any = number_of(signs, &requests[ANY_REQUEST]);

    charge->value = evidence->totals[charge->sign];
    for (enum request_kind kind = 0; kind < REQUEST_KINDS; kind++) {
        uint32_t sign = number_of(signs, &requests[kind]);
        const struct charge *heaviest = evidence_heaviest(evidence, sign);

        if (heaviest) {
            charge->node = heaviest->node;
            charge->is_own = true;
            return heaviest->value >= 0.9 * evidence->totals[kind == SURE_REQUEST ? sign : any];
        }
    }
    return true;
}

static bool is_waste(const struct evidence *evidence, const struct signs *signs, enum measure measure,
                     const struct charge *charge)
{
    const struct waste_pattern *pattern = &waste_patterns[charge->sign];
    uint32_t reuse = number_of(signs, &pattern->reuse);

    if (pattern->least[measure] == 0 || (reuse != NONE && evidence->totals[reuse] > charge->value / 2))
        return false;
    /* What is still in use was made to be kept. */
    if (measure == MEASURE_ALLOCATED &&
        (charge->value < LEAST_ALLOCATED || charge->in_use > charge->value / 4))
        return false;

    double least = pattern->least[measure] / 100;

    /* The stacks prove the pattern. Chance can only overstate its share, so being sure of half will do. */
    return charge->value >= least * (double)evidence->result->total &&
           evidence_shows(evidence, charge->value, least / 2);
}

bool waste_is_reported(const finding_list *findings, const char *function, const char *summary)
{
    array_each (finding, findings)
        if (finding->kind == FINDING_WASTE && text_ends_with(finding->summary, summary) &&
            (!function || text_equal(finding->name, function)))
            return true;
    return false;
}

static void judge(const struct inspection *inspection, const struct evidence *evidence,
                  const struct signs *signs, enum measure measure, struct charge charge)
{
    const struct waste_pattern *pattern = &waste_patterns[charge.sign];

    if (!charge.is_own && !pattern->requests[ANY_REQUEST].frames)
        return;

    bool is_sure = charge.is_own || charge_requester(evidence, signs, &charge);
    const char *function = charge.is_own ? result_function(evidence->result, charge.node) : NULL;

    if (!is_waste(evidence, signs, measure, &charge) ||
        waste_is_reported(inspection->findings, function, pattern->summary))
        return;

    char *summary = xformat("%s%s", is_sure ? "" : "probably ", pattern->summary);

    evidence_report(evidence, inspection, FINDING_WASTE, charge.node, charge.value, summary)->detail =
        xformat("%s%s At most %s %s.", is_sure ? "" : "Other functions make requests too. ", pattern->advice,
                evidence_amount(evidence, charge.value).text,
                measure == MEASURE_ALLOCATED ? "less to allocate" : "to gain");
    free(summary);
}

/* Time comes first, since that is what a change would gain. */
bool waste_inspect(const struct inspection *inspection, struct error *err)
{
    struct signs signs = list_signs();
    bool ok = true;

    for (enum measure measure = 0; ok && measure <= MEASURE_ALLOCATED; measure++) {
        struct evidence evidence;

        ok = evidence_gather(&evidence, inspection, measure, signs.items, signs.count, err);
        array_each (charge, &evidence.charges)
            if (charge->sign < waste_pattern_count)
                judge(inspection, &evidence, &signs, measure, *charge);
        evidence_free(&evidence);
    }
    return ok;
}
