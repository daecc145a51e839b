#include "findings/evidence.h"

#include <ctype.h>
#include <math.h>

#include "compare/runs.h"
#include "findings/frame_names.h"

#define FEWEST_BEHIND_A_FINDING 10

/* What runs below these runs once, or only when a pool is empty. */
static const char once[] = "runtime.doInit* sync.(*Once).doSlow sync.(*Pool).Get *.<clinit> _find_and_load* "
                           "py:_bootstrap._find_and_load node:internal/modules/* _GLOBAL__sub_I_* "
                           "__pthread_once_slow";
/* The user's by name, but only a step on the way. */
static const char glue[] = "*._Cfunc_* *._C2func_* *._cgo* *Exception.<init> *Error.<init>";
/* What these call themselves is what they are there to measure. */
static const char benchmarks[] = "*.Benchmark* *_jmhStub";

static bool is_named(const struct profile *profile, uint32_t type, const char *names)
{
    return frame_name_in(profile_type_name(profile, type), names);
}

/* How well a type stands for the measure; 0 if not at all. */
static int fitness(const struct profile *profile, uint32_t type, enum measure measure)
{
    bool by_wall = text_starts_with(profile_string(profile, profile->period_type.name), "wall");
    bool has_events = profile->inputs.count && profile->inputs.items[0].has_events;
    bool is_time = profile->types.items[type].nanos > 0;

    if (measure == MEASURE_ALLOCATED)
        return is_named(profile, type, "alloc*") && units_is_size(profile_type_unit(profile, type));
    if (measure == MEASURE_DELAY)
        return is_time && is_named(profile, type, "delay");
    /* An event's stack says where it began or ended, not where its time went. */
    if (measure == MEASURE_WALL && has_events)
        return 0;
    if (profile_type_is(profile, type, measure == MEASURE_CPU ? TYPE_CPU : TYPE_WALL) ||
        (measure == MEASURE_CPU && is_named(profile, type, "cycles* task-clock*")))
        return 3 + is_time;
    for (uint32_t other = 0; other < profile->types.count; other++)
        by_wall |= profile_type_is(profile, other, TYPE_WALL);
    /* These do not say what they measure. */
    if (by_wall != (measure == MEASURE_WALL) || !is_named(profile, type, "sample samples events time") ||
        has_events)
        return 0;
    return 1 + is_time;
}

static uint32_t type_of(const struct profile *profile, enum measure measure)
{
    uint32_t best = NONE;
    int most = 0;

    for (uint32_t type = 0; type < profile->types.count; type++) {
        int fit = fitness(profile, type, measure);

        if (fit > most) {
            most = fit;
            best = type;
        }
    }
    return best;
}

/* Where samples were not counted, none can be larger than the smallest row. */
static double find_quantum(const struct result *result)
{
    struct runs runs = runs_describe(result);
    double samples = 0, total = 0, smallest = INFINITY;

    for (size_t i = 0; i < runs.count; i++) {
        total += runs.items[i].total;
        samples += runs.items[i].total / runs.items[i].quantum;
    }
    free(runs.items);
    if (runs.counting != COUNTS_NONE && samples > 0)
        return total / samples;
    array_each (row, &result->rows)
        if (row->value.of[SIDE_NEW] > 0)
            smallest = fmin(smallest, (double)row->value.of[SIDE_NEW]);
    return smallest;
}

/* What a function is to each sign, a bit for each. */
struct role {
    uint64_t shows, passes, excuses, encloses;
    bool is_glue, is_benchmark;
};

struct search {
    const struct result *result;
    const struct sign *const *signs;
    size_t count;
    uint64_t direct;   /* the signs that an own function may call itself */
    uint64_t anywhere; /* and those that need be within nothing */
    uint32_t in_use_type;

    struct interner functions; /* numbered like the roles */
    ARRAY(struct role) roles;
    uint32_t *role_of_node;
    struct interner places; /* sign and node, numbered like the lines */
    ARRAY(struct charge) lines;
};

