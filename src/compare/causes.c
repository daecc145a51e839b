#include "compare/causes.h"

#include <math.h>

#include "compare/owner.h"

#define MAX_SUSPECTS 256
#define MAX_CAUSES 12
/* A cause is at least this part of the largest one. */
#define LEAST_CAUSE 0.05
/* A function holds a change if this much of it happens below the function. */
#define HOLDS 0.8
/* What its callees leave unexplained is a cause of its own from this part of a function's change on. */
#define LEFT_OVER 0.2
/* Two changes are alike if neither factor is beyond this power of the other. */
#define ALIKE 1.6

/* Unless this much of its change is work that came or went, a function has only taken work over. */
#define NOT_JUST_MOVED 0.4

/* A set of suspects. */
struct mask {
    uint64_t words[MAX_SUSPECTS / 64];
};

struct suspect {
    uint32_t node;
    double size, depth, delta;
};

/* The samples of one run that pass through the same suspects. */
struct bundle {
    struct mask through;
    uint32_t input;
    struct pair value, count;
};

struct inquiry {
    const struct result *result;
    ARRAY(struct suspect) suspects; /* callees before their callers */
    ARRAY(struct bundle) bundles;
    uint32_t *bundle_of_row;
    struct mask chosen;
};

static bool mask_has(const struct mask *mask, size_t bit)
{
    return mask->words[bit / 64] >> bit % 64 & 1;
}

static void mask_set(struct mask *mask, size_t bit, bool on)
{
    mask->words[bit / 64] = (mask->words[bit / 64] & ~((uint64_t)1 << bit % 64)) | (uint64_t)on << bit % 64;
}

static struct mask mask_of(size_t bit)
{
    struct mask mask = {0};

    mask_set(&mask, bit, true);
    return mask;
}

static int by_change(const void *left, const void *right, void *context)
{
    const struct suspect *a = left, *b = right;
    int order = ORDER(fabs(b->delta), fabs(a->delta));

    order = order ? order : ORDER(b->depth, a->depth);
    return order ? order : ORDER(a->node, b->node);
}

static int callees_first(const void *left, const void *right, void *context)
{
    const struct suspect *a = left, *b = right;
    int order = ORDER(a->size, b->size);

    order = order ? order : ORDER(b->depth, a->depth);
    return order ? order : ORDER(a->node, b->node);
}

/* For each node: its usual depth, and how much of it lies in stacks that have no own frame at all. */
static void survey(const struct result *result, double *depths, double *ownerless)
{
    uint32_t *last_row = indices_new(result->nodes.count);
    struct walk walk = {0};

    for (uint32_t i = 0; i < result->rows.count; i++) {
        double size = (double)pair_size(result->rows.items[i].value);
        bool owned = false;

        result_walk(result, &result->rows.items[i], &walk);
        array_each (step, &walk.frames)
            owned |= result->nodes.items[frame_node(*step)].is_own;
        for (size_t depth = 0; depth < walk.frames.count; depth++) {
            uint32_t node = frame_node(walk.frames.items[depth]);

            depths[node] += last_row[node] == i ? 0 : size * (double)depth;
            ownerless[node] += last_row[node] == i || owned ? 0 : size;
            last_row[node] = i;
        }
    }
    walk_free(&walk);
    free(last_row);
}

/* Where nothing can be tested, as in two heap profiles, size alone has to do. */
static bool is_credible(const struct result *result, enum verdict verdict)
{
    return verdict_is_change(verdict) || result->comparison->tested == 0;
}

/*
 * A function that merely wraps old work is new, and yet changes nothing. So the change below a suspect counts
 * only as far as the own functions that do the work have changed overall.
 */
