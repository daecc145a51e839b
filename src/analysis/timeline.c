#include "analysis/timeline.h"

#include <math.h>

#include "analysis/stats.h"
#include "analysis/tags.h"
#include "base/date.h"
#include "profile/series.h"
#include "query/range.h"

/* Of a capture whose samples have times. */
#define MOST_SLOTS 600

static bool has_course(const struct axis *axis, const bool *chosen)
{
    const struct profile *profile = axis->profile;
    int64_t longest = 0;

    for (size_t i = 0; i < profile->inputs.count; i++) {
        if (chosen[i] && profile->inputs.items[i].has_times)
            return axis->length > 0;
        longest = MAX(longest, chosen[i] ? profile->inputs.items[i].duration_nanos : 0);
    }
    return series_judge(profile, chosen) == INPUTS_SERIES || (longest && axis->length / 3 >= longest);
}

bool timeline_applies(const struct profile *profile, const struct query *query)
{
    struct axis axis = {0};
    struct error ignored;
    bool *chosen = xcalloc(profile->inputs.count, sizeof *chosen);
    bool applies = cut_choose_inputs(profile, query, chosen, &ignored) &&
                   cut_find_axis(&axis, profile, query, &ignored) && has_course(&axis, chosen);

    axis_free(&axis);
    free(chosen);
    return applies;
}

const char *timeline_running_type(const struct profile *profile)
{
    uint32_t cpu = profile_find_type(profile, "cpu");

    return cpu != NONE &&
                   !profile_type_is(profile, profile_find_type(profile, ""), TYPE_CPU | TYPE_SAMPLES) &&
                   !profile_type_is_all_zero(profile, cpu)
               ? "cpu"
               : NULL;
}

struct query timeline_query(const struct profile *profile, const struct query *query)
{
    struct query plain = profile->course ? query_default() : *query;
    const char *running = *query->sample_index ? NULL : timeline_running_type(profile);

    if (profile->course) { /* it has one type, and no stacks or labels to filter by */
        plain.unit = query->unit;
        return plain;
    }
    plain.time = plain.base_time = plain.base_input = "";
    plain.last_snapshot = plain.comparing = plain.split = plain.swapped = false;
    plain.mean = plain.normalize = plain.relative_percentages = plain.collapse_recursion = false;
    plain.sample_index = running ? running : plain.sample_index;
    return plain;
}

/* It spans all that the server was asked for, whatever part of that has a step. */
static void find_served_axis(struct timeline *timeline)
{
    const struct profile *course = timeline->profile;

    timeline->axis = (struct axis){course, course->duration_nanos, SINCE_EPOCH, course->time_nanos,
                                   xcalloc(course->inputs.count, sizeof(int64_t))};
    for (size_t i = 0; i < course->inputs.count; i++)
        timeline->axis.starts[i] = course->inputs.items[i].time_nanos - course->time_nanos;
    timeline->of_snapshots = !course->inputs.items[0].duration_nanos;
}

static bool find_axis(struct timeline *timeline, bool is_live, struct error *err)
{
    if (timeline_is_served(timeline)) {
        find_served_axis(timeline);
        return true;
    }

    const struct profile *profile = timeline->profile;
    struct axis *axis = &timeline->axis;
    bool *chosen = xcalloc(profile->inputs.count, sizeof *chosen);
    bool ok = cut_choose_inputs(profile, &timeline->query, chosen, err);

    if (ok && !cut_find_axis(axis, profile, &timeline->query, err)) {
        *axis = (struct axis){profile, .starts = xcalloc(profile->inputs.count, sizeof *axis->starts)};
        axis->length = axis_of_input(axis, 0).to;
        ok = is_live;
    }
    timeline->of_snapshots = true;
    for (size_t i = 0; ok && i < profile->inputs.count; i++) {
        axis->starts[i] = chosen[i] ? axis->starts[i] : NO_TIME;
        timeline->has_times |= chosen[i] && profile->inputs.items[i].has_times;
        timeline->of_snapshots &= !chosen[i] || !profile->inputs.items[i].duration_nanos;
    }
    timeline->of_snapshots |= series_has_readings(profile, timeline->type);
    timeline->of_snapshots &= !timeline->has_times;
    if (ok && timeline->of_snapshots && !is_live && series_judge(profile, chosen) == INPUTS_REPLICAS)
        ok = error_set(err, "these snapshots look like those of several processes, not one after another; "
                            "choose those of one with input=");
    free(chosen);
    return ok;
}

static int earliest_first(const void *left, const void *right, void *context)
{
    return ORDER(((const struct interval *)left)->from, ((const struct interval *)right)->from);
}

