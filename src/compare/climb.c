#include "compare/climb.h"

#include <math.h>

#define MAX_CALLERS 32
/* A caller holds a change if this much of it happens below the caller. */
#define HOLDS 0.8
/* Two changes are alike if neither factor is beyond this power of the other. */
#define ALIKE 1.6
/* From this factor on, the smaller side has too few samples to give a factor: it is as good as new, or gone.
 */
#define SURGE 8
/* Samples on each side, for a factor to be worth comparing. */
#define MEASURABLE 5
/* A part would have shown a change of this many standard errors. */
#define TELLING 2.5
/* A caller's further change is slight under this part of its callee's, and then needs the smaller p-value. */
#define SLIGHT 0.25
#define SLIGHT_SIGNIFICANCE 0.01
/* Samples on each side, before the lines of a function are evidence. */
#define ENOUGH_FOR_LINES 20

struct caller {
    uint32_t node, last_chain;
    double delta, size, distance; /* the last is a sum, weighted by size */
};

typedef ARRAY(struct caller) caller_list;

static int nearest_first(const void *left, const void *right, void *context)
{
    const struct caller *a = left, *b = right;
    int order = ORDER(a->distance / a->size, b->distance / b->size);

    return order ? order : ORDER(a->node, b->node);
}

/* The function itself, and those above it that hold the change. Their size says nothing about their order. */
static caller_list list_callers(const struct inquiry *inquiry, uint32_t function, double delta)
{
    const struct chains *chains = inquiry->chains;
    struct index_span through = chains_through(chains, function);
    uint32_t *places = indices_new(inquiry->result->nodes.count);
    caller_list callers = {0};
    size_t kept = 0;

    array_each (chain, &through) {
        struct index_span functions = chains_functions(chains, *chain);
        struct pair value = chains->all.items[*chain].value;

        if (!inquiry_has(inquiry, *chain, SUSPECT, 0) || pair_is_zero(value))
            continue;

        size_t deepest = chains_deepest(functions, function);
        double change = chains_delta(chains, value), size = (double)pair_size(value);

        for (size_t distance = 0; distance <= deepest; distance++) {
            uint32_t node = functions.items[deepest - distance];

            if (places[node] == NONE) {
                places[node] = (uint32_t)callers.count;
                array_push(&callers, (struct caller){node, NONE, 0, 0, 0});
            }

            struct caller *caller = &callers.items[places[node]];

            if (caller->last_chain != *chain)
                *caller = (struct caller){node, *chain, caller->delta + change, caller->size + size,
                                          caller->distance + size * (double)distance};
        }
    }
    array_each (caller, &callers)
        if (caller->delta / delta >= HOLDS &&
            (caller->node == function || chains_on_both_sides(chains, caller->node)))
            callers.items[kept++] = *caller;
    callers.count = kept;
    array_sort(&callers, nearest_first, NULL);
    callers.count = MIN(kept, MAX_CALLERS);
    free(places);
    return callers;
}

static double fewer_samples(struct finding finding)
{
    return fmin(finding.samples[SIDE_BASE], finding.samples[SIDE_NEW]);
}

static bool surged(struct change change)
{
    return fmax(change.base, change.new) >= SURGE * fmin(change.base, change.new);
}

/* What a part would have gained if it had changed by the same factor as another. */
static double delta_if_alike(struct change part, struct change model)
{
    return part.base * (model.base > 0 ? fmin(model.new / model.base, SURGE) - 1 : SURGE - 1);
}

static bool would_tell(struct finding part, struct finding model)
{
    return fmax(part.samples[SIDE_BASE], part.samples[SIDE_NEW]) >= MEASURABLE &&
           fabs(delta_if_alike(part.change, model.change)) >= TELLING * part.change.error;
}

/* Whether the `rest` of a caller changed as the work `inside` it did, so that it does more of everything. */
static bool changed_alike(const struct inquiry *inquiry, struct finding rest, struct finding inside)
{
    double part = rest.change.delta / inside.change.delta;

    if (!(part > 0) || !inquiry_confirms(inquiry, rest))
        return false;
    if (inquiry_goes_by_size(inquiry) || fewer_samples(rest) < MEASURABLE ||
        fewer_samples(inside) < MEASURABLE)
        return surged(rest.change) && surged(inside.change) && part > 1;

    double likeness = log(rest.change.new / rest.change.base) / log(inside.change.new / inside.change.base);

    return likeness > 1 / ALIKE && likeness < ALIKE && (part >= SLIGHT || rest.p <= SLIGHT_SIGNIFICANCE);
}

