#include "compare/causes.h"

#include <math.h>

#include "compare/blame.h"

#define MAX_CAUSES 12
/* A cause is at least this part of the largest one. */
#define LEAST_CAUSE 0.05
/* Callees are named, so many in each direction, from this part of the largest movement in a cause on. */
#define MAX_BENEATH 3
#define LEAST_BENEATH 0.15
/* The collector's change is a cause's that has this much of the change in the allocator. */
#define EXPLAINS_COLLECTOR 0.7
/* Figures are the function's cum, near enough, if they cover this much of it. */
#define NEARLY_ALL 0.98

static void take_cause(struct inquiry *inquiry, uint32_t node)
{
    inquiry->is_own = inquiry->result->nodes.items[node].is_own;
    for (size_t chain = 0; chain < inquiry->chains->all.count; chain++)
        inquiry->sets[chain] = inquiry->blamed[chain] == node ? SUSPECT : 0;
}

static enum scope scope_of(const struct chains *chains, uint32_t node, struct change change)
{
    struct change cum = comparison_change(chains->result->comparison, chains->sums[node], VERDICT_UNTESTED);

    if (cum.base == 0 && change.base != 0)
        return SCOPE_WITH_CALLER;
    return fabs(change.base) + fabs(change.new) >= NEARLY_ALL * (fabs(cum.base) + fabs(cum.new)) ? SCOPE_CUM
                                                                                                 : SCOPE_PART;
}

/* Returns the cause whose allocations evidently made the collector's work change by `delta`, or NULL. */
static struct cause *find_allocator(struct causes *causes, struct inquiry *inquiry, double delta)
{
    const struct chains *chains = inquiry->chains;
    struct cause *best = NULL;
    double most = 0, of_causes = 0, of_all = 0;

    array_each (chain, &chains->all)
        of_all += chain->allocates ? chains_delta(chains, chain->value) / delta : 0;
    for (size_t i = 0; i < causes->list.count && inquiry_goes_on(inquiry); i++) {
        struct cause *cause = &causes->list.items[i];

        take_cause(inquiry, cause->node);
        for (size_t chain = 0; chain < chains->all.count; chain++)
            inquiry_put(inquiry, chain, NEARBY, chains->all.items[chain].allocates);

        struct finding allocating = inquiry_measure(inquiry, SUSPECT | NEARBY, 0);
        double part = allocating.change.delta / delta;

        of_causes += fmax(part, 0);
        if (part > most && cause->change.delta / delta > 0 && inquiry_confirms(inquiry, allocating)) {
            most = part;
            best = cause;
        }
    }
    return most >= EXPLAINS_COLLECTOR * fmax(of_causes, of_all) ? best : NULL;
}

static void fold_collector(struct causes *causes, struct inquiry *inquiry)
{
    const struct chains *chains = inquiry->chains;

    inquiry->is_own = false;
    for (size_t chain = 0; chain < chains->all.count; chain++)
        inquiry->sets[chain] = chains->all.items[chain].collects ? SUSPECT : 0;

    struct finding collector = inquiry_measure(inquiry, SUSPECT, 0);
    struct cause *allocator =
        inquiry_confirms(inquiry, collector) ? find_allocator(causes, inquiry, collector.change.delta) : NULL;

    if (!allocator)
        return;
    allocator->collector = collector.change.delta;
    allocator->change.delta += collector.change.delta;
    /* The collector served all of the program, so only its change is this function's. */
    *(collector.change.delta > 0 ? &allocator->change.new : &allocator->change.base) +=
        fabs(collector.change.delta);
    for (size_t chain = 0; chain < chains->all.count; chain++) {
        if (!chains->all.items[chain].collects)
            continue;
        array_each (cause, &causes->list)
            if (cause->node == inquiry->blamed[chain])
                cause->change.delta = 0;
        inquiry->blamed[chain] = NONE;
    }
}

static int largest_first(const void *left, const void *right, void *context)
{
    const struct cause *a = left, *b = right;
    int order = ORDER(a->change.verdict == VERDICT_NOISE, b->change.verdict == VERDICT_NOISE);

    order = order ? order : ORDER(fabs(b->change.delta), fabs(a->change.delta));
    return order ? order : ORDER(a->node, b->node);
}

