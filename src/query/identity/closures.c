#include "query/identity/closures.h"

#include "base/path.h"
#include "query/identity/pairing.h"
#include "symbol/stable_name.h"

enum trait { TRAIT_CALLEE, TRAIT_LINE, TRAIT_CALLER, TRAIT_COUNT };

/* Points for full agreement. A pair needs more than a common caller and shape, which most siblings have. */
static const double trait_points[TRAIT_COUNT] = {[TRAIT_CALLEE] = 4, [TRAIT_LINE] = 2, [TRAIT_CALLER] = 1};
static const double start_points = 1, name_points = 1, unmoved_points = 1, enclosing_points = 2;
static const double rank_points = 0.25, points_needed = 3.75;

/* Something seen of a closure: a family that it calls or is called by, or a line counted from its start. */
struct clue {
    uint32_t symbol, trait, value;
};

struct dossier {
    uint32_t family;            /* of any symbol: its name without closure numbers */
    uint32_t loose_family;      /* the same wherever its parent was inlined; NONE if it is no closure */
    uint32_t parent, enclosing; /* symbols, or NONE */
    bool is_nested;
    double totals[TRAIT_COUNT];
    index_list clues;
};

struct evidence {
    const struct census *census;
    const uint32_t *partners;
    struct dossier *dossiers; /* for each symbol */
    struct interner families, clues;
    ARRAY(double) weights; /* numbered like the clues */
};

static uint32_t find_prefix(const struct census *census, uint32_t symbol, size_t length)
{
    char *prefix = xstrndup(census_name(census, symbol), length);
    uint32_t name = length ? intern_find_string(&census->names, prefix) : NONE;

    free(prefix);
    return census_find(census, census->symbols.items[symbol].side, name);
}

/* Once Go inlines record into serve, main.record.func1 is main.serve.record.func3. */
static uint32_t loose_family(struct evidence *evidence, uint32_t symbol, struct closure_name closure)
{
    const struct census *census = evidence->census;
    const char *file = profile_string(census->profile, census_function(census, symbol)->file);
    size_t start = closure.parent;

    while (start && closure.family[start - 1] != '.')
        start--;

    char *key = xformat("%s %s", path_base(file), closure.family + (text_ends_with(file, ".go") ? start : 0));
    uint32_t family = intern_string(&evidence->families, key);

    free(key);
    return family;
}

static void open_dossier(struct evidence *evidence, uint32_t symbol)
{
    const char *name = census_name(evidence->census, symbol);
    struct dossier *dossier = &evidence->dossiers[symbol];
    struct closure_name closure;
    bool is_closure = name_parse_closure(name, &closure);

    dossier->family = intern_string(&evidence->families, is_closure ? closure.family : name);
    dossier->loose_family = NONE;
    if (!is_closure)
        return;
    dossier->loose_family = loose_family(evidence, symbol, closure);
    dossier->parent = find_prefix(evidence->census, symbol, closure.parent);
    dossier->enclosing = find_prefix(evidence->census, symbol, closure.enclosing);
    dossier->is_nested = closure.enclosing > 0;
    free(closure.family);
}

static void add_clue(struct evidence *evidence, struct clue clue, double weight)
{
    struct dossier *dossier = &evidence->dossiers[clue.symbol];

    if (dossier->loose_family == NONE)
        return;

    uint32_t index = intern(&evidence->clues, &clue, sizeof clue);

    if (index == evidence->weights.count) {
        array_push(&evidence->weights, 0);
        array_push(&dossier->clues, index);
    }
    evidence->weights.items[index] += weight;
    dossier->totals[clue.trait] += weight;
}

static void read_stack(struct evidence *evidence, enum side side, struct stack stack, double weight)
{
    const struct census *census = evidence->census;
    uint32_t callee = NONE;

    for (uint32_t i = 0; i < stack.depth; i++) {
        const struct location *location = profile_location(census->profile, stack.locations[i]);

        for (const struct line *line = location->lines; line < location->lines + location->line_count;
             line++) {
            uint32_t symbol = census->symbol_of[side][line->function];
            int32_t start = profile_function(census->profile, line->function)->start_line;

            if (line->number && start)
                add_clue(evidence,
                         (struct clue){symbol, TRAIT_LINE, (uint32_t)line->number - (uint32_t)start}, weight);
            if (callee != NONE) {
                add_clue(evidence, (struct clue){symbol, TRAIT_CALLEE, evidence->dossiers[callee].family},
                         weight);
                add_clue(evidence, (struct clue){callee, TRAIT_CALLER, evidence->dossiers[symbol].family},
                         weight);
            }
            callee = symbol;
        }
    }
}

