#include "query/rows.h"

#include <math.h>

#include "base/thread.h"
#include "profile/meaning.h"
#include "query/foreign.h"
#include "query/label_filter.h"
#include "query/tag_frames.h"

#define LOOK_AHEAD 16

static bool marks_base(const struct result *result, uint32_t input)
{
    return result_side(result, input) == SIDE_BASE && !result->profile->subtracted &&
           !result->query.comparing;
}

/* If the absolute values of a type fit in 64 bits together, no sum or difference of them can overflow. */
static bool sum_type(const struct result *result, uint32_t type, struct pair *sum, struct error *err)
{
    const struct profile *profile = result->profile;
    int64_t magnitude = 0, all = 0, base = 0;

    for (size_t i = 0; i < profile->samples.count; i++) {
        int64_t value = profile_values(profile, i)[type];

        if (value == INT64_MIN || __builtin_add_overflow(magnitude, llabs(value), &magnitude))
            return error_set(err, "the sum of %s overflows 64 bits", profile_type_name(profile, type));
        all += value;
        base += result_side(result, profile->samples.items[i].input) == SIDE_BASE ? value : 0;
    }
    *sum = (struct pair){{[SIDE_NEW] = all - base, [SIDE_BASE] = base}};
    return true;
}

static double base_over_new(struct pair sum)
{
    return sum.of[SIDE_NEW] ? (double)sum.of[SIDE_BASE] / (double)sum.of[SIDE_NEW] : 0;
}

static bool measure(struct result *result, struct error *err)
{
    if (!sum_type(result, result->type, &result->whole, err) ||
        !sum_type(result, result->count_type, &result->whole_count, err))
        return false;
    if ((result->query.normalize || result->query.swapped) &&
        !result_has_base(result->profile, &result->query))
        return error_set(err, "%s needs a base: give -diff_base or -base",
                         result->query.normalize ? "normalize" : "swap");
    if (!result->query.normalize)
        return true;
    result->new_scale = base_over_new(result->whole);
    result->count_scale = base_over_new(result->whole_count);
    return true;
}

static struct pair pair_on(enum side side, int64_t value)
{
    return (struct pair){
        {[SIDE_NEW] = side == SIDE_NEW ? value : 0, [SIDE_BASE] = side == SIDE_BASE ? value : 0}};
}

static struct pair count_of_sample(const struct result *result, size_t index)
{
    const struct profile *profile = result->profile;
    int64_t count = result->type == result->event_types.wall
                        ? (int64_t)profile_singles_in(profile, index)
                        : profile_values(profile, index)[result->count_type];

    if (result->type == result->event_types.duration &&
        profile_is_other_event(profile, result->event_types, index))
        count = 0;
    return pair_on(result_side(result, profile->samples.items[index].input), count);
}

struct pair result_row_count(const struct result *result, const struct row *row)
{
    return result->sum_of_sample ? result->summed_counts.items[result->sum_of_sample[row->sample]]
                                 : count_of_sample(result, row->sample);
}

static inline struct row row_of_sample(const struct result *result, size_t index)
{
    const struct profile *profile = result->profile;
    struct sample sample = profile->samples.items[index];
    struct stack stack = profile_stack(profile, sample.stack);

    return (struct row){
        stack.locations,
        stack.depth,
        marks_base(result, sample.input) ? profile->marked_sets.items[sample.labels] : sample.labels,
        sample.input,
        (uint32_t)index,
        pair_on(result_side(result, sample.input), profile_values(profile, index)[result->type])};
}

/* Groups are numbered in the order of their first rows. Returns whether this is one. */
static bool add_to_group(struct result *result, uint32_t group, struct row row)
{
    struct pair count = count_of_sample(result, row.sample);

    if (group < result->rows.count) {
        pair_add(&result->rows.items[group].value, row.value);
        pair_add(&result->summed_counts.items[group], count);
        return false;
    }
    if (!result->sum_of_sample)
        result->sum_of_sample = xreallocarray(NULL, result->profile->samples.count, sizeof(uint32_t));
    result->sum_of_sample[row.sample] = group;
    array_push(&result->rows, row);
    array_push(&result->summed_counts, count);
    return true;
}

/* Whether it is of another kind than the type's. An export has the same rows in every type. */
static bool is_left_out(const struct result *result, bool mixes_kinds, size_t sample)
{
    const int64_t *values = profile_values(result->profile, sample);

    if (result->query.keeps_lines)
        return false;
    if (mixes_kinds && !values[result->type] && !values[result->count_type])
        return true;
    return result->event_types.wall != NONE &&
           profile_is_other_measure(result->profile, result->event_types, result->type, sample);
}

static bool all_zero(const uint64_t *values, size_t count)
{
    while (count && !values[count - 1])
        count--;
    return count == 0;
}