/* The largest rise stays however small it is beside a fall, since a gate has to see it. */
static void keep_largest(struct causes *causes)
{
    struct change total = causes->result->comparison->total;
    double listed = 0, all = 0,
           rest = comparison_change(causes->result->comparison, causes->result->kept, VERDICT_UNTESTED).delta;
    size_t kept = 0;
    bool has_rise = false;

    array_sort(&causes->list, largest_first, NULL);
    array_each (cause, &causes->list) {
        double size = fabs(cause->change.delta);

        all += size;
        rest -= cause->change.delta;
        if ((cause->change.verdict == VERDICT_UP && size > 0 && !has_rise) ||
            (kept < MAX_CAUSES && (size > 0 || cause->change.verdict == VERDICT_NOISE) &&
             size >= LEAST_CAUSE * fabs(causes->list.items[0].change.delta))) {
            has_rise |= cause->change.verdict == VERDICT_UP;
            kept = MIN(kept, MAX_CAUSES - 1);
            causes->list.items[kept++] = *cause;
        }
    }
    causes->list.count = kept;
    array_each (cause, &causes->list)
        listed += fabs(cause->change.delta);
    /* What the scale took out of a total that really changed is unexplained too. */
    all = fmax(all + fabs(rest), verdict_is_change(total.verdict) ? fabs(total.delta) : 0);
    causes->explained = all > 0 ? fmin(listed / all, 1) : 0;
}

static void list_causes(struct causes *causes, struct inquiry *inquiry)
{
    const struct comparison *comparison = causes->result->comparison;
    uint8_t *verdicts = xcalloc(causes->result->nodes.count, 1);
    bool *is_listed = xcalloc(causes->result->nodes.count, sizeof *is_listed);

    blame_chains(inquiry, verdicts);
    causes->doubt = fmin(1, comparison->total_p);
    for (size_t chain = 0; chain < inquiry->chains->all.count; chain++) {
        uint32_t node = inquiry->blamed[chain];

        if (node == NONE || is_listed[node] || !inquiry_goes_on(inquiry))
            continue;
        is_listed[node] = true;
        take_cause(inquiry, node);

        struct finding finding = inquiry_measure(inquiry, SUSPECT, 0);

        finding.change.verdict = (enum verdict)verdicts[node];
        causes->doubt = fmin(causes->doubt, finding.p * (double)MAX(comparison->bar.tested, 1));
        array_push(&causes->list, (struct cause){node, scope_of(inquiry->chains, node, finding.change),
                                                 finding.change, finding.partner, .line = NONE});
    }
    fold_collector(causes, inquiry);
    keep_largest(causes);
    free(verdicts);
    free(is_listed);
}

/*
 * Turns the frames into the nodes from the root to this one, less the loops of recursion, and returns their
 * number; 0 if it is not among them. `places` is scratch space for each node.
 */
static size_t cut_to_path(const struct chains *chains, index_list *frames, uint32_t goal, uint32_t *places)
{
    size_t length = 0;

    array_each (step, frames) {
        uint32_t node = chains_rename(chains, frame_node(*step));

        if (places[node] < length && frames->items[places[node]] == node)
            length = places[node];
        places[node] = (uint32_t)length;
        frames->items[length++] = node;
        if (node == goal)
            return length;
    }
    return 0;
}

static void find_path(struct cause *cause, struct inquiry *inquiry)
{
    const struct result *result = inquiry->result;
    struct interner prefixes = {0};
    ARRAY(double) deltas = {0};
    struct walk walk = {0};
    uint32_t *places = indices_new(result->nodes.count), best = 0;

    for (size_t i = 0; i < result->rows.count && (i % 4096 || inquiry_goes_on(inquiry)); i++) {
        if (inquiry->chains->of_row[i] == NONE ||
            !inquiry_has(inquiry, inquiry->chains->of_row[i], SUSPECT, 0))
            continue;
        result_walk(result, &result->rows.items[i], &walk);

        size_t length = cut_to_path(inquiry->chains, &walk.frames, cause->node, places);

        if (!length)
            continue;

        uint32_t index = intern(&prefixes, walk.frames.items, length * sizeof(uint32_t));

        if (index >= deltas.count)
            array_push(&deltas, 0);
        deltas.items[index] +=
            chains_delta(inquiry->chains, result->rows.items[i].value) * copysign(1, cause->change.delta);
    }
    for (uint32_t i = 0; i < deltas.count; i++)
        best = deltas.items[i] > deltas.items[best] ? i : best;
    for (size_t i = 0; deltas.count && i < intern_size(&prefixes, best) / sizeof(uint32_t); i++)
        array_push(&cause->path, ((const uint32_t *)intern_item(&prefixes, best))[i]);
    walk_free(&walk);
    array_free(&deltas);
    intern_free(&prefixes);
    free(places);
}

static int largest_rise_first(const void *left, const void *right, void *context)
{
    const struct callee_change *a = left, *b = right;

    return a->delta != b->delta ? ORDER(b->delta, a->delta) : ORDER(a->node, b->node);
}

