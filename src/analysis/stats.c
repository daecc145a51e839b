#include "analysis/stats.h"

#include <math.h>

#include "analysis/tags.h"
#include "compare/comparison.h"

#define ACTIVITY "Sorting events"

const char *const figure_names[] = {"count", "rate", "total", "median", "p95", "p99", "max", "failed", NULL};

static inline uint32_t row_of(const struct stats *stats, uint32_t item)
{
    return stats->row_of_sample ? stats->row_of_sample[profile_sample_of(stats->result->profile, item)]
                                : item;
}

static inline int64_t duration_of(const struct stats *stats, uint32_t item)
{
    const struct result *result = stats->result;

    if (result->event_types.duration == NONE)
        return 0;
    return stats->row_of_sample ? profile_single_value(result->profile, item, result->type)
                                : pair_either(result->rows.items[item].value);
}

struct timed_event stats_event(const struct stats *stats, const struct event_run *run, size_t rank)
{
    uint32_t item = run->items[rank];

    return (struct timed_event){duration_of(stats, item), row_of(stats, item),
                                stats->row_of_sample ? item : stats->result->rows.items[item].sample};
}

uint32_t stats_leaf(const struct stats *stats, uint32_t row)
{
    frame leaf[1 + SPAN_STRIDE];

    return result_next_frames(stats->result, &stats->result->rows.items[row], &(struct frame_cursor){0}, true,
                              leaf, 1)
               ? frame_node(*leaf)
               : NONE;
}

bool stats_has_failed(const struct stats *stats, uint32_t row)
{
    const struct result *result = stats->result;

    return result->event_types.failed != NONE &&
           profile_values(result->profile, result->rows.items[row].sample)[result->event_types.failed];
}

bool stats_find_range(const struct stats *stats, const struct timed_event *event, struct interval *range,
                      struct error *err)
{
    const struct result *result = stats->result;
    const struct row *row = &result->rows.items[event->row];
    const struct input *piece = &result->profile->inputs.items[row->input];
    int64_t time = profile_time(result->profile, event->single);
    struct axis axis = {0};

    if (time == NO_TIME)
        return error_set(err, "the capture does not say when this event happened");
    if (!cut_find_axis(&axis, result->loaded, &result->query, err))
        return false;

    bool found = false;

    /* A cut has moved the start of the input. */
    for (uint32_t i = 0; !found && i < result->loaded->inputs.count; i++) {
        const struct input *input = &result->loaded->inputs.items[i];
        int64_t *starts;

        if (input->name != piece->name || axis.starts[i] == NO_TIME)
            continue;
        starts = xcalloc(result->profile->inputs.count, sizeof *starts);
        starts[row->input] = axis.starts[i] + (piece->clock_start - input->clock_start);
        *range = axis_of_sample(&(struct axis){result->profile, .starts = starts}, event->single);
        *range = (struct interval){MAX(range->from, 0), MAX(range->to, MAX(range->from, 0) + 1)};
        free(starts);
        found = true;
    }
    axis_free(&axis);
    return found || error_set(err, "this event is of the base, and time= is of the new side");
}

int stats_order_keys(const char *left, const char *right)
{
    int order = ORDER(text_ends_with(left, "_id"), text_ends_with(right, "_id"));

    return order ? order : strcmp(left, right);
}

static int compare_keys(const void *left, const void *right, void *context)
{
    return stats_order_keys(*(char *const *)left, *(char *const *)right);
}

string_list stats_list_keys(const struct profile *profile)
{
    bool *seen = xcalloc(intern_count(&profile->strings), sizeof *seen);
    string_list keys = {0};

    for (uint32_t index = 0; index < intern_count(&profile->label_sets); index++) {
        struct label_set set = profile_labels(profile, index);

        array_each (label, &set) {
            if (!seen[label->key] && !text_equal(profile_string(profile, label->key), BASE_LABEL))
                array_push(&keys, xstrdup(profile_string(profile, label->key)));
            seen[label->key] = true;
        }
    }
    free(seen);
    array_sort(&keys, compare_keys, NULL);
    return keys;
}