/* Inputs that were taken together share a slot. */
static void make_slots_of_inputs(struct timeline *timeline)
{
    interval_list inputs = {0}, *slots = &timeline->slots;

    for (uint32_t i = 0; i < timeline->profile->inputs.count; i++)
        if (timeline->axis.starts[i] != NO_TIME)
            array_push(&inputs, axis_of_input(&timeline->axis, i));
    array_sort(&inputs, earliest_first, NULL);
    array_each (input, &inputs) {
        input->to = timeline->of_snapshots ? input->from : input->to;
        if (slots->count && input->from - array_last(slots).from <= interval_length(*input) / 2)
            array_last(slots).to = MAX(array_last(slots).to, input->to);
        else
            array_push(slots, *input);
    }
    array_free(&inputs);
}

static void make_slots(struct timeline *timeline)
{
    int64_t length = timeline->axis.length, step = timeline_round_step(length / MOST_SLOTS + 1);
    interval_list *slots = &timeline->slots, steps = {0};

    if (!timeline->has_times)
        make_slots_of_inputs(timeline);
    for (int64_t from = 0; timeline->has_times && from < MAX(length, 1); from += step)
        array_push(slots, (struct interval){from, MIN(from + step, MAX(length, 1))});
    for (size_t i = 1; i < slots->count; i++)
        array_push(&steps, (struct interval){.from = slots->items[i].from - slots->items[i - 1].from});
    array_sort(&steps, earliest_first, NULL);
    timeline->usual_step = steps.count ? steps.items[(steps.count - 1) / 2].from
                           : length    ? length
                                       : NANOS_PER_SECOND;
    timeline->least_step = steps.count ? steps.items[0].from : timeline->usual_step;
    array_each (slot, slots)
        if (interval_length(*slot) && !timeline->has_times)
            timeline->least_step = MIN(timeline->least_step, interval_length(*slot));
    array_free(&steps);
}

/* The filters then meet each kind once, however many samples it has. */
static bool sort_into_kinds(struct timeline *timeline, const struct progress *progress, struct error *err)
{
    const struct profile *profile = timeline->profile;
    struct builder builder = {.profile = timeline->kinds = profile_borrow(profile)};
    struct profile *kinds = builder.profile;
    size_t types = profile->types.count;
    uint32_t *latest_of_stack = indices_new(intern_count(&profile->stacks));
    int64_t *zeros = xcalloc(types, sizeof *zeros);
    struct interner seen = {0};
    struct input input = profile->inputs.items[0];
    bool ok = true;

    input.side = SIDE_NEW;
    builder_input(&builder, input);
    kinds->merged = false;
    timeline->kind_of_sample = indices_new(profile->samples.count);
    for (size_t i = 0; ok && i < profile->samples.count; i++) {
        struct sample sample = profile->samples.items[i];
        const int64_t *values = profile_values(profile, i);
        uint32_t kind = latest_of_stack[sample.stack];

        ok = progress_step(progress, "Ordering in time", i, profile->samples.count, err);
        if (!values[timeline->type] || timeline->axis.starts[sample.input] == NO_TIME)
            continue;
        if (kind == NONE || kinds->samples.items[kind].labels != sample.labels)
            kind = latest_of_stack[sample.stack] = intern_pair(&seen, sample.stack, sample.labels);
        if (kind == kinds->samples.count)
            builder_sample(&builder, (struct sample){sample.stack, sample.labels, 0}, zeros);
        timeline->kind_of_sample[i] = kind;
        for (uint32_t type = 0; ok && type < types; type++) {
            int64_t *sum = &kinds->values.items[kind * types + type];

            if (__builtin_add_overflow(*sum, values[type], sum) && type == timeline->type)
                ok = error_set(err, "the sum of %s overflows 64 bits", profile_type_name(profile, type));
        }
    }
    intern_free(&seen);
    free(latest_of_stack);
    free(zeros);
    return ok;
}

static bool find_longest_wait(struct timeline *timeline, const struct progress *progress, struct error *err)
{
    const struct profile *profile = timeline->profile;
    bool ok = true;

    for (size_t i = 0; ok && i < profile->times.count; i++) {
        size_t sample = profile_sample_of(profile, i);

        if (timeline->kind_of_sample[sample] != NONE && profile_time(profile, i) != NO_TIME &&
            profile->inputs.items[profile->samples.items[sample].input].timing != AT_ITS_TIME)
            timeline->longest_wait =
                MAX(timeline->longest_wait, interval_length(axis_of_sample(&timeline->axis, i)));
        ok = progress_step(progress, "Ordering in time", i, profile->times.count, err);
    }
    return ok;
}