static struct role find_role(const struct search *search, const struct node *node)
{
    char *plain = frame_name_plain(result_name(search->result, node->function),
                                   result_name(search->result, node->file));
    struct role role = {.excuses = frame_name_in(plain, once) ? UINT64_MAX : 0,
                        .is_glue = frame_name_in(plain, glue),
                        .is_benchmark = frame_name_in(plain, benchmarks)};

    for (size_t i = 0; i < search->count; i++) {
        role.excuses |= (uint64_t)frame_name_in(plain, search->signs[i]->unless) << i;
        role.encloses |= (uint64_t)frame_name_in(plain, search->signs[i]->within) << i;
        if (node->is_own && !role.is_glue)
            continue;
        role.shows |= (uint64_t)frame_name_in(plain, search->signs[i]->frames) << i;
        role.passes |=
            role.is_glue ? UINT64_MAX : (uint64_t)frame_name_in(plain, search->signs[i]->through) << i;
    }
    free(plain);
    return role;
}

static struct role role_of(struct search *search, frame at)
{
    uint32_t *role = &search->role_of_node[frame_node(at)];

    if (*role == NONE) {
        const struct node *node = &search->result->nodes.items[frame_node(at)];

        *role = intern_pair(&search->functions, node->function, node->file);
        if (*role == search->roles.count)
            array_push(&search->roles, find_role(search, node));
    }
    return search->roles.items[*role];
}

static void charge_line(struct search *search, const struct row *row, uint64_t signs, frame at, bool is_own)
{
    const int64_t *values = profile_values(search->result->profile, row->sample);
    double value = (double)row->value.of[SIDE_NEW], in_use = 0;

    /* The row may be the sum of several samples, for which the first speaks. */
    if (search->in_use_type != NONE && values[search->result->type] > 0)
        in_use = value * (double)values[search->in_use_type] / (double)values[search->result->type];
    for (; signs; signs &= signs - 1) {
        uint32_t sign = (uint32_t)__builtin_ctzll(signs);
        uint32_t line = intern_pair(&search->places, sign, frame_node(at));

        if (line == search->lines.count)
            array_push(&search->lines, (struct charge){sign, frame_node(at), .is_own = is_own});
        search->lines.items[line].value += value;
        search->lines.items[line].in_use += in_use;
    }
}

static void search_foreign_stack(struct search *search, const struct row *row, const index_list *frames)
{
    uint64_t open = search->anywhere;

    array_each (at, frames) {
        struct role role = role_of(search, *at);

        if (open & role.shows)
            charge_line(search, row, open & role.shows, *at, false);
        open &= ~(role.shows | role.excuses);
    }
}

static void search_stack(struct search *search, const struct row *row, const index_list *frames)
{
    const struct node *nodes = search->result->nodes.items;
    size_t below = frames->count; /* the first frame below the nearest own one */
    uint64_t open = UINT64_MAX, found = 0, enclosed = search->anywhere;

    while (below && (!nodes[frame_node(frames->items[below - 1])].is_own ||
                     role_of(search, frames->items[below - 1]).is_glue))
        below--;
    if (!below) {
        search_foreign_stack(search, row, frames);
        return;
    }
    for (size_t i = below; open && i < frames->count; i++) {
        struct role role = role_of(search, frames->items[i]);

        found |= open & role.shows & (i == below ? search->direct : UINT64_MAX);
        open &= role.passes;
    }
    for (size_t i = 0; found && i < below; i++) {
        struct role role = role_of(search, frames->items[i]);

        found &= ~role.excuses;
        enclosed |= role.encloses;
    }
    found &= enclosed;
    if (found && !role_of(search, frames->items[below - 1]).is_benchmark)
        charge_line(search, row, found, frames->items[below - 1], true);
}

static int heaviest_first(const void *left, const void *right, void *unused)
{
    const struct charge *a = left, *b = right;

    if (a->value != b->value)
        return ORDER(b->value, a->value);
    return a->sign != b->sign ? ORDER(a->sign, b->sign) : ORDER(a->node, b->node);
}

