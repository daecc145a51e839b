#include "compare/moves.h"

/* A function that came or went needs less than others. */
#define MOVED_IF_ONE_SIDED 0.2

/* The nearest caller of a function's deepest call that both sides have, or NONE. */
static uint32_t lasting_caller(const struct chains *chains, uint32_t chain, uint32_t function)
{
    struct index_span functions = chains_functions(chains, chain);
    size_t at = chains_deepest(functions, function);

    while (at &&
           (functions.items[at - 1] == function || !chains_on_both_sides(chains, functions.items[at - 1])))
        at--;
    return at ? functions.items[at - 1] : NONE;
}

enum relation { OWNERS, CALLERS };

/* Makes NEARBY the chains whose owners also own suspect chains, or call the function in them. */
static void take_neighbours(struct inquiry *inquiry, uint32_t function, enum relation relation)
{
    const struct chains *chains = inquiry->chains;
    struct index_span through = chains_through(chains, function);
    bool *owners = xcalloc(inquiry->result->nodes.count + 1, sizeof *owners);

    array_each (chain, &through)
        if (inquiry_has(inquiry, *chain, SUSPECT, 0))
            owners[(relation == OWNERS ? chains->all.items[*chain].owner
                                       : lasting_caller(chains, *chain, function)) +
                   1] = true;
    inquiry_take_owned(inquiry, NEARBY, owners);
    free(owners);
}

bool moves_gave_up(const struct inquiry *inquiry, struct finding other, double delta, double enough)
{
    return !inquiry->result->cut.is_one_capture && -other.change.delta / delta >= enough &&
           inquiry_confirms(inquiry, other);
}

static bool nearby_gave_up(const struct inquiry *inquiry, double delta, double enough)
{
    return moves_gave_up(inquiry, inquiry_measure(inquiry, NEARBY, SUSPECT), delta, enough);
}

bool moves_explain(struct inquiry *inquiry, uint32_t function)
{
    double delta = inquiry_measure(inquiry, SUSPECT, 0).change.delta;

    for (enum relation relation = OWNERS; relation <= CALLERS; relation++) {
        take_neighbours(inquiry, function, relation);
        if (nearby_gave_up(inquiry, delta, MOVED))
            return true;
    }
    inquiry_take_through(inquiry, NEARBY, function);
    return nearby_gave_up(inquiry, delta, MOVED);
}

/* Makes WITHIN the chains through the function's nearest callers on both sides, or all if it has none. */
static void take_callers_chains(struct inquiry *inquiry, uint32_t function)
{
    const struct chains *chains = inquiry->chains;
    struct index_span through = chains_through(chains, function);
    bool *seen = xcalloc(inquiry->result->nodes.count + 1, sizeof *seen);

    inquiry_take_through(inquiry, WITHIN, function);
    array_each (chain, &through) {
        uint32_t caller = lasting_caller(chains, *chain, function);
        struct index_span theirs =
            caller == NONE || seen[caller + 1] ? (struct index_span){0} : chains_through(chains, caller);

        seen[caller + 1] = true;
        array_each (other, &theirs)
            inquiry_put(inquiry, *other, WITHIN, true);
    }
    for (size_t chain = 0; seen[0] && chain < chains->all.count; chain++)
        inquiry_put(inquiry, chain, WITHIN, true);
    free(seen);
}

bool moves_callers_changed_with(struct inquiry *inquiry, uint32_t function, double delta)
{
    if (inquiry->result->cut.is_one_capture)
        return true;
    take_neighbours(inquiry, function, OWNERS);
    if (nearby_gave_up(inquiry, delta, MOVED_IF_ONE_SIDED))
        return false;
    take_callers_chains(inquiry, function);

    struct finding net = inquiry_measure(inquiry, NEARBY | WITHIN, 0);

    return net.change.delta / delta >= MOVED && inquiry_confirms(inquiry, net);
}