bool stats_check_key(const struct profile *profile, const char *by, struct error *err)
{
    string_list keys = *by ? stats_list_keys(profile) : (string_list){0};
    bool ok = !*by || string_list_has(&keys, by);
    text_buffer choices = {0};

    array_each (key, &keys)
        text_join(&choices, ", ", *key);
    if (!ok)
        error_format(err, "by: there is no label '%s'; these %s have %s", by,
                     profile_has_events(profile) ? "events" : "samples",
                     keys.count ? text_of(&choices) : "none");
    array_free(&choices);
    string_list_free(&keys);
    return ok;
}

static bool check_applies(const struct profile *profile, const char *by, struct error *err)
{
    if (!profile_has_events(profile))
        return error_set(err, "this profile has sums, not single events, so it cannot tell how long each one "
                              "took; that takes a Go execution trace, strace output or a request log");
    return stats_check_key(profile, by, err);
}

static uint32_t group_of_leaf(struct stats *stats, uint32_t node)
{
    const char *name = node == NONE ? "(no stack)" : result_label(stats->result, node);

    array_push(&stats->groups,
               (struct stats_group){.name = intern_string(&stats->names, name), .node = node});
    return (uint32_t)stats->groups.count - 1;
}

/* Label sets share a group where the value is the same, so here names are numbered like the groups. */
static uint32_t group_of_labels(struct stats *stats, uint32_t labels)
{
    const struct profile *profile = stats->result->profile;
    const struct label *found = tags_find_label(profile, labels, stats->by);
    char *name = found ? tags_spell_label(profile, found) : xformat("(no %s)", stats->by);
    uint32_t group = intern_string(&stats->names, name);

    if (group == stats->groups.count)
        array_push(&stats->groups, (struct stats_group){.name = group, .node = NONE, .label = found});
    free(name);
    return group;
}

static bool is_unfinished(const struct profile *profile, uint32_t labels)
{
    struct label_set set = profile_labels(profile, labels);

    array_each (label, &set)
        if (label->text != NONE && text_equal(profile_string(profile, label->text), UNFINISHED_TEXT) &&
            text_equal(profile_string(profile, label->key), UNFINISHED_KEY))
            return true;
    return false;
}

long double stats_duration(const struct stats *stats, const struct timed_event *event)
{
    return event->duration ||
                   !is_unfinished(stats->result->profile, stats->result->rows.items[event->row].labels)
               ? (long double)event->duration
               : NAN;
}

/* The events of a row of a packed profile all took some time, or all none. */
static void count_row(const struct stats *stats, struct event_run *run, uint32_t index)
{
    const struct row *row = &stats->result->rows.items[index];
    struct timed_event sum = {stats_knows(stats, FIGURE_TOTAL) ? pair_either(row->value) : 0, .row = index};
    size_t count = profile_singles_in(stats->result->profile, row->sample);

    run->count += count;
    run->untimed += isnan(stats_duration(stats, &sum)) ? count : 0;
    run->total += sum.duration;
    run->failed += stats_has_failed(stats, index);
}

/* Makes the groups, and counts the events of each run. A row that has none stays without a group. */
static bool group_rows(struct stats *stats, uint32_t *group_of_row, const struct progress *progress,
                       struct error *err)
{
    const struct result *result = stats->result;
    uint32_t *known =
        indices_new(*stats->by ? intern_count(&result->profile->label_sets) : result->nodes.count + 1);
    bool ok = true;

    for (uint32_t i = 0; ok && i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];

        ok = progress_step(progress, ACTIVITY, i, result->rows.count, err);
        if (pair_is_zero(result_row_count(result, row)))
            continue;

        uint32_t leaf = *stats->by ? NONE : stats_leaf(stats, i),
                 *group = &known[*stats->by ? row->labels : leaf + 1];
        enum side side = result_side(result, row->input);

        if (*group == NONE)
            *group = *stats->by ? group_of_labels(stats, row->labels) : group_of_leaf(stats, leaf);
        group_of_row[i] = *group;
        if (stats->row_of_sample)
            stats->row_of_sample[row->sample] = i;
        count_row(stats, &stats->groups.items[*group].sides[side], i);
        count_row(stats, &stats->all[side], i);
    }
    free(known);
    return ok;
}