static void drop_wrappers(struct inquiry *inquiry)
{
    const struct result *result = inquiry->result;
    uint32_t *last_row = indices_new(result->nodes.count), *places = indices_new(result->nodes.count);
    double *overall = xcalloc(result->nodes.count, sizeof *overall), real[MAX_SUSPECTS] = {0};
    struct interner pairs = {0}; /* of a suspect and an owner */
    ARRAY(double) below = {0};
    struct walk walk = {0};
    size_t kept = 0;

    for (uint32_t i = 0; i < inquiry->suspects.count; i++)
        places[inquiry->suspects.items[i].node] = i;
    for (uint32_t i = 0; i < result->rows.count; i++) {
        double delta =
            comparison_change(result->comparison, result->rows.items[i].value, VERDICT_UNTESTED).delta;

        result_walk(result, &result->rows.items[i], &walk);
        if (!walk.frames.count)
            continue;

        uint32_t owner = walk_owner(result, &walk);

        overall[owner] += delta;
        array_each (step, &walk.frames) {
            if (places[frame_node(*step)] == NONE || last_row[frame_node(*step)] == i)
                continue;

            uint32_t pair = intern_pair(&pairs, places[frame_node(*step)], owner);

            if (pair >= below.count)
                array_push(&below, 0);
            below.items[pair] += delta;
            last_row[frame_node(*step)] = i;
        }
    }
    for (uint32_t pair = 0; pair < below.count; pair++) {
        const uint32_t *key = intern_item(&pairs, pair);

        real[key[0]] += CLAMP(below.items[pair], fmin(overall[key[1]], 0), fmax(overall[key[1]], 0));
    }
    for (size_t i = 0; i < inquiry->suspects.count; i++)
        if (real[i] / inquiry->suspects.items[i].delta >= NOT_JUST_MOVED)
            inquiry->suspects.items[kept++] = inquiry->suspects.items[i];
    inquiry->suspects.count = kept;
    free(last_row);
    free(places);
    free(overall);
    intern_free(&pairs);
    array_free(&below);
    walk_free(&walk);
}

/* Library code is a suspect only where no own code calls it, as with a garbage collector. */
static void find_suspects(struct inquiry *inquiry)
{
    const struct result *result = inquiry->result;
    double *depths = xcalloc(result->nodes.count, sizeof *depths),
           *ownerless = xcalloc(result->nodes.count, sizeof *ownerless);

    survey(result, depths, ownerless);
    for (uint32_t node = 0; node < result->nodes.count; node++) {
        struct change change = comparison_of_node(result, node, SORT_CUM);
        double size = (double)pair_size(result->costs[node].cum);

        if (change.delta != 0 && is_credible(result, change.verdict) &&
            (result->nodes.items[node].is_own || ownerless[node] >= HOLDS * size))
            array_push(&inquiry->suspects, (struct suspect){node, size, depths[node] / size, change.delta});
    }
    array_sort(&inquiry->suspects, by_change, NULL);
    inquiry->suspects.count = MIN(inquiry->suspects.count, MAX_SUSPECTS);
    drop_wrappers(inquiry);
    array_sort(&inquiry->suspects, callees_first, NULL);
    free(depths);
    free(ownerless);
}

static void bundle_rows(struct inquiry *inquiry)
{
    const struct result *result = inquiry->result;
    uint32_t *bits = indices_new(result->nodes.count);
    struct interner keys = {0};
    struct walk walk = {0};

    for (uint32_t i = 0; i < inquiry->suspects.count; i++)
        bits[inquiry->suspects.items[i].node] = i;
    inquiry->bundle_of_row = indices_new(result->rows.count);
    for (size_t i = 0; i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];
        struct bundle bundle = {.input = row->input};

        result_walk(result, row, &walk);
        array_each (step, &walk.frames)
            if (bits[frame_node(*step)] != NONE)
                mask_set(&bundle.through, bits[frame_node(*step)], true);

        uint32_t index = inquiry->bundle_of_row[i] =
            intern(&keys, &bundle, sizeof bundle.through + sizeof bundle.input);

        if (index >= inquiry->bundles.count)
            array_push(&inquiry->bundles, bundle);
        pair_add(&inquiry->bundles.items[index].value, row->value);
        pair_add(&inquiry->bundles.items[index].count, row->count);
    }
    walk_free(&walk);
    intern_free(&keys);
    free(bits);
}