/* `of_callee` is indexed by the node plus one. */
static void list_beneath(struct cause *cause, const double *of_callee, size_t node_count)
{
    double largest = fabs(cause->change.delta);
    size_t kept = 0;

    for (uint32_t node = 0; node < node_count; node++)
        largest = fmax(largest, fabs(of_callee[node + 1]));
    for (uint32_t node = 0; node < node_count; node++)
        if (of_callee[node + 1] != 0 && fabs(of_callee[node + 1]) >= LEAST_BENEATH * largest)
            array_push(&cause->beneath, (struct callee_change){node, of_callee[node + 1]});
    if (cause->beneath.count && fabs(of_callee[0]) >= LEAST_BENEATH * largest)
        array_push(&cause->beneath, (struct callee_change){cause->node, of_callee[0]});
    array_sort(&cause->beneath, largest_rise_first, NULL);
    for (size_t i = 0; i < cause->beneath.count; i++)
        if (cause->beneath.items[i].delta > 0 ? i < MAX_BENEATH : i + MAX_BENEATH >= cause->beneath.count)
            cause->beneath.items[kept++] = cause->beneath.items[i];
    cause->beneath.count = kept;
}

/* A line that an edit has shifted seems to come whole, so it counts only as far as what it calls has changed.
 */
static void find_line(struct cause *cause, const struct inquiry *inquiry, const site_list *sites,
                      const double *of_callee)
{
    double *of_line = xcalloc(inquiry->lines->nodes.count, sizeof *of_line),
           sign = copysign(1, cause->change.delta);

    array_each (site, sites) {
        double whole = of_callee[site->callee + 1];

        if (site->line != NONE)
            of_line[site->line] +=
                CLAMP(chains_delta(inquiry->chains, site->value), fmin(whole, 0), fmax(whole, 0));
    }
    array_each (site, sites) {
        if (site->line != NONE && of_line[site->line] * sign > cause->line_delta * sign) {
            cause->line = site->line;
            cause->line_delta = of_line[site->line];
        }
    }
    free(of_line);
}

static void describe(struct cause *cause, struct inquiry *inquiry)
{
    take_cause(inquiry, cause->node);
    find_path(cause, inquiry);

    site_list sites = inquiry_sites(inquiry, SUSPECT, cause->node);
    double *of_callee = xcalloc(inquiry->result->nodes.count + 1, sizeof *of_callee);

    array_each (site, &sites)
        of_callee[site->callee + 1] += chains_delta(inquiry->chains, site->value);
    if (cause->scope != SCOPE_WITH_CALLER) /* or all of its calls would seem new */
        list_beneath(cause, of_callee, inquiry->result->nodes.count);
    find_line(cause, inquiry, &sites, of_callee);
    array_free(&sites);
    free(of_callee);
}

static bool inquire(struct causes *causes, const struct chains *chains, const struct progress *progress,
                    struct error *err)
{
    struct inquiry inquiry = inquiry_open(chains, causes->lines, progress, err);

    list_causes(causes, &inquiry);
    for (size_t i = 0; i < causes->list.count && inquiry_goes_on(&inquiry); i++)
        describe(&causes->list.items[i], &inquiry);
    inquiry_close(&inquiry);
    return !inquiry.cancelled;
}

bool causes_find(struct causes *causes, struct result_cache *cache, const struct query *query,
                 struct error *err)
{
    struct query by_functions = query_at(query, BY_FUNCTIONS), by_lines = query_at(query, BY_LINES);
    struct chains chains = {0};
    uint32_t *new_names = NULL;

    *causes = (struct causes){0};

    bool ok = cache_get(cache, &by_functions, &causes->result, err) &&
              cache_get(cache, &by_lines, &causes->lines, err) &&
              chains_gather(&chains, causes->result, NULL, cache->progress, err);

    if (ok) {
        causes->has_partner =
            causes->result->count_type == cache->profile->types.items[causes->result->type].partner;
        causes->renames = renames_find(&chains);
    }
    if (causes->renames.count) {
        new_names = indices_new(causes->result->nodes.count);
        array_each (rename, &causes->renames)
            new_names[rename->from] = rename->to;
        chains_free(&chains);
        ok = chains_gather(&chains, causes->result, new_names, cache->progress, err);
    }
    ok = ok && inquire(causes, &chains, cache->progress, err);
    chains_free(&chains);
    free(new_names);
    if (!ok)
        causes_free(causes);
    return ok;
}

void causes_free(struct causes *causes)
{
    array_each (cause, &causes->list) {
        array_free(&cause->path);
        array_free(&cause->beneath);
    }
    array_free(&causes->list);
    array_free(&causes->renames);
    result_release(causes->result);
    result_release(causes->lines);
    *causes = (struct causes){0};
}
