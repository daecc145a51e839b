#include "compare/blame.h"

#include <math.h>

#include "compare/climb.h"
#include "compare/moves.h"

/* In each step of the search, the largest. */
#define MAX_SUSPECTS 32
/* Functions that came or went lead on to their callees that have this part of their work, up to so many in
 * all. */
#define LEAST_CALLEE 0.05
#define MAX_ONE_SIDED 512
/* To name a cause is a stronger claim than to mark a row, and these tests come on top of compare's. */
#define FALSE_DISCOVERY_RATE 0.01
#define CALLER_SIGNIFICANCE 0.005
#define CALLER_MARGIN 0.25 /* of the p-value that compare asks for */
/* With too few runs to show a runtime's bursts, it must change by this share of the base total. */
#define LEAST_WITHOUT_RUNS 0.1
/* What other causes leave unexplained is a cause of its own from this part of a function's change on. */
#define LEFT_OVER 0.2

struct suspect {
    uint32_t node;
    double weight, depth;
};

typedef ARRAY(struct suspect) suspect_list;

static int heaviest_first(const void *left, const void *right, void *context)
{
    const struct suspect *a = left, *b = right;
    int order = ORDER(b->weight, a->weight);

    order = order ? order : ORDER(b->depth, a->depth);
    return order ? order : ORDER(a->node, b->node);
}

static void keep_heaviest(suspect_list *suspects)
{
    array_sort(suspects, heaviest_first, NULL);
    suspects->count = MIN(suspects->count, MAX_SUSPECTS);
}

static bool stands_out(const struct inquiry *inquiry, struct change change)
{
    return change.delta != 0 && (verdict_is_change(change.verdict) || inquiry_goes_by_size(inquiry));
}

static bool may_be_a_burst(const struct inquiry *inquiry, uint32_t function, double delta)
{
    const struct result *result = inquiry->result;

    return !result->nodes.items[function].is_own && !inquiry_goes_by_size(inquiry) &&
           !runs_are_enough(&result->comparison->scaling.runs) &&
           fabs(delta) < LEAST_WITHOUT_RUNS * comparison_mean(result->comparison, result->whole, SIDE_BASE);
}

static void convict(struct inquiry *inquiry, uint32_t function, bool is_beyond_noise, uint8_t *verdicts)
{
    double delta = inquiry_measure(inquiry, SUSPECT, 0).change.delta;

    if (may_be_a_burst(inquiry, function, delta))
        return;
    verdicts[function] = inquiry_goes_by_size(inquiry) ? VERDICT_UNTESTED
                         : !is_beyond_noise            ? VERDICT_NOISE
                         : delta > 0                   ? VERDICT_UP
                                                       : VERDICT_DOWN;
    for (size_t chain = 0; chain < inquiry->chains->all.count; chain++) {
        if (inquiry_has(inquiry, chain, SUSPECT, 0)) {
            inquiry->blamed[chain] = function;
            inquiry_put(inquiry, chain, EXPLAINED, true);
        }
    }
}

/* Its direct callees that came or went too and stand out, each weighed by its part of the function's change.
 */
static suspect_list list_one_sided_callees(const struct inquiry *inquiry, uint32_t function, double delta)
{
    const struct chains *chains = inquiry->chains;
    struct index_span through = chains_through(chains, function);
    double *parts = xcalloc(inquiry->result->nodes.count, sizeof *parts);
    suspect_list callees = {0};

    array_each (chain, &through) {
        struct index_span functions = chains_functions(chains, *chain);
        size_t below = chains_deepest(functions, function) + 1;

        if (below < functions.count && inquiry_has(inquiry, *chain, 0, 0))
            parts[functions.items[below]] += chains_delta(chains, chains->all.items[*chain].value) / delta;
    }
    for (uint32_t node = 0; node < inquiry->result->nodes.count; node++)
        if (parts[node] >= LEAST_CALLEE && !chains_on_both_sides(chains, node) &&
            stands_out(inquiry, comparison_of_node(inquiry->result, node, SORT_CUM)))
            array_push(&callees, (struct suspect){node, parts[node], 0});
    keep_heaviest(&callees);
    free(parts);
    return callees;
}

/* If it only passes the work on to others like it, or is itself innocent, those join the suspects. */
static void try_one_sided(struct inquiry *inquiry, uint32_t function, suspect_list *suspects,
                          uint8_t *verdicts)
{
    inquiry->is_own = inquiry->result->nodes.items[function].is_own;
    inquiry_take_through(inquiry, SUSPECT, function);

    struct finding finding = inquiry_measure(inquiry, SUSPECT, 0);

    if (!inquiry_confirms(inquiry, finding))
        return;

    suspect_list callees = list_one_sided_callees(inquiry, function, finding.change.delta);
    double passed_on = 0;

    array_each (callee, &callees)
        passed_on += inquiry_is_closure(inquiry, callee->node, function) ? 0 : callee->weight;
    if (passed_on < 1 - LEFT_OVER && moves_callers_changed_with(inquiry, function, finding.change.delta)) {
        convict(inquiry, function, true, verdicts);
        callees.count = 0;
    }
    array_each (callee, &callees) {
        bool is_known = false;

        array_each (suspect, suspects)
            is_known |= suspect->node == callee->node;
        if (!is_known && suspects->count < MAX_ONE_SIDED)
            array_push(suspects, *callee);
    }
    array_free(&callees);
}

