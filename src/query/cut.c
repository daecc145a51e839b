#include "query/cut.h"

#include <math.h>

#include "base/pattern.h"
#include "profile/merge.h"
#include "query/pieces.h"
#include "query/range.h"

/* The range has so many slices. The base has slices of that length, within these numbers. */
#define FEWEST_SLICES 5
#define MOST_SLICES 20
/* A file without times inside is not in a range that only grazes it: by this share of the shorter of the two.
 */
#define GRAZING 0.1

/* What one side is made of. */
struct choice {
    bool *inputs;
    const struct axis *axis; /* NULL for all of their time */
    struct interval range;
    bool is_outside; /* of the range */
};

static bool choose_inputs(const struct profile *whole, enum side side, const char *option, const char *text,
                          bool *chosen, struct error *err)
{
    struct pattern *pattern = NULL;
    size_t count = 0;

    if (*text && !pattern_compile(text, &pattern, err))
        return error_wrap(err, "%s", option);
    for (size_t i = 0; i < whole->inputs.count; i++) {
        chosen[i] =
            whole->inputs.items[i].side == side &&
            (!pattern || pattern_matches(pattern, profile_string(whole, whole->inputs.items[i].name)));
        count += chosen[i];
    }

    bool ok =
        !pattern ||
        ((pattern_check(pattern, err) || error_wrap(err, "%s", option)) &&
         (count ||
          error_set(err, "%s=%.80s matches no input, such as %s", option, text,
                    profile_string(
                        whole, whole->inputs.items[side == SIDE_NEW ? 0 : whole->inputs.count - 1].name))));

    pattern_free(pattern);
    return ok;
}

static bool find_axis(struct axis *axis, const struct profile *whole, enum side side, const bool *chosen,
                      struct error *err)
{
    bool *all = xcalloc(whole->inputs.count, sizeof *all);
    bool ok = choose_inputs(whole, side, "", "", all, err) &&
              (axis_find(axis, whole, all, err) || axis_find(axis, whole, chosen, err));

    free(all);
    return ok;
}

bool cut_choose_inputs(const struct profile *whole, const struct query *query, bool *chosen,
                       struct error *err)
{
    return choose_inputs(whole, SIDE_NEW, "input", query->input, chosen, err);
}

bool cut_find_axis(struct axis *axis, const struct profile *whole, const struct query *query,
                   struct error *err)
{
    bool *chosen = xcalloc(whole->inputs.count, sizeof *chosen);
    bool ok = cut_choose_inputs(whole, query, chosen, err) && find_axis(axis, whole, SIDE_NEW, chosen, err);

    free(chosen);
    return ok;
}

static bool choose_range(struct choice *choice, struct axis *axis, const struct profile *whole,
                         enum side side, const char *option, const char *text, struct error *err)
{
    if (!*text || profile_is_served(whole, side))
        return true;
    choice->axis = axis;
    return (find_axis(axis, whole, side, choice->inputs, err) &&
            range_parse(axis, text, &choice->range, err)) ||
           error_wrap(err, "%s=%.80s", option, text);
}

/* From the loaded base if there is one, or else from the new side. */
static bool choose_base(struct choice choices[SIDE_COUNT], struct axis *axis, const struct profile *whole,
                        const struct query *query, struct error *err)
{
    struct choice *base = &choices[SIDE_BASE], new = choices[SIDE_NEW];
    enum side source =
        profile_count_inputs(whole, SIDE_BASE) || !cut_makes_base(query) ? SIDE_BASE : SIDE_NEW;
    bool other_inputs = text_equal(query->base_input, CUT_REST),
         other_time = text_equal(query->base_time, CUT_REST) && !profile_is_served(whole, SIDE_BASE);

    if ((other_inputs || other_time) && source == SIDE_BASE)
        return error_set(err, "\"rest\" is of the new side, but a base is loaded: clear it with diff_base=");
    if (other_inputs && !*query->input)
        return error_set(err, "base_input=rest needs input=PATTERN, to be the rest of");
    if (other_time && !*query->time)
        return error_set(err, "base_time=rest needs time=FROM..TO, to be the rest of");

    const char *names = other_inputs                                ? ""
                        : *query->base_input || source == SIDE_BASE ? query->base_input
                                                                    : query->input;

    if (!choose_inputs(whole, source, "base_input", names, base->inputs, err))
        return false;
    for (size_t i = 0; other_inputs && i < whole->inputs.count; i++)
        base->inputs[i] &= !new.inputs[i];
    if (!other_time && (*query->base_time || source == SIDE_BASE))
        return choose_range(base, axis, whole, source, "base_time", query->base_time, err);
    *base = (struct choice){base->inputs, new.axis, new.range, other_time};
    for (size_t i = 0; new.axis &&i < whole->inputs.count; i++)
        if (base->inputs[i] && new.axis->starts[i] == NO_TIME)
            return error_set(err, "the clock of %s cannot be compared with that of the range",
                             profile_string(whole, whole->inputs.items[i].name));
    return true;
}