/* Adds up equal samples of several files. Those that come to nothing in every type vanish. */
static bool gather_merged(struct result *result, const struct progress *progress, struct error *err)
{
    const struct profile *profile = result->profile;
    size_t types = profile->types.count, kept = 0;
    struct interner groups = {0};
    ARRAY(uint64_t) nets = {0}; /* unsigned, since the other types may overflow */
    bool ok = true, mixes_kinds = meaning_mixes_kinds(profile);

    for (size_t i = 0; ok && i < profile->samples.count; i++) {
        const uint64_t *values = (const uint64_t *)profile_values(profile, i);
        struct row row = row_of_sample(result, i);

        ok = progress_step(progress, "Gathering", i, profile->samples.count, err);
        if (all_zero(values, types) || is_left_out(result, mixes_kinds, i))
            continue;

        uint32_t group = intern_pair(&groups, profile->samples.items[i].stack, row.labels);

        if (add_to_group(result, group, row))
            for (size_t type = 0; type < types; type++)
                array_push(&nets, 0);
        for (size_t type = 0; nets.items && type < types; type++)
            nets.items[group * types + type] +=
                result_side(result, row.input) == SIDE_NEW ? values[type] : -values[type];
    }
    for (size_t i = 0; nets.items && i < result->rows.count; i++)
        if (result->query.normalize || !all_zero(nets.items + i * types, types))
            result->rows.items[kept++] = result->rows.items[i];
    result->rows.count = kept;
    intern_free(&groups);
    array_free(&nets);
    return ok;
}

/* Samples that differ only in their times, which a comparison has no use for. Its runs stay apart. */
static bool gather_by_run(struct result *result, const struct progress *progress, struct error *err)
{
    const struct profile *profile = result->profile;
    struct interner groups = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < profile->samples.count; i++) {
        add_to_group(result, intern(&groups, &profile->samples.items[i], sizeof(struct sample)),
                     row_of_sample(result, i));
        ok = progress_step(progress, "Gathering", i, profile->samples.count, err);
    }
    intern_free(&groups);
    return ok;
}

/* Single events stay apart, unless those of a base are to cancel them. */
static bool adds_up_equal_samples(const struct result *result)
{
    return result->profile->merged && !result->query.comparing &&
           (!profile_has_events(result->profile) || result_has_base(result->profile, &result->query));
}

static bool gather_half(void *context, int half, size_t begin, size_t end, const struct progress *progress,
                        struct error *err)
{
    const struct result *result = context;

    for (size_t i = begin; i < end; i++) {
        result->rows.items[i] = row_of_sample(result, i);
        if (!progress_step(progress, "Gathering", i, end, err))
            return false;
    }
    return true;
}

static bool gather(struct result *result, const struct progress *progress, struct error *err)
{
    size_t count = result->profile->samples.count;
    bool mixes_kinds = meaning_mixes_kinds(result->profile);

    if (adds_up_equal_samples(result))
        return gather_merged(result, progress, err);
    if (result->query.comparing && result->profile->times.count && !profile_has_events(result->profile))
        return gather_by_run(result, progress, err);
    array_reserve(&result->rows, count);
    if (!mixes_kinds && result->event_types.wall == NONE) { /* none is left out */
        result->rows.count = count;
        return thread_split(count, gather_half, result, progress, err);
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_left_out(result, mixes_kinds, i))
            array_push(&result->rows, row_of_sample(result, i));
        if (!progress_step(progress, "Gathering", i, count, err))
            return false;
    }
    return true;
}

/* The sum of absolute values; of the base's alone, where it is marked. */
static int64_t total_of_rows(const struct result *result)
{
    struct pair signed_alike[2] = {0}, counts[2] = {0}; /* of all rows, and of the marked ones */

    array_each (row, &result->rows) {
        double net = (double)row->value.of[SIDE_NEW] * result->new_scale - (double)row->value.of[SIDE_BASE];
        struct pair magnitude = net < 0 ? (struct pair){{-row->value.of[0], -row->value.of[1]}} : row->value;

        for (int part = 0; part <= marks_base(result, row->input); part++) {
            pair_add(&signed_alike[part], magnitude);
            if (result->query.mean)
                pair_add(&counts[part], result_row_count(result, row));
        }
    }

    int part = result_net(result, signed_alike[1]) > 0;

    return result_mean(result, signed_alike[part], counts[part]);
}

static void cut_leaves(struct row *row, uint32_t count)
{
    row->locations += count;
    row->depth -= count;
}

/* Cuts at the match nearest the root, but not within the matching frames that a stack begins with. */
static void cut_dropped_frames(struct row *row, const uint32_t *marks)
{
    const uint32_t dropping = MARK_DROP | MARK_DROP_CALLEES;
    uint32_t end = row->depth;

    while (end && (marks[row->locations[end - 1]] & dropping))
        end--;
    /* Most frames are passed here, and one branch for four is much faster. */
    for (const uint32_t *at = row->locations; end >= 4; end -= 4)
        if ((marks[at[end - 1]] | marks[at[end - 2]] | marks[at[end - 3]] | marks[at[end - 4]]) & dropping)
            break;
    while (end && !(marks[row->locations[end - 1]] & dropping))
        end--;
    if (end)
        cut_leaves(row, end - !(marks[row->locations[end - 1]] & MARK_DROP));
}