static bool is_closure_of(const char *name, const char *outer)
{
    return text_starts_with(name, outer) && text_starts_with(name + strlen(outer), ".func");
}

/* The innermost function of the user's, or NONE. A closure counts for its function, while that runs. */
static uint32_t own_node(const struct result *result, const index_list *frames)
{
    uint32_t own = NONE;

    for (size_t i = frames->count; i-- > 0;) {
        uint32_t node = frame_node(frames->items[i]);

        if (!result->nodes.items[node].is_own)
            continue;
        if (own != NONE && (result->query.granularity != BY_FUNCTIONS ||
                            !is_closure_of(result_function(result, own), result_function(result, node))))
            break;
        own = node;
    }
    return own;
}

/* What is held has an owner worth naming even among libraries: whatever started the work. */
static uint32_t outermost_node(const struct result *result, const index_list *frames)
{
    array_each (step, frames)
        if (!text_starts_with(result_function(result, frame_node(*step)), "runtime."))
            return frame_node(*step);
    return NONE;
}

static uint32_t add_row(struct timeline *timeline, struct grouping *grouping, const char *name,
                        struct timeline_row row)
{
    row.name = intern_string(&timeline->names, name);
    row.quantum = timeline->quantum;
    array_push(&grouping->rows, row);
    return (uint32_t)grouping->rows.count - 1;
}

/* One sample of a heap stands for many small objects, or for one large one. */
static void weigh_objects(const struct timeline *timeline, struct grouping *grouping)
{
    const struct profile *kinds = timeline->kinds;
    uint32_t bytes = kinds->types.items[timeline->type].partner;

    if (!grouping->rows.items || bytes == NONE || !profile_type_is(kinds, timeline->type, TYPE_OBJECTS))
        return;
    for (size_t kind = 0; kind < kinds->samples.count; kind++) {
        const int64_t *values = profile_values(kinds, kind);

        if (grouping->row_of_kind[kind] == NONE || values[bytes] <= 0)
            continue;

        double *quantum = &grouping->rows.items[grouping->row_of_kind[kind]].quantum;

        *quantum = fmax(*quantum, (double)kinds->inputs.items[0].period * (double)values[timeline->type] /
                                      (double)values[bytes]);
    }
}

static void group_functions(struct timeline *timeline)
{
    const struct result *result = timeline->result;
    struct grouping *grouping = &timeline->functions;
    uint32_t *row_of_node = indices_new(result->nodes.count + 1);
    struct walk walk = {0};
    bool has_own = false;

    for (size_t node = 0; node < result->nodes.count; node++)
        has_own |= result->nodes.items[node].is_own && !pair_is_zero(result->costs[node].cum);
    grouping->row_of_kind = indices_new(timeline->kinds->samples.count);
    array_each (row, &result->rows) {
        result_walk(result, row, &walk);

        uint32_t node = own_node(result, &walk.frames);
        bool is_foreign = has_own && node == NONE;

        if (node == NONE && timeline->of_snapshots)
            node = outermost_node(result, &walk.frames);
        if (node == NONE && !has_own && walk.frames.count)
            node = frame_node(array_last(&walk.frames));

        uint32_t *place = &row_of_node[node == NONE ? result->nodes.count : node];
        const char *name = node != NONE                   ? result_label(result, node)
                           : has_own                      ? NOT_MY_CODE
                           : timeline_is_served(timeline) ? "(all functions)"
                                                          : "(no stack)";

        if (*place == NONE)
            *place = add_row(timeline, grouping, name,
                             (struct timeline_row){
                                 .node = node, .is_foreign = is_foreign || text_equal(name, NOT_MY_CODE)});
        grouping->row_of_kind[row->sample] = *place;
    }
    weigh_objects(timeline, grouping);
    walk_free(&walk);
    free(row_of_node);
}

bool timeline_open(struct timeline *timeline, const struct profile *profile, const struct query *query,
                   bool is_live, const struct progress *progress, struct error *err)
{
    *timeline = (struct timeline){profile->course ? profile->course : profile, timeline_query(profile, query),
                                  profile, .by = ""};

    struct query of_kinds = timeline->query;

    of_kinds.input = "";
    if (!result_find_type(timeline->profile, of_kinds.sample_index, &timeline->type, err) ||
        !find_axis(timeline, is_live, err) || !sort_into_kinds(timeline, progress, err) ||
        !find_longest_wait(timeline, progress, err) ||
        !result_run(timeline->kinds, &of_kinds, progress, &timeline->result, err))
        return false;

    struct runs runs = runs_describe(timeline->result);

    timeline->quantum = runs.counting == COUNTS_NONE ? 0 : runs.items[0].quantum;
    free(runs.items);
    make_slots(timeline);
    group_functions(timeline);
    return true;
}

