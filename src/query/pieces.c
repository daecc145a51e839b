#include "query/pieces.h"

#include <math.h>

struct joining {
    const struct profile *whole;
    struct builder builder;
    const struct piece *pieces;
    bool clips;
    double base_weight;
    int64_t *values;
    double *remainders;       /* of each type in the base, so that rounding keeps its total */
    struct interval *reaches; /* of each piece that has an axis */
    bool packs;
    struct packer packer;
};

int64_t piece_length(const struct profile *whole, struct piece piece)
{
    return piece.axis ? piece.stretch.to - piece.stretch.from
                      : whole->inputs.items[piece.input].duration_nanos;
}

static int compare_pieces(const void *left, const void *right, void *context)
{
    const struct piece *a = left, *b = right;

    if (a->input != b->input)
        return ORDER(a->input, b->input);
    return a->side != b->side ? ORDER(a->side, b->side) : ORDER(a->stretch.from, b->stretch.from);
}

static void add_input(struct joining *joining, struct piece piece)
{
    struct profile *cut = joining->builder.profile;
    struct input input = joining->whole->inputs.items[piece.input];
    int64_t skipped = piece.axis ? piece.stretch.from - piece.axis->starts[piece.input] : 0;

    input.side = piece.side;
    input.duration_nanos = piece_length(joining->whole, piece);
    if (__builtin_add_overflow(input.clock_start, skipped, &input.clock_start) ||
        (input.time_nanos && __builtin_add_overflow(input.time_nanos, skipped, &input.time_nanos)))
        input.time_nanos = input.clock_start = 0;
    builder_input(&joining->builder, input);
    if (piece.side == SIDE_NEW && input.time_nanos &&
        (!cut->time_nanos || input.time_nanos < cut->time_nanos))
        cut->time_nanos = input.time_nanos;
    if (piece.side == SIDE_NEW &&
        __builtin_add_overflow(cut->duration_nanos, input.duration_nanos, &cut->duration_nanos))
        cut->duration_nanos = INT64_MAX;
}

/* What is past an end of its input belongs to the piece at that end. */
static struct interval reach_of(struct piece piece)
{
    struct interval input = axis_of_input(piece.axis, piece.input);

    return (struct interval){piece.stretch.from <= input.from ? INT64_MIN : piece.stretch.from,
                             piece.stretch.to >= input.to ? INT64_MAX : piece.stretch.to};
}

/* The part of a sample that lies in a piece, or -1 for none. */
static double part_within(struct interval reach, struct interval sample)
{
    if (sample.from >= reach.to || sample.to < reach.from)
        return -1;
    if (sample.from == sample.to)
        return 1;

    int64_t shared = MIN(sample.to, reach.to) - MAX(sample.from, reach.from);

    return shared > 0 ? (double)shared / (double)(sample.to - sample.from) : -1;
}

static void add_sample(struct joining *joining, size_t index, uint32_t piece, double part, bool is_counted)
{
    const struct profile *whole = joining->whole;
    struct sample sample = whole->samples.items[profile_sample_of(whole, index)];
    double weight = joining->pieces[piece].side == SIDE_BASE ? joining->base_weight : 1;

    for (uint32_t type = 0; type < whole->types.count; type++) {
        int64_t value = profile_single_value(whole, index, type);

        if (part < 1 && axis_spreads(whole, type))
            value = llround((double)value * part);
        else if (is_counted)
            value = 0;
        if (weight != 1) {
            double exact = CLAMP((double)value * weight + joining->remainders[type], -0x1p62, 0x1p62);

            value = value ? llround(exact) : 0;
            joining->remainders[type] = exact - (double)value;
        }
        joining->values[type] = value;
    }
    sample.input = piece;
    if (joining->packs)
        packer_add(&joining->packer, joining->builder.profile, sample, joining->values,
                   profile_time(whole, index));
    else if (whole->times.count)
        builder_sample_at(&joining->builder, sample, joining->values, profile_time(whole, index));
    else
        builder_sample(&joining->builder, sample, joining->values);
}

/* Among the pieces of its input. */
static void share_out(struct joining *joining, size_t sample, uint32_t first, uint32_t end)
{
    bool is_counted[SIDE_COUNT] = {false};
    const struct axis *axis = NULL;
    struct interval when = {0};

    for (uint32_t at = first; at < end; at++) {
        struct piece piece = joining->pieces[at];

        if (piece.axis && piece.axis != axis)
            when = axis_of_sample(axis = piece.axis, sample);

        double part = !piece.axis ? 1
                      : profile_time(joining->whole, sample) == NO_TIME
                          ? -1
                          : part_within(joining->reaches[at], when);

        if (part < 0 || (is_counted[piece.side] && !joining->clips))
            continue;
        add_sample(joining, sample, at, joining->clips ? part : 1, is_counted[piece.side]);
        is_counted[piece.side] = true;
    }
}

bool pieces_join(const struct profile *whole, piece_list *pieces, unsigned manner, double base_weight,
                 const struct progress *progress, struct profile **out, struct error *err)
{
    struct joining joining = {whole,
                              {.profile = profile_borrow(whole)},
                              pieces->items,
                              manner & JOIN_CLIPS,
                              base_weight,
                              xcalloc(whole->types.count, sizeof(int64_t)),
                              xcalloc(whole->types.count, sizeof(double)),
                              xcalloc(pieces->count, sizeof(struct interval)),
                              (manner & JOIN_PACKS) && profile_is_packed(whole),
                              {.only_sums = manner & JOIN_SUMS}};
    uint32_t *firsts = xcalloc(whole->inputs.count + 1, sizeof *firsts);
    bool ok = true;

    array_sort(pieces, compare_pieces, NULL);
    array_each (piece, pieces) {
        add_input(&joining, *piece);
        firsts[piece->input + 1]++;
        if (piece->axis)
            joining.reaches[piece - pieces->items] = reach_of(*piece);
    }
    for (size_t input = 0; input < whole->inputs.count; input++)
        firsts[input + 1] += firsts[input];
    for (size_t i = 0, count = profile_count_singles(whole); ok && pieces->items && i < count; i++) {
        uint32_t input = whole->samples.items[profile_sample_of(whole, i)].input;

        share_out(&joining, i, firsts[input], firsts[input + 1]);
        ok = progress_step(progress, "Cutting", i, count, err);
    }
    if (ok)
        *out = joining.builder.profile;
    else
        profile_free(joining.builder.profile);
    packer_free(&joining.packer);
    free(joining.values);
    free(joining.remainders);
    free(joining.reaches);
    free(firsts);
    return ok;
}

bool pieces_drop_base(const struct profile *whole, const struct progress *progress, struct profile **out,
                      struct error *err)
{
    piece_list pieces = {0};

    for (uint32_t input = 0; input < whole->inputs.count; input++)
        if (whole->inputs.items[input].side == SIDE_NEW)
            array_push(&pieces, (struct piece){.input = input, .side = SIDE_NEW});

    bool ok = pieces_join(whole, &pieces, 0, 1, progress, out, err);

    array_free(&pieces);
    return ok;
}