bool cut_keeps_file(struct interval range, struct interval file)
{
    int64_t shared = MIN(range.to, file.to) - MAX(range.from, file.from);

    if (file.from == file.to)
        return shared == 0;
    return (double)shared > GRAZING * (double)MIN(range.to - range.from, file.to - file.from);
}

static void add_stretch(piece_list *pieces, struct piece piece, int64_t from, int64_t to)
{
    struct interval input = axis_of_input(piece.axis, piece.input);

    piece.stretch = (struct interval){MAX(from, input.from), MIN(to, input.to)};
    if (piece.stretch.from < piece.stretch.to)
        array_push(pieces, piece);
}

static void add_pieces(piece_list *pieces, struct cut *cut, const struct profile *whole, struct choice choice,
                       enum side side)
{
    for (uint32_t input = 0; input < whole->inputs.count; input++) {
        struct piece piece = {input, side, choice.axis, {0}};

        if (!choice.inputs[input])
            continue;
        if (!choice.axis) {
            array_push(pieces, piece);
        } else if (!whole->inputs.items[input].has_times || !whole->inputs.items[input].duration_nanos) {
            struct interval file = axis_of_input(choice.axis, input);

            if (cut_keeps_file(choice.range, file) == choice.is_outside)
                continue;
            cut->whole_files += side == SIDE_NEW && file.from < file.to;
            piece.axis = NULL;
            array_push(pieces, piece);
        } else if (choice.is_outside) {
            add_stretch(pieces, piece, 0, choice.range.from);
            add_stretch(pieces, piece, choice.range.to, INT64_MAX);
        } else {
            add_stretch(pieces, piece, choice.range.from, choice.range.to);
        }
    }
}

static double length_of(const struct profile *whole, const piece_list *pieces, enum side side, size_t *count)
{
    double length = 0;

    *count = 0;
    array_each (piece, pieces) {
        length += piece->side == side ? (double)piece_length(whole, *piece) : 0;
        *count += piece->side == side;
    }
    return length;
}

static void slice(piece_list *pieces, struct cut *cut, const struct profile *whole)
{
    double lengths[SIDE_COUNT], wanted[SIDE_COUNT] = {FEWEST_SLICES};
    size_t count = pieces->count, ignored;

    for (enum side side = 0; side < SIDE_COUNT; side++)
        lengths[side] = length_of(whole, pieces, side, &ignored);
    wanted[SIDE_BASE] =
        fmin(fmax(FEWEST_SLICES * lengths[SIDE_BASE] / lengths[SIDE_NEW], FEWEST_SLICES), MOST_SLICES);
    for (size_t i = 0; i < count; i++) {
        struct piece piece = pieces->items[i];
        int64_t length = piece.stretch.to - piece.stretch.from;
        int64_t slices =
            piece.axis ? MIN(llround(wanted[piece.side] * (double)length / lengths[piece.side]), length) : 1;

        cut->is_sliced |= piece.axis != NULL;
        for (int64_t at = slices - 1; at > 0; at--) {
            piece.stretch = (struct interval){pieces->items[i].stretch.from + length / slices * at,
                                              pieces->items[i].stretch.to};
            pieces->items[i].stretch.to = piece.stretch.from;
            array_push(pieces, piece);
        }
    }
}