static bool drop_frames_half(void *context, int half, size_t begin, size_t end,
                             const struct progress *progress, struct error *err)
{
    const struct frame_table *table = context;

    for (size_t i = begin; i < end; i++) {
        struct row *row = &table->result->rows.items[i];

        row_prefetch_next(row);
        cut_dropped_frames(row, frame_table_marks(table, row));
        if (!progress_step(progress, "Filtering", i, end, err))
            return false;
    }
    return true;
}

/* Cuts the row's stack, and returns whether the row stays. */
static bool apply_marks(struct row *row, const uint32_t *marks, uint32_t in_use)
{
    uint32_t focus = in_use & (MARK_IGNORE - 1);
    uint32_t found = 0, sought = MARK_VISIBLE | (in_use & ~(uint32_t)(MARK_HIDE | MARK_SHOW));

    for (uint32_t i = 0; i < row->depth && (found & sought) != sought; i++)
        found |= marks[row->locations[i]];
    if ((found & focus) != focus || (found & MARK_IGNORE))
        return false;
    if ((in_use & (focus | MARK_IGNORE | MARK_HIDE | MARK_SHOW)) && !(found & MARK_VISIBLE))
        return false;
    if (in_use & MARK_SHOW_FROM) {
        if (!(found & MARK_SHOW_FROM))
            return false;
        while (!(marks[row->locations[row->depth - 1]] & MARK_SHOW_FROM))
            row->depth--;
    }
    for (uint32_t i = 0; (found & MARK_PRUNE) && i < row->depth; i++) {
        if (marks[row->locations[i]] & MARK_PRUNE) {
            cut_leaves(row, i);
            break;
        }
    }
    return true;
}

struct filtering {
    const struct frame_table *table;
    const bool *rejected; /* for each label set */
    bool *stays;          /* for each row */
};

static bool filter_half(void *context, int half, size_t begin, size_t end, const struct progress *progress,
                        struct error *err)
{
    const struct filtering *filtering = context;
    const struct frame_table *table = filtering->table;
    uint32_t in_use = table->filter.in_use & ~(uint32_t)(MARK_DROP | MARK_KEEP);

    for (size_t i = begin; i < end; i++) {
        struct row *row = &table->result->rows.items[i];

        if (in_use && i + LOOK_AHEAD < end) /* often only the leaf is read, which no processor foresees */
            __builtin_prefetch(row[LOOK_AHEAD].locations);
        filtering->stays[i] = !filtering->rejected[row->labels] &&
                              (!in_use || apply_marks(row, frame_table_marks(table, row), in_use));
        if (!progress_step(progress, "Filtering", i, end, err))
            return false;
    }
    return true;
}

static bool filter_rows(struct frame_table *table, const bool *rejected, const struct progress *progress,
                        struct error *err)
{
    struct result *result = table->result;
    struct filtering filtering = {table, rejected, xcalloc(result->rows.count, sizeof(bool))};
    bool ok = table->filter.in_use ? thread_split(result->rows.count, filter_half, &filtering, progress, err)
                                   : filter_half(&filtering, 0, 0, result->rows.count, progress,
                                                 err); /* labels alone are quick */
    size_t kept = 0;

    for (size_t i = 0; i < result->rows.count; i++) {
        if (!filtering.stays[i])
            continue;
        pair_add(&result->kept, result->rows.items[i].value);
        if (kept++ < i)
            result->rows.items[kept - 1] = result->rows.items[i];
    }
    result->rows.count = kept;
    free(filtering.stays);
    return ok;
}

bool rows_select(struct result *result, const struct progress *progress, struct error *err)
{
    struct frame_table table = {0};
    bool *rejected = xcalloc(intern_count(&result->profile->label_sets), sizeof *rejected);
    bool only_own = result->query.mine && !foreign_is_in_focus(result->profile, &result->query);
    bool ok = measure(result, err) && frame_table_build(&table, result, only_own, progress, err) &&
              label_filter_run(result, rejected, err) && gather(result, progress, err) &&
              (!(table.matched & MARK_DROP) ||
               thread_split(result->rows.count, drop_frames_half, &table, progress, err));

    if (ok) {
        result->total = total_of_rows(result);
        tag_frames_add(&table);
        foreign_claim_terms(&table);
        ok = filter_rows(&table, rejected, progress, err);
    }
    if (ok) {
        foreign_settle_rows(&table);
        ok = frame_table_finish(&table, err);
    }
    if (ok && result->query.relative_percentages)
        result->total = total_of_rows(result);
    frame_table_free(&table);
    free(rejected);
    return ok;
}