static void add_up_lines(struct evidence *evidence, struct search *search)
{
    struct interner charged = {0};

    array_sort(&search->lines, heaviest_first, NULL);
    array_each (line, &search->lines) {
        uint32_t charge = intern_pair(&charged, line->sign, search->role_of_node[line->node]);

        if (charge == evidence->charges.count)
            array_push(&evidence->charges, (struct charge){line->sign, line->node, .is_own = line->is_own});
        evidence->charges.items[charge].value += line->value;
        evidence->charges.items[charge].in_use += line->in_use;
        evidence->totals[line->sign] += line->value;
    }
    array_sort(&evidence->charges, heaviest_first, NULL);
    intern_free(&charged);
}

bool evidence_gather(struct evidence *evidence, const struct inspection *inspection, enum measure measure,
                     const struct sign *const *signs, size_t count, struct error *err)
{
    uint32_t type = type_of(inspection->cache->profile, measure);

    *evidence = (struct evidence){0};
    if (type == NONE)
        return true;
    if (!inspection_run(inspection, type, &evidence->result, err))
        return false;

    const struct result *result = evidence->result;
    struct search search = {result, signs, count, .role_of_node = indices_new(result->nodes.count),
                            .in_use_type = measure == MEASURE_ALLOCATED
                                               ? profile_find_type(result->profile, "inuse_space")
                                               : NONE};
    struct walk walk = {0};
    bool ok = true;

    for (size_t i = 0; i < count; i++) {
        search.direct |= (uint64_t)!signs[i]->indirect << i;
        search.anywhere |= (uint64_t)!signs[i]->within << i;
    }
    for (size_t i = 0; ok && i < result->rows.count; i++) {
        ok = progress_step(inspection->cache->progress, "Looking for findings", i, result->rows.count, err);
        if (result->rows.items[i].value.of[SIDE_NEW] <= 0)
            continue;
        result_walk(result, &result->rows.items[i], &walk);
        search_stack(&search, &result->rows.items[i], &walk.frames);
    }
    add_up_lines(evidence, &search);
    evidence->quantum = find_quantum(result);
    walk_free(&walk);
    intern_free(&search.functions);
    intern_free(&search.places);
    array_free(&search.roles);
    array_free(&search.lines);
    free(search.role_of_node);
    return ok;
}

void evidence_free(struct evidence *evidence)
{
    result_release(evidence->result);
    array_free(&evidence->charges);
}

bool evidence_shows(const struct evidence *evidence, double value, double share)
{
    double samples = value / evidence->quantum, total = (double)evidence->result->total;

    if (!(samples + 0.5 >= FEWEST_BEHIND_A_FINDING) || total <= 0)
        return false;
    /* Two standard errors of a binomial count. */
    return value / total * (1 - 2 * sqrt(fmax(1 - value / total, 0) / samples)) >= share;
}

const struct charge *evidence_heaviest(const struct evidence *evidence, uint32_t sign)
{
    array_each (charge, &evidence->charges)
        if (charge->sign == sign && charge->is_own)
            return charge;
    return NULL;
}

struct short_text evidence_amount(const struct evidence *evidence, double value)
{
    const struct result *result = evidence->result;
    struct short_text amount = inspection_spell(result, value);
    size_t length = strlen(amount.text);

    if (isdigit((unsigned char)amount.text[length - 1]))
        snprintf(amount.text + length, sizeof amount.text - length, " %s",
                 is_named(result->profile, result->type, "cycles*") ? "cycles" : "samples");
    return amount;
}

struct finding *evidence_report(const struct evidence *evidence, const struct inspection *inspection,
                                enum finding_kind kind, uint32_t node, double value, const char *summary)
{
    const struct result *result = evidence->result;
    struct finding *finding = inspection_add(inspection, kind, result, node);
    bool has_source = finding->line && result->nodes.items[node].is_own;

    finding->share = fmin(value / (double)result->total, 1);
    finding->summary = xstrdup(summary);
    finding->command = inspection_command(inspection, result, has_source ? "list" : "peek", finding->name);
    return finding;
}