/* From the first of each row of such functions. */
static void blame_one_sided(struct inquiry *inquiry, uint8_t *verdicts)
{
    const struct chains *chains = inquiry->chains;
    struct pair *leading = xcalloc(inquiry->result->nodes.count, sizeof *leading);
    suspect_list suspects = {0};

    for (uint32_t chain = 0; chain < chains->all.count; chain++) {
        struct index_span functions = chains_functions(chains, chain);

        for (size_t at = 0; at < functions.count; at++)
            if (!chains_on_both_sides(chains, functions.items[at]) &&
                (!at || chains_on_both_sides(chains, functions.items[at - 1])))
                pair_add(&leading[functions.items[at]], chains->all.items[chain].value);
    }
    for (uint32_t node = 0; node < inquiry->result->nodes.count; node++)
        if (!pair_is_zero(leading[node]) &&
            stands_out(inquiry, comparison_of_node(inquiry->result, node, SORT_CUM)))
            array_push(&suspects, (struct suspect){node, fabs(chains_delta(chains, leading[node])), 0});
    keep_heaviest(&suspects);
    for (size_t i = 0; i < suspects.count && inquiry_goes_on(inquiry); i++)
        try_one_sided(inquiry, suspects.items[i].node, &suspects, verdicts);
    array_free(&suspects);
    free(leading);
}

/* The one function that took over some of an owner's work and holds all of its change, or else the owner. */
static uint32_t heir_of(const struct inquiry *inquiry, uint32_t owner, double delta)
{
    const struct chains *chains = inquiry->chains;
    double *parts = xcalloc(inquiry->result->nodes.count, sizeof *parts);
    uint32_t heir = owner;
    size_t heirs = 0;

    for (uint32_t chain = 0; chain < chains->all.count; chain++) {
        struct index_span functions = chains_functions(chains, chain);

        if (!inquiry_has(inquiry, chain, SUSPECT, 0))
            continue;

        size_t below = owner == NONE ? 0 : chains_deepest(functions, owner) + 1;

        if (below < functions.count && chains->all.items[chain].value.of[SIDE_NEW])
            parts[functions.items[below]] += fabs(chains_delta(chains, chains->all.items[chain].value));
    }
    for (uint32_t node = 0; node < inquiry->result->nodes.count; node++) {
        heirs += parts[node] >= LEFT_OVER * delta;
        heir = parts[node] >= delta ? node : heir;
    }
    free(parts);
    return delta > 0 && heirs == 1 ? heir : owner;
}

static void blame_owner(struct inquiry *inquiry, uint32_t owner, uint8_t *verdicts)
{
    if (owner != NONE && moves_explain(inquiry, owner))
        return;

    uint32_t cause = heir_of(inquiry, owner, inquiry_measure(inquiry, SUSPECT, 0).change.delta);

    if (cause == owner && owner != NONE)
        cause = climb_to_cause(inquiry, owner);
    if (cause != NONE)
        convict(inquiry, cause, true, verdicts);
}

/* A function's own work, with the library code that it calls, is blind to recursion and to cut stacks. */
static void blame_owners(struct inquiry *inquiry, uint8_t *verdicts)
{
    const struct chains *chains = inquiry->chains;
    const struct result *result = inquiry->result;
    uint32_t *owner_of_row = indices_new(result->rows.count);
    struct pair *sums = xcalloc(result->nodes.count, sizeof *sums);
    uint8_t *own_verdicts = xcalloc(result->nodes.count, 1);
    suspect_list suspects = {0};

    for (size_t row = 0; row < result->rows.count; row++) {
        uint32_t chain = chains->of_row[row];

        if (chain != NONE && inquiry_has(inquiry, chain, 0, 0) && chains->all.items[chain].owner != NONE)
            pair_add(&sums[owner_of_row[row] = chains->all.items[chain].owner],
                     result->rows.items[row].value);
    }

    struct moments *moments =
        runs_tally(&result->comparison->scaling.runs, result, owner_of_row, result->nodes.count);

    comparison_judge_nodes(result, moments, FALSE_DISCOVERY_RATE, own_verdicts);
    for (uint32_t node = 0; node < result->nodes.count; node++) {
        struct change change = comparison_change(result->comparison, sums[node], own_verdicts[node]);

        if (stands_out(inquiry, change))
            array_push(&suspects, (struct suspect){node, fabs(change.delta), 0});
    }
    keep_heaviest(&suspects);
    array_push(&suspects, (struct suspect){NONE, 0, 0});
    for (size_t i = 0; i < suspects.count && inquiry_goes_on(inquiry); i++) {
        uint32_t owner = suspects.items[i].node;

        inquiry->is_own = owner != NONE && result->nodes.items[owner].is_own;
        inquiry_take_owned_by(inquiry, SUSPECT, owner);

        struct finding left = inquiry_measure(inquiry, SUSPECT, 0);

        if (owner == NONE ? stands_out(inquiry, left.change)
                          : inquiry_confirms(inquiry, left) &&
                                fabs(left.change.delta) >= LEFT_OVER * suspects.items[i].weight)
            blame_owner(inquiry, owner, verdicts);
    }
    array_free(&suspects);
    free(moments);
    free(own_verdicts);
    free(sums);
    free(owner_of_row);
}