/* Fills `by_group` in the order of the capture. */
static void list_events(struct stats *stats, const uint32_t *group_of_row)
{
    const struct result *result = stats->result;
    size_t items = stats->row_of_sample ? profile_count_singles(result->profile) : result->rows.count;

    for (uint32_t item = 0, *next = stats->by_group; item < items; item++)
        if (row_of(stats, item) != NONE && group_of_row[row_of(stats, item)] != NONE)
            *next++ = item;
}

/*
 * Sorts `by_group`, slowest first. A radix sort, since qsort would take seconds on a large capture, and could
 * not be cancelled. Durations are never negative.
 */
static bool sort_events(struct stats *stats, size_t count, const struct progress *progress, struct error *err)
{
    enum { BITS = 11, DIGITS = 1 << BITS, PLACES = 64 / BITS + 1 };
    uint32_t counts[PLACES][DIGITS] = {0}; /* of all digits but leading zeros */
    int places = 0;

    for (size_t i = 0; i < count; i++) {
        int place = 0;

        for (uint64_t rest = (uint64_t)duration_of(stats, stats->by_group[i]); rest; rest >>= BITS)
            counts[place++][rest % DIGITS]++;
        places = MAX(places, place);
    }
    for (int place = 0; place < places; place++) {
        uint32_t *from = stats->by_group, *to = stats->by_side, starts[DIGITS] = {0};

        for (int digit = DIGITS - 1; digit > 0; digit--)
            starts[digit - 1] = starts[digit] + counts[place][digit];
        for (size_t i = 0; i < count; i++)
            to[starts[((uint64_t)duration_of(stats, from[i]) >> place * BITS) % DIGITS]++] = from[i];
        stats->by_group = to;
        stats->by_side = from;
        if (!progress_report(progress, ACTIVITY, -1, err))
            return false;
    }
    return true;
}

/* Gives the run its place, and empties it for filling. Returns the next place. */
static uint32_t *place_run(struct event_run *run, uint32_t *place)
{
    run->items = place;
    place += run->count;
    run->count = 0;
    return place;
}

/* Deals the sorted events out to the sides, and from there to the groups. */
static void fill_runs(struct stats *stats, const uint32_t *group_of_row, size_t count)
{
    const struct result *result = stats->result;
    uint32_t *place = stats->by_group;

    place_run(&stats->all[SIDE_BASE], place_run(&stats->all[SIDE_NEW], stats->by_side));
    for (size_t i = 0; i < count; i++) {
        struct event_run *run =
            &stats->all[result_side(result, result->rows.items[row_of(stats, place[i])].input)];

        run->items[run->count++] = place[i];
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        array_each (group, &stats->groups)
            place = place_run(&group->sides[side], place);
        array_each (item, &stats->all[side]) {
            struct event_run *run = &stats->groups.items[group_of_row[row_of(stats, *item)]].sides[side];

            run->items[run->count++] = *item;
        }
    }
}

static bool order_events(struct stats *stats, const uint32_t *group_of_row, const struct progress *progress,
                         struct error *err)
{
    size_t count = stats->all[SIDE_NEW].count + stats->all[SIDE_BASE].count;

    stats->by_group = xcalloc(count, sizeof *stats->by_group);
    stats->by_side = xcalloc(count, sizeof *stats->by_side);
    list_events(stats, group_of_row);
    if (!sort_events(stats, count, progress, err))
        return false;
    fill_runs(stats, group_of_row, count);
    return true;
}

/* It measures time, whatever else is selected, and keeps the events of both sides apart. */
static bool run_query(struct stats *stats, struct result_cache *cache, struct query query, struct error *err)
{
    uint32_t type;

    if (!result_find_type(cache->profile, query.sample_index, &type, err))
        return false;

    uint32_t duration = profile_event_types(cache->profile, type).duration;

    if (duration != NONE && duration != type)
        query.sample_index = profile_type_name(cache->profile, duration);
    if (result_has_base(cache->profile, &query))
        query = query_comparing(&query);
    query.mean = false;
    query.whole_events = *query.time || *query.base_time;
    return cache_get(cache, &query, &stats->result, err);
}