/* Inputs with the same date are one snapshot. */
static void keep_last(piece_list *pieces, struct cut *cut, const struct profile *whole)
{
    int64_t latest = INT64_MIN;
    struct interner dates = {0};
    size_t kept = 0;

    array_each (piece, pieces) {
        int64_t date = whole->inputs.items[piece->input].time_nanos;

        if (piece->side == SIDE_NEW) {
            intern(&dates, &date, sizeof date);
            latest = MAX(latest, date);
        }
    }
    array_each (piece, pieces)
        if (piece->side == SIDE_BASE || whole->inputs.items[piece->input].time_nanos == latest)
            pieces->items[kept++] = *piece;
    pieces->count = kept;
    cut->snapshots = intern_count(&dates);
    intern_free(&dates);
}

static bool join(struct cut *cut, const struct profile *whole, piece_list *pieces, const struct query *query,
                 const struct progress *progress, struct error *err)
{
    size_t counts[SIDE_COUNT];
    double new = length_of(whole, pieces, SIDE_NEW, &counts[SIDE_NEW]),
           base = length_of(whole, pieces, SIDE_BASE, &counts[SIDE_BASE]);

    if (!counts[SIDE_NEW])
        return error_set(err, "time=%.80s: no file was captured then", query->time);
    if (!counts[SIDE_BASE] && cut_makes_base(query))
        return error_set(err, "%s leaves nothing for the base",
                         *query->base_time ? "base_time" : "base_input");
    if (query->last_snapshot)
        keep_last(pieces, cut, whole);
    if (query->comparing && counts[SIDE_BASE] && new > 0)
        slice(pieces, cut, whole);

    /* A comparison evens out the lengths itself, but a report that only subtracts does not. */
    double base_weight = *query->base_time && !query->comparing && new > 0 && base > 0 ? new / base : 1;
    unsigned manner = (query->whole_events ? 0 : JOIN_CLIPS) | (query->unpacks ? 0 : JOIN_PACKS) |
                      (query->only_sums ? JOIN_SUMS : 0);

    if (!pieces_join(whole, pieces, manner, base_weight, progress, &cut->profile, err))
        return false;
    cut->profile->merged |= counts[SIDE_BASE] > 0;
    if (!counts[SIDE_BASE] || whole->marked_sets.count || query->comparing)
        return true;

    /* The base's samples need labels that only a profile with its own tables can have. */
    struct profile *borrowing = cut->profile;

    cut->profile = NULL;

    bool ok = merge_copy(borrowing, &cut->profile, err);

    if (ok) {
        cut->profile->merged = true;
        cut->profile->time_nanos = borrowing->time_nanos;
        cut->profile->duration_nanos = borrowing->duration_nanos;
    }
    profile_free(borrowing);
    return ok;
}

bool cut_make(struct cut *cut, const struct profile *whole, const struct query *query,
              const struct progress *progress, struct error *err)
{
    bool has_time = *query->time || *query->base_time;

    *cut = (struct cut){
        .by_time = has_time || (profile_is_served(whole, SIDE_NEW) && profile_is_served(whole, SIDE_BASE)),
        .is_one_capture =
            *query->base_time && !*query->base_input && !profile_count_inputs(whole, SIDE_BASE)};
    if (!has_time && !*query->input && !*query->base_input && !query->last_snapshot &&
        !(query->unpacks && profile_is_packed(whole)))
        return true;

    struct choice choices[SIDE_COUNT] = {{.inputs = xcalloc(whole->inputs.count, sizeof(bool))},
                                         {.inputs = xcalloc(whole->inputs.count, sizeof(bool))}};
    struct axis axes[SIDE_COUNT] = {0};
    piece_list pieces = {0};
    bool ok = cut_choose_inputs(whole, query, choices[SIDE_NEW].inputs, err) &&
              choose_range(&choices[SIDE_NEW], &axes[SIDE_NEW], whole, SIDE_NEW, "time", query->time, err) &&
              choose_base(choices, &axes[SIDE_BASE], whole, query, err);

    cut->range = choices[SIDE_NEW].range;
    for (enum side side = 0; ok && side < SIDE_COUNT; side++)
        add_pieces(&pieces, cut, whole, choices[side], side);
    ok = ok && join(cut, whole, &pieces, query, progress, err);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        free(choices[side].inputs);
        axis_free(&axes[side]);
    }
    array_free(&pieces);
    return ok;
}