/* The functions that compare finds changed, ordered by how well they set the unexplained change apart. */
static suspect_list list_changed_callers(struct inquiry *inquiry)
{
    const struct chains *chains = inquiry->chains;
    suspect_list suspects = {0};

    for (uint32_t node = 0; node < inquiry->result->nodes.count && (node % 1024 || inquiry_goes_on(inquiry));
         node++) {
        struct change whole = comparison_of_node(inquiry->result, node, SORT_CUM);
        struct index_span through = chains_through(chains, node);
        struct pair value = {0};
        double depth = 0;

        if (!verdict_is_change(whole.verdict) || !chains_on_both_sides(chains, node))
            continue;
        array_each (chain, &through) {
            if (inquiry_has(inquiry, *chain, 0, 0)) {
                pair_add(&value, chains->all.items[*chain].value);
                depth += (double)chains_deepest(chains_functions(chains, *chain), node);
            }
        }

        struct change left = comparison_change(inquiry->result->comparison, value, VERDICT_UNTESTED);

        if (left.delta / whole.delta >= LEFT_OVER)
            array_push(
                &suspects,
                (struct suspect){node, left.delta * left.delta / (fabs(left.base) + fabs(left.new)), depth});
    }
    keep_heaviest(&suspects);
    return suspects;
}

/* A change that is spread over callees, none of which stands out. */
static void blame_callers(struct inquiry *inquiry, uint8_t *verdicts)
{
    suspect_list suspects = list_changed_callers(inquiry);
    double needed = fmin(CALLER_SIGNIFICANCE, CALLER_MARGIN * inquiry->result->comparison->bar.common);

    for (size_t i = 0; i < suspects.count && inquiry_goes_on(inquiry); i++) {
        uint32_t node = suspects.items[i].node;

        inquiry->is_own = inquiry->result->nodes.items[node].is_own;
        inquiry_take_through(inquiry, SUSPECT, node);

        struct finding left = inquiry_measure(inquiry, SUSPECT, 0);

        if (verdict_is_change(left.change.verdict) && left.p <= needed &&
            left.change.delta / comparison_of_node(inquiry->result, node, SORT_CUM).delta >= LEFT_OVER &&
            !moves_explain(inquiry, node))
            convict(inquiry, climb_to_cause(inquiry, node), true, verdicts);
    }
    array_free(&suspects);
}

enum { LIBRARY_ROSE = 1, LIBRARY_FELL = 2 };

/* For each owner, whether it holds most of the rise or of the fall of a library function that compare finds.
 */
static uint8_t *find_library_moves(struct inquiry *inquiry)
{
    const struct result *result = inquiry->result;
    const struct chains *chains = inquiry->chains;
    uint8_t *moves = xcalloc(result->nodes.count, 1);
    uint32_t *last_row = indices_new(result->nodes.count);
    struct interner pairs = {0}; /* of a library function and an owner */
    ARRAY(struct pair) sums = {0};
    struct walk walk = {0};

    for (uint32_t row = 0; row < result->rows.count && (row % 4096 || inquiry_goes_on(inquiry)); row++) {
        const struct chain *chain =
            chains->of_row[row] == NONE ? NULL : &chains->all.items[chains->of_row[row]];

        if (!chain || chain->library == NONE || chain->owner == NONE ||
            !inquiry_has(inquiry, chains->of_row[row], 0, 0))
            continue;
        result_walk(result, &result->rows.items[row], &walk);
        for (size_t at = walk.frames.count;
             !result->nodes.items[frame_node(walk.frames.items[--at])].is_own;) {
            uint32_t node = frame_node(walk.frames.items[at]);

            if (last_row[node] == row || !verdict_is_change(result->comparison->verdicts[SORT_CUM][node]))
                continue;
            last_row[node] = row;

            uint32_t index = intern_pair(&pairs, node, chain->owner);

            if (index >= sums.count)
                array_push(&sums, (struct pair){0});
            pair_add(&sums.items[index], result->rows.items[row].value);
        }
    }
    for (uint32_t index = 0; index < sums.count; index++) {
        const uint32_t *key = intern_item(&pairs, index);
        double delta = comparison_of_node(result, key[0], SORT_CUM).delta;

        if (chains_delta(chains, sums.items[index]) / delta >= MOVED)
            moves[key[1]] |= delta > 0 ? LIBRARY_ROSE : LIBRARY_FELL;
    }
    intern_free(&pairs);
    array_free(&sums);
    walk_free(&walk);
    free(last_row);
    return moves;
}