bool stats_gather(struct stats *stats, struct result_cache *cache, const struct query *query, const char *by,
                  struct error *err)
{
    *stats = (struct stats){.by = by};
    if (!check_applies(cache->profile, by, err) || !run_query(stats, cache, *query, err))
        return false;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        stats->seconds[side] = result_duration(stats->result, side) / 1e9;
    if (profile_is_packed(stats->result->profile))
        stats->row_of_sample = indices_new(stats->result->profile->samples.count);

    uint32_t *group_of_row = indices_new(stats->result->rows.count);
    bool ok = group_rows(stats, group_of_row, cache->progress, err) &&
              order_events(stats, group_of_row, cache->progress, err);

    free(group_of_row);
    return ok;
}

void stats_free(struct stats *stats)
{
    result_release(stats->result);
    array_free(&stats->groups);
    intern_free(&stats->names);
    free(stats->by_side);
    free(stats->by_group);
    free(stats->row_of_sample);
    *stats = (struct stats){0};
}

bool stats_knows(const struct stats *stats, enum figure figure)
{
    switch (figure) {
    case FIGURE_COUNT:
        return true;
    case FIGURE_RATE:
        return stats->seconds[SIDE_NEW] > 0 || stats->seconds[SIDE_BASE] > 0;
    case FIGURE_FAILED:
        return stats->result->event_types.failed != NONE;
    default:
        return stats->result->event_types.duration != NONE;
    }
}

/* By nearest rank: the shortest duration that this many percent of the events do not exceed. */
static long double percentile(const struct stats *stats, const struct event_run *run, size_t percent)
{
    size_t timed = run->count - run->untimed, rank = (timed * percent + 99) / 100;

    return timed ? (long double)duration_of(stats, run->items[timed - rank]) : NAN;
}

long double stats_figure(const struct stats *stats, const struct stats_group *group, enum side side,
                         enum figure figure)
{
    static const size_t percents[FIGURES] = {
        [FIGURE_MEDIAN] = 50, [FIGURE_P95] = 95, [FIGURE_P99] = 99, [FIGURE_MAX] = 100};
    const struct event_run *run = &group->sides[side];

    if (!stats_knows(stats, figure))
        return NAN;
    switch (figure) {
    case FIGURE_COUNT:
        return run->count;
    case FIGURE_RATE:
        return stats->seconds[side] > 0 ? (long double)run->count / stats->seconds[side] : NAN;
    case FIGURE_TOTAL:
        return run->total;
    case FIGURE_FAILED:
        return run->count ? (long double)run->failed / run->count : NAN;
    default:
        return percentile(stats, run, percents[figure]);
    }
}

long double stats_ratio(const struct stats *stats, const struct stats_group *group, enum figure figure)
{
    long double new = stats_figure(stats, group, SIDE_NEW, figure),
                base = stats_figure(stats, group, SIDE_BASE, figure);

    return base != 0 ? new / base : new > 0 ? INFINITY : NAN;
}

struct sized_group {
    struct stats_group group;
    double size;
};

static int compare_groups(const void *left, const void *right, void *stats)
{
    const struct sized_group *a = left, *b = right;
    int order = ORDER(b->size, a->size);

    order = order ? order : ORDER(b->group.sides[SIDE_NEW].count, a->group.sides[SIDE_NEW].count);
    return order ? order : strcmp(stats_name(stats, &a->group), stats_name(stats, &b->group));
}

static double figure_or_zero(const struct stats *stats, const struct stats_group *group, enum side side,
                             enum figure figure)
{
    double value = (double)stats_figure(stats, group, side, figure);

    return isnan(value) ? 0 : value;
}

void stats_sort(struct stats *stats, enum figure figure)
{
    ARRAY(struct sized_group) keys = {0};

    array_each (group, &stats->groups) {
        double change =
            figure_or_zero(stats, group, SIDE_NEW, figure) - figure_or_zero(stats, group, SIDE_BASE, figure);

        array_push(&keys, (struct sized_group){*group, *stats->by && !group->label ? -1 : fabs(change)});
    }
    array_sort(&keys, compare_groups, stats);
    for (size_t i = 0; i < keys.count; i++)
        stats->groups.items[i] = keys.items[i].group;
    array_free(&keys);
}