static bool passes(const struct bundle *bundle, struct mask all_of, struct mask none_of)
{
    for (size_t i = 0; i < COUNT_OF(all_of.words); i++)
        if ((all_of.words[i] & ~bundle->through.words[i]) || (none_of.words[i] & bundle->through.words[i]))
            return false;
    return true;
}

/* The change in the samples that pass through all of one set and none of another. `partner` may be NULL. */
static struct change measure(const struct inquiry *inquiry, struct mask all_of, struct mask none_of,
                             struct change *partner)
{
    const struct comparison *comparison = inquiry->result->comparison;
    int64_t *by_run = xcalloc(comparison->scaling.runs.count, sizeof *by_run);
    struct pair value = {0}, count = {0};

    array_each (bundle, &inquiry->bundles) {
        if (passes(bundle, all_of, none_of)) {
            pair_add(&value, bundle->value);
            pair_add(&count, bundle->count);
            by_run[bundle->input] += pair_either(bundle->value);
        }
    }

    struct change change = comparison_change(comparison, value, comparison_judge(comparison, by_run));

    if (partner)
        *partner = comparison_change(comparison, count, VERDICT_UNTESTED);
    free(by_run);
    return change;
}

/* Whether two things grew or shrank by about the same factor, or both came, or both went. */
static bool changed_alike(struct change a, struct change b)
{
    if (a.base == 0 || a.new == 0 || b.base == 0 || b.new == 0)
        return (a.base == 0) == (b.base == 0) && (a.new == 0) == (b.new == 0);

    double likeness = log(a.new / a.base) / log(b.new / b.base);

    return likeness > 1 / ALIKE && likeness < ALIKE;
}

/*
 * Whether a callee changed only because its caller does more of everything, or is the caller's closure.
 * `left` is the change in the caller outside all causes so far.
 */
static bool is_carried_along(const struct inquiry *inquiry, size_t caller, size_t callee, struct change left)
{
    const struct suspect *inner = &inquiry->suspects.items[callee];
    const char *outer_name = result_label(inquiry->result, inquiry->suspects.items[caller].node),
               *inner_name = result_label(inquiry->result, inner->node);
    struct mask both = mask_of(caller);

    mask_set(&both, callee, true);

    struct change inside = measure(inquiry, both, (struct mask){0}, NULL);
    bool is_closure = text_starts_with(inner_name, outer_name) && inner_name[strlen(outer_name)] == '.';

    if (inside.delta / inner->delta < HOLDS || inside.delta / left.delta <= 0)
        return false;
    return is_closure || (inquiry->result->comparison->tested && changed_alike(left, inside));
}

static void choose(struct inquiry *inquiry)
{
    for (size_t i = 0; i < inquiry->suspects.count; i++) {
        struct change left = measure(inquiry, mask_of(i), inquiry->chosen, NULL);
        bool is_cause = is_credible(inquiry->result, left.verdict);

        if (left.delta / inquiry->suspects.items[i].delta < LEFT_OVER)
            continue;
        for (size_t callee = 0; callee < i; callee++) {
            if (mask_has(&inquiry->chosen, callee) && is_carried_along(inquiry, i, callee, left)) {
                mask_set(&inquiry->chosen, callee, false);
                is_cause = true;
            }
        }
        mask_set(&inquiry->chosen, i, is_cause);
    }
}

static index_list find_path(const struct inquiry *inquiry, const struct cause *cause, struct mask own,
                            struct mask deeper)
{
    const struct result *result = inquiry->result;
    struct interner prefixes = {0};
    ARRAY(double) deltas = {0};
    struct walk walk = {0};
    index_list path = {0};
    uint32_t best = 0;