static void group_labels(struct timeline *timeline)
{
    const struct profile *profile = timeline->profile;
    struct grouping *grouping = &timeline->labels;
    struct interner values = {0}; /* numbered like the rows */

    grouping->row_of_kind = indices_new(timeline->kinds->samples.count);
    array_each (row, &timeline->result->rows) {
        const struct label *label = tags_find_label(profile, row->labels, timeline->by);
        char *name = label ? tags_spell_label(profile, label) : xformat("(no %s)", timeline->by);

        grouping->row_of_kind[row->sample] = intern_string(&values, name);
        if (intern_count(&values) > grouping->rows.count)
            add_row(timeline, grouping, name, (struct timeline_row){.node = NONE, .label = label});
        free(name);
    }
    weigh_objects(timeline, grouping);
    intern_free(&values);
}

bool timeline_group(struct timeline *timeline, const char *by, struct error *err)
{
    if (text_equal(timeline->by, by))
        return true;
    if (*by && timeline_is_served(timeline))
        return error_set(err,
                         "a server's series has no labels: clear by=, and put the label in the selector");
    if (!stats_check_key(timeline->profile, by, err))
        return false;
    grouping_free(&timeline->labels);
    timeline->by = by;
    if (*by)
        group_labels(timeline);
    return true;
}

struct grouping timeline_through(const struct timeline *timeline, const char *label, const char *function)
{
    const struct result *result = timeline->result;
    struct grouping grouping = {.row_of_kind = indices_new(timeline->kinds->samples.count)};
    uint32_t wanted_label = result_find_name(result, label), wanted = result_find_name(result, function);
    struct walk walk = {0};

    array_push(&grouping.rows, (struct timeline_row){.node = NONE});
    array_each (node, &result->nodes)
        wanted = node->label == wanted_label || !*function ? NONE : wanted;
    array_each (row, &result->rows) {
        result_walk(result, row, &walk);
        array_each (step, &walk.frames) {
            const struct node *node = &result->nodes.items[frame_node(*step)];

            if (node->label == wanted_label || node->function == wanted)
                grouping.row_of_kind[row->sample] = 0;
        }
    }
    walk_free(&walk);
    return grouping;
}

void grouping_free(struct grouping *grouping)
{
    array_free(&grouping->rows);
    free(grouping->row_of_kind);
    grouping->row_of_kind = NULL;
}

void timeline_free(struct timeline *timeline)
{
    axis_free(&timeline->axis);
    array_free(&timeline->slots);
    result_release(timeline->result);
    profile_free(timeline->kinds);
    free(timeline->kind_of_sample);
    grouping_free(&timeline->functions);
    grouping_free(&timeline->labels);
    intern_free(&timeline->names);
    *timeline = (struct timeline){0};
}

bool timeline_range(const struct timeline *timeline, const char *time, struct interval *range,
                    struct error *err)
{
    const struct axis *axis = &timeline->axis;
    const struct input *merged = timeline->loaded->inputs.items;

    *range = (struct interval){0, axis->length};
    if (*time && timeline_is_served(timeline)) {
        *range = (struct interval){CLAMP(merged->time_nanos - axis->origin, 0, axis->length),
                                   CLAMP(merged->asked_until - axis->origin, 0, axis->length)};
        return true;
    }
    return !*time || range_parse(axis, time, range, err) || error_wrap(err, "time=%.80s", time);
}

struct interval timeline_round(const struct timeline *timeline, struct interval range)
{
    int64_t grain = timeline->has_times ? interval_length(range) / 20
                                        : MIN(interval_length(range), timeline->least_step) / 10,
            unit = 1, length = timeline->axis.length;

    while (unit <= grain / 10 && unit < NANOS_PER_SECOND)
        unit *= 10;
    if (timeline->has_times) /* the edges of slots are round already */
        while (timeline->usual_step % unit)
            unit /= 10;
    return (struct interval){(MAX(range.from, 0) + unit / 2) / unit * unit,
                             (range.to >= length ? length + unit - 1 : range.to + unit / 2) / unit * unit};
}

int64_t timeline_round_step(int64_t nanos)
{
    int64_t power = 1;

    while (power * 5 < nanos)
        power *= 10;
    return power >= nanos ? power : power * 2 >= nanos ? power * 2 : power * 5;
}