/* For each trait, the overlap of the two distributions. A trait that neither has earns half. */
static double trait_score(const struct evidence *evidence, uint32_t base, uint32_t new)
{
    const struct dossier *ours = &evidence->dossiers[base], *theirs = &evidence->dossiers[new];
    double score = 0;

    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (ours->totals[trait] == 0 && theirs->totals[trait] == 0)
            score += trait_points[trait] / 2;
    array_each (index, &ours->clues) {
        struct clue clue = *(const struct clue *)intern_item(&evidence->clues, *index);

        clue.symbol = new;

        uint32_t twin = intern_find(&evidence->clues, &clue, sizeof clue);

        if (twin != NONE)
            score +=
                trait_points[clue.trait] * MIN(evidence->weights.items[*index] / ours->totals[clue.trait],
                                               evidence->weights.items[twin] / theirs->totals[clue.trait]);
    }
    return score;
}

static int64_t start_of(const struct evidence *evidence, uint32_t symbol)
{
    return symbol == NONE ? 0 : census_function(evidence->census, symbol)->start_line;
}

static bool starts_alike(const struct evidence *evidence, uint32_t base, uint32_t new)
{
    int64_t base_parent = start_of(evidence, evidence->dossiers[base].parent);
    int64_t new_parent = start_of(evidence, evidence->dossiers[new].parent);
    int64_t shift = base_parent && new_parent ? new_parent - base_parent : 0;

    return start_of(evidence, base) && start_of(evidence, base) + shift == start_of(evidence, new);
}

static double score_pair(const void *context, struct proposal pair)
{
    const struct evidence *evidence = context;
    const struct census *census = evidence->census;
    const struct symbol *base = &census->symbols.items[pair.base], *new = &census->symbols.items[pair.new];
    uint32_t base_enclosing = evidence->dossiers[pair.base].enclosing;
    uint32_t new_enclosing = evidence->dossiers[pair.new].enclosing;
    bool same_name = base->name == new->name;

    /* Within one build, the numbers hold. */
    if (base->mapping == new->mapping && base->mapping != NONE &&
        census->profile->mappings.items[base->mapping].build_id != EMPTY_STRING)
        return same_name;

    double score = trait_score(evidence, pair.base, pair.new) + (pair.same_rank ? rank_points : 0);

    if (starts_alike(evidence, pair.base, pair.new))
        score += start_points + (same_name ? unmoved_points : 0);
    if (base_enclosing != NONE && new_enclosing != NONE)
        score += evidence->partners[base_enclosing] == new_enclosing ? enclosing_points : -enclosing_points;
    return score + (same_name ? name_points : 0) - points_needed;
}

/* Closures of one name stay together, unless one of them has found a better partner. */
static void pair_namesakes(const struct census *census, const member_list *members, uint32_t *partners)
{
    array_each (member, members) {
        uint32_t twin = census_find(census, SIDE_NEW, census->symbols.items[member->index].name);

        if (member->side == SIDE_BASE && twin != NONE && partners[member->index] == NONE &&
            partners[twin] == NONE) {
            partners[member->index] = twin;
            partners[twin] = member->index;
        }
    }
}

static void pair_round(const struct evidence *evidence, bool nested, bool loosely, uint32_t *partners)
{
    const struct census *census = evidence->census;
    member_list members = {0};

    for (uint32_t symbol = 0; symbol < census->symbols.count; symbol++) {
        const struct dossier *dossier = &evidence->dossiers[symbol];

        if (dossier->loose_family != NONE && dossier->is_nested == nested && partners[symbol] == NONE)
            array_push(&members,
                       (struct member){symbol, loosely ? dossier->loose_family : dossier->family,
                                       census->symbols.items[symbol].side, start_of(evidence, symbol)});
    }
    pairing_run(&members, score_pair, evidence, partners);
    pair_namesakes(census, &members, partners);
    array_free(&members);
}

void closures_pair(const struct census *census, uint32_t *partners)
{
    struct evidence evidence = {.census = census,
                                .partners = partners,
                                .dossiers = xcalloc(census->symbols.count, sizeof *evidence.dossiers)};
    bool any = false;

    for (uint32_t symbol = 0; symbol < census->symbols.count; symbol++) {
        open_dossier(&evidence, symbol);
        any |= evidence.dossiers[symbol].loose_family != NONE;
    }
    for (enum side side = 0; any && side < SIDE_COUNT; side++)
        for (uint32_t i = 0; i < intern_count(&census->profile->stacks); i++)
            if (census->stack_samples[side][i])
                read_stack(&evidence, side, profile_stack(census->profile, i),
                           census->stack_samples[side][i]);
    /* The outer closures go first, since their pairs are evidence for those within. */
    for (int nested = 0; nested <= 1; nested++) {
        pair_round(&evidence, nested, false, partners);
        pair_round(&evidence, nested, true, partners);
    }
    for (uint32_t symbol = 0; symbol < census->symbols.count; symbol++)
        array_free(&evidence.dossiers[symbol].clues);
    free(evidence.dossiers);
    intern_free(&evidence.families);
    intern_free(&evidence.clues);
    array_free(&evidence.weights);
}