    for (size_t i = 0; i < result->rows.count; i++) {
        size_t depth = 0;

        if (!passes(&inquiry->bundles.items[inquiry->bundle_of_row[i]], own, deeper))
            continue;
        result_walk(result, &result->rows.items[i], &walk);
        while ((walk.frames.items[depth] = frame_node(walk.frames.items[depth])) != cause->node)
            depth++;

        uint32_t index = intern(&prefixes, walk.frames.items, (depth + 1) * sizeof(uint32_t));

        if (index >= deltas.count)
            array_push(&deltas, 0);
        deltas.items[index] +=
            comparison_change(result->comparison, result->rows.items[i].value, VERDICT_UNTESTED).delta /
            cause->change.delta;
    }
    for (uint32_t i = 0; i < deltas.count; i++)
        best = deltas.items[i] > deltas.items[best] ? i : best;
    for (size_t i = 0; deltas.count && i < intern_size(&prefixes, best) / sizeof(uint32_t); i++)
        array_push(&path, ((const uint32_t *)intern_item(&prefixes, best))[i]);
    walk_free(&walk);
    array_free(&deltas);
    intern_free(&prefixes);
    return path;
}

static int largest_first(const void *left, const void *right, void *context)
{
    const struct cause *a = left, *b = right;
    int order = ORDER(fabs(b->change.delta), fabs(a->change.delta));

    return order ? order : ORDER(a->node, b->node);
}

/* Each sample counts for the deepest cause that it passes through. */
static void list_causes(struct causes *causes, const struct inquiry *inquiry)
{
    struct mask deeper = {0};
    double listed = 0, all = fabs(measure(inquiry, deeper, inquiry->chosen, NULL).delta);
    size_t kept = 0;

    for (size_t i = 0; i < inquiry->suspects.count; i++) {
        struct cause cause = {.node = inquiry->suspects.items[i].node, .line = NONE};

        if (!mask_has(&inquiry->chosen, i))
            continue;
        cause.change = measure(inquiry, mask_of(i), deeper, &cause.partner);
        cause.change.verdict = (enum verdict)inquiry->result->comparison->verdicts[SORT_CUM][cause.node];
        if (cause.change.delta != 0) {
            cause.path = find_path(inquiry, &cause, mask_of(i), deeper);
            array_push(&causes->list, cause);
        }
        all += fabs(cause.change.delta);
        mask_set(&deeper, i, true);
    }
    array_sort(&causes->list, largest_first, NULL);
    array_each (cause, &causes->list) {
        if (kept < MAX_CAUSES &&
            fabs(cause->change.delta) >= LEAST_CAUSE * fabs(causes->list.items[0].change.delta)) {
            listed += fabs(cause->change.delta);
            kept++;
        } else {
            array_free(&cause->path);
        }
    }
    causes->list.count = kept;
    causes->explained = all > 0 ? listed / all : 0;
}

static void find_line(struct cause *cause, const struct causes *causes)
{
    const struct result *lines = causes->lines;
    uint32_t function = result_find_name(lines, result_function(causes->result, cause->node));
    double most = 0;

    for (uint32_t node = 0; node < lines->nodes.count; node++) {
        if (lines->nodes.items[node].function != function || !lines->nodes.items[node].line)
            continue;

        double share = comparison_of_node(lines, node, SORT_CUM).delta / cause->change.delta;

        if (share > most) {
            most = share;
            cause->line = node;
        }
    }
}

bool causes_find(struct causes *causes, struct result_cache *cache, const struct query *query,
                 struct error *err)
{
    struct query by_functions = query_at(query, BY_FUNCTIONS), by_lines = query_at(query, BY_LINES);

    *causes = (struct causes){0};
    if (!cache_get(cache, &by_functions, &causes->result, err))
        return false;

    struct inquiry inquiry = {.result = causes->result};

    causes->has_partner =
        causes->result->count_type == cache->profile->types.items[causes->result->type].partner;
    find_suspects(&inquiry);
    bundle_rows(&inquiry);
    choose(&inquiry);
    list_causes(causes, &inquiry);
    array_free(&inquiry.suspects);
    array_free(&inquiry.bundles);
    free(inquiry.bundle_of_row);
    if (causes->list.count && !cache_get(cache, &by_lines, &causes->lines, err)) {
        causes_free(causes);
        return false;
    }
    array_each (cause, &causes->list)
        find_line(cause, causes);
    return true;
}

void causes_free(struct causes *causes)
{
    array_each (cause, &causes->list)
        array_free(&cause->path);
    array_free(&causes->list);
    result_release(causes->result);
    result_release(causes->lines);
    *causes = (struct causes){0};
}