static struct pair sum_sites(const site_list *sites)
{
    struct pair sum = {0};

    array_each (site, sites)
        pair_add(&sum, site->value);
    return sum;
}

static double share_of(const struct site *site, struct pair sum, enum side side)
{
    return (double)site->value.of[side] / (double)sum.of[side];
}

/* Whether a function spends its time on the same lines in the same proportions, and so just runs more often.
 */
static bool kept_its_shape(struct inquiry *inquiry, uint32_t function)
{
    site_list sites = inquiry_sites(inquiry, SUSPECT | NEARBY, function);
    struct pair sum = sum_sites(&sites);
    double shared = 0;
    int notable = 0;

    array_each (site, &sites) {
        double both =
            site->line == NONE ? 0 : fmin(share_of(site, sum, SIDE_BASE), share_of(site, sum, SIDE_NEW));

        shared += both;
        notable += both >= 0.05;
    }
    array_free(&sites);
    return shared >= 0.75 && notable >= 3;
}

/* Whether a caller makes the same call from more lines than it did, or from fewer. Line numbers may have
 * shifted. */
static bool changed_its_calls(struct inquiry *inquiry, uint32_t caller, struct finding inside)
{
    if (fewer_samples(inside) < ENOUGH_FOR_LINES)
        return false;

    site_list sites = inquiry_sites(inquiry, SUSPECT | NEARBY, caller);
    enum side more = inside.change.delta > 0 ? SIDE_NEW : SIDE_BASE,
              less = more == SIDE_NEW ? SIDE_BASE : SIDE_NEW;
    struct pair sum = sum_sites(&sites);
    double added = fabs(inside.change.delta) / fmax(inside.change.base, inside.change.new);
    int gained = 0;
    bool one_holds_it = false;

    array_each (site, &sites) {
        if (site->line == NONE)
            continue;
        gained += (share_of(site, sum, more) >= 0.1) - (share_of(site, sum, less) > 0);
        one_holds_it |= !site->value.of[less] && share_of(site, sum, more) >= added / 2;
    }
    array_free(&sites);
    return gained > 0 && one_holds_it;
}

/* Whether the same work stayed as it was for all other callers, and this one only asks for it more, or anew.
 */
static bool is_the_only_caller_affected(struct inquiry *inquiry, uint32_t function, struct finding inside)
{
    struct finding others = inquiry_measure(inquiry, SUSPECT, NEARBY);

    if (fewer_samples(others) < 2 * MEASURABLE || !would_tell(others, inside) ||
        others.change.delta / delta_if_alike(others.change, inside.change) > 1 - HOLDS)
        return false;
    return surged(inside.change) ||
           (fewer_samples(inside) >= ENOUGH_FOR_LINES && kept_its_shape(inquiry, function));
}

uint32_t climb_to_cause(struct inquiry *inquiry, uint32_t function)
{
    caller_list callers = list_callers(inquiry, function, inquiry_measure(inquiry, SUSPECT, 0).change.delta);
    const uint32_t first = function;

    for (size_t i = 0; i < callers.count && inquiry_goes_on(inquiry); i++) {
        uint32_t caller = callers.items[i].node;

        inquiry_take_through(inquiry, NEARBY, caller);

        struct finding inside = inquiry_measure(inquiry, SUSPECT | NEARBY, 0),
                       rest = inquiry_measure(inquiry, NEARBY, SUSPECT);

        if (changed_alike(inquiry, rest, inside) || (inquiry_is_closure(inquiry, function, caller) &&
                                                     rest.change.delta / inside.change.delta >= SLIGHT)) {
            inquiry_take_through(inquiry, SUSPECT, caller);
            function = caller;
        } else if (caller != first && (is_the_only_caller_affected(inquiry, function, inside) ||
                                       changed_its_calls(inquiry, caller, inside))) {
            inquiry_narrow(inquiry, SUSPECT, NEARBY);
            function = caller;
            break;
        } else if (would_tell(rest, inside) || inquiry_confirms(inquiry, rest)) {
            break; /* it would have changed too, had the cause been further up */
        }
    }
    array_free(&callers);
    return function;
}