/*
 * The calls that changed are measured more exactly than all of their caller. If their sum is beyond noise,
 * they become the suspects. A runtime's bursts come on both sides, so a change in one direction must be a
 * call that came or went.
 */
static bool narrow_to_changed_calls(struct inquiry *inquiry, bool is_one_way)
{
    const struct chains *chains = inquiry->chains;
    const uint8_t *verdicts = inquiry->result->comparison->verdicts[SORT_CUM];

    for (size_t chain = 0; chain < chains->all.count; chain++) {
        uint32_t library = chains->all.items[chain].library;

        inquiry_put(inquiry, chain, NEARBY, library != NONE && verdict_is_change(verdicts[library]));
    }

    struct finding calls = inquiry_measure(inquiry, SUSPECT | NEARBY, 0),
                   rest = inquiry_measure(inquiry, SUSPECT, NEARBY);

    if (!(calls.p <= CALLER_SIGNIFICANCE) || moves_gave_up(inquiry, rest, calls.change.delta, MOVED))
        return false;
    if (is_one_way && ((calls.change.base != 0 && calls.change.new != 0) ||
                       -rest.change.delta / calls.change.delta >= MOVED))
        return false;
    inquiry_narrow(inquiry, SUSPECT, NEARBY);
    return true;
}

/* Library code does what it is asked. That it changed is evidence about its caller, whose net change may be
 * small. */
static void blame_library_callers(struct inquiry *inquiry, uint8_t *verdicts)
{
    uint8_t *moves = find_library_moves(inquiry);

    inquiry->is_own = true;
    for (uint32_t owner = 0, tried = 0; owner < inquiry->result->nodes.count && tried < MAX_SUSPECTS;
         owner++) {
        if (!moves[owner] || !inquiry_goes_on(inquiry))
            continue;
        tried++;
        inquiry_take_owned_by(inquiry, SUSPECT, owner);

        struct finding net = inquiry_measure(inquiry, SUSPECT, 0);

        if (moves[owner] & (net.change.delta > 0 ? LIBRARY_ROSE : LIBRARY_FELL) &&
            inquiry_confirms(inquiry, net))
            blame_owner(inquiry, owner, verdicts);
        else if (moves[owner] == (LIBRARY_ROSE | LIBRARY_FELL))
            convict(inquiry, owner, narrow_to_changed_calls(inquiry, false), verdicts);
        else if (narrow_to_changed_calls(inquiry, true) && !moves_explain(inquiry, owner))
            convict(inquiry, owner, true, verdicts);
    }
    free(moves);
}

/* A closure is written inside its parent, so if both are to blame they are one cause. */
static void join_closures(struct inquiry *inquiry, const uint8_t *verdicts)
{
    const struct chains *chains = inquiry->chains;
    bool *is_cause = xcalloc(inquiry->result->nodes.count, sizeof *is_cause);

    for (uint32_t chain = 0; chain < chains->all.count; chain++)
        if (inquiry->blamed[chain] != NONE)
            is_cause[inquiry->blamed[chain]] = true;
    for (uint32_t chain = 0; chain < chains->all.count; chain++) {
        struct index_span functions = chains_functions(chains, chain);
        uint32_t cause = inquiry->blamed[chain];

        for (size_t at = 0; cause != NONE && at < functions.count && functions.items[at] != cause; at++) {
            uint32_t caller = functions.items[at];

            if (is_cause[caller] && verdicts[caller] == verdicts[cause] &&
                inquiry_is_closure(inquiry, cause, caller)) {
                inquiry->blamed[chain] = caller;
                break;
            }
        }
    }
    free(is_cause);
}

void blame_chains(struct inquiry *inquiry, uint8_t *verdicts)
{
    blame_one_sided(inquiry, verdicts);
    blame_owners(inquiry, verdicts);
    /* A runtime's bursts cannot be told from a change without the variation between runs. */
    if (runs_are_enough(&inquiry->result->comparison->scaling.runs))
        blame_library_callers(inquiry, verdicts);
    blame_callers(inquiry, verdicts);
    join_closures(inquiry, verdicts);
}
