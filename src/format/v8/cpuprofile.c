/* V8's .cpuprofile: a call tree, and the node that each sample hit. Its times are in microseconds. */
#include <math.h>

#include "format/stretches.h"
#include "format/v8/tree.h"
#include "profile/time.h"

struct hit {
    double time;
    size_t order;
    uint32_t node;
};

struct period {
    double start, end;
};

struct recording {
    const struct reading *reading;
    struct v8_tree listed, nested;
    struct number_list samples, deltas, timestamps;
    struct period outer, wrapped;

    /* Once all of it has come: */
    struct v8_tree *tree;
    bool is_old; /* it has a head and timestamps, and its start and end are in seconds */
    const struct number_list *times;
    double span;
    ARRAY(struct hit) late; /* samples that V8 wrote after later ones */
    double first, last;     /* times of samples */
    struct stretches timed; /* all the samples, or none */
    double hits, micros, length;
};

struct hit_cursor {
    struct number_cursor sample, time;
    size_t count;
    struct hit hit;
};

static const char *name_of_times(const struct recording *recording)
{
    return recording->is_old ? "timestamps" : "timeDeltas";
}

static bool next_hit(const struct recording *recording, struct hit_cursor *cursor, struct error *err)
{
    struct hit *hit = &cursor->hit;

    hit->order = cursor->count++;
    if (recording->times->count)
        hit->time = number_list_next(recording->times, &cursor->time) + (recording->is_old ? 0 : hit->time);
    return v8_tree_find(recording->tree, number_list_next(&recording->samples, &cursor->sample), &hit->node,
                        err) &&
           (isfinite(hit->time) || error_set(err, "corrupt: entry %zu of the %s is no usable number",
                                             cursor->count, name_of_times(recording))) &&
           progress_step(recording->reading->progress, "Indexing", hit->order, recording->samples.count, err);
}

static int compare_hits(const void *left, const void *right, void *context)
{
    const struct hit *a = left, *b = right;

    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->order, b->order);
}

static bool count_samples(struct recording *recording, struct error *err)
{
    size_t count = recording->samples.count;

    if (recording->times->count && recording->times->count != count)
        return error_set(err, "corrupt: %zu samples have %zu %s", count, recording->times->count,
                         name_of_times(recording));
    array_each (node, &recording->tree->nodes)
        node->weight = 0;
    recording->first = INFINITY;
    recording->last = -INFINITY;
    for (struct hit_cursor cursor = {0}; cursor.count < count;) {
        if (!next_hit(recording, &cursor, err))
            return false;
        recording->tree->nodes.items[cursor.hit.node].weight++;
        if (cursor.hit.time < recording->last)
            array_push(&recording->late, cursor.hit);
        recording->first = MIN(recording->first, cursor.hit.time);
        recording->last = MAX(recording->last, cursor.hit.time);
    }
    recording->hits = (double)count;
    return progress_sort(&recording->late, compare_hits, NULL, recording->reading->progress, err);
}

static bool count_hits(struct recording *recording, struct error *err)
{
    struct v8_tree *tree = recording->tree;

    for (size_t i = 0; i < tree->nodes.count; i++) {
        double *hits = &tree->nodes.items[i].weight;

        if (*hits < 0)
            return error_set(err, "corrupt: node %.15g has a negative hitCount", v8_tree_id(tree, i));
        *hits = isnan(*hits) ? 0 : round(*hits);
        recording->hits += *hits;
    }
    return true;
}

static double start_of_samples(const struct recording *recording)
{
    return recording->is_old ? recording->first : fmin(recording->first, 0);
}

/* The old form's end is in whole seconds or on another clock, so there the last sample is an average one. */
static double end_of_samples(const struct recording *recording)
{
    if (!recording->is_old && recording->span >= recording->last)
        return recording->span;
    return recording->last + (recording->last - recording->first) / fmax(recording->hits - 1, 1);
}

/* A sample lasts until the next one. */
static void follow_hit(struct recording *recording, const uint32_t *joined, struct hit *previous,
                       struct hit hit)
{
    if (previous->node != NONE)
        stretches_add(&recording->timed, joined[previous->node],
                      (previous->time - start_of_samples(recording)) * 1e3,
                      (hit.time - previous->time) * 1e3);
    *previous = hit;
}

static bool time_samples(struct recording *recording, const uint32_t *joined, struct error *err)
{
    struct hit previous = {.time = -INFINITY, .node = NONE};
    size_t late = 0;

    for (struct hit_cursor cursor = {0}; cursor.count < recording->samples.count;) {
        if (!next_hit(recording, &cursor, err))
            return false;
        if (cursor.hit.time < previous.time)
            continue;
        while (late < recording->late.count && recording->late.items[late].time < cursor.hit.time)
            follow_hit(recording, joined, &previous, recording->late.items[late++]);
        follow_hit(recording, joined, &previous, cursor.hit);
    }
    follow_hit(recording, joined, &previous, (struct hit){.time = end_of_samples(recording)});
    stretches_end(&recording->timed, recording->reading);
    return true;
}

static bool weigh(struct recording *recording, struct error *err)
{
    struct period period = isnan(recording->wrapped.start) ? recording->outer : recording->wrapped;

    recording->span = fmax(period.end - period.start, 0) * (recording->is_old ? 1e6 : 1);
    if (!(recording->samples.count ? count_samples(recording, err) : count_hits(recording, err)))
        return false;
    if (recording->samples.count && recording->times->count)
        recording->micros = end_of_samples(recording) - recording->first;

    bool has_times = recording->micros > 0;

    recording->length = fmax(recording->span, has_times ? recording->last - start_of_samples(recording) : 0);
    if (fmax(recording->hits, fmax(recording->length, recording->micros) * 1e3) > JSON_MAX_TOTAL)
        return error_set(err, "corrupt: its total is too large");
    if (!has_times && recording->hits > 0)
        recording->micros = recording->span;

    uint32_t *joined = v8_tree_join_equal_paths(recording->tree);
    bool ok = !has_times || time_samples(recording, joined, err);

    free(joined);
    return ok;
}

/* Rounding the running sum keeps the total. */
static int64_t take_nanos(double *sum, double nanos)
{
    int64_t before = llround(*sum);

    *sum += nanos;
    return llround(*sum) - before;
}

static void add_node(const struct recording *recording, size_t index, double *nanos)
{
    struct builder *builder = recording->reading->builder;
    const struct v8_node *node = &recording->tree->nodes.items[index];
    struct sample sample = {.stack = node->stack};
    uint32_t first = stretches_first(&recording->timed, index);

    if (first == NONE) {
        int64_t wall = take_nanos(nanos, recording->micros * node->weight / recording->hits * 1e3);

        builder_sample(builder, sample, (int64_t[]){llround(node->weight), node->is_idle ? 0 : wall, wall});
    }
    for (uint32_t i = first; i != NONE; i = recording->timed.all.items[i].next) {
        const struct stretch *stretch = &recording->timed.all.items[i];
        int64_t wall = take_nanos(nanos, stretch->length);

        builder_sample_at(builder, sample, (int64_t[]){stretch->count, node->is_idle ? 0 : wall, wall},
                          llround(stretch->start));
    }
}

static void add_samples(const struct recording *recording)
{
    struct builder *builder = recording->reading->builder;
    double nanos = 0;

    builder_type(builder, "samples", "count");
    if (recording->micros > 0 || recording->hits == 0) {
        builder_type(builder, "cpu", "nanoseconds");
        builder_type(builder, "wall", "nanoseconds");
        builder->profile->default_type = builder_string(builder, "cpu");
    }
    builder_input(builder, (struct input){.name = builder_string(builder, recording->reading->name),
                                          .duration_nanos = llround(recording->length * 1e3)});
    for (size_t i = 0; i < recording->tree->nodes.count; i++)
        if (recording->tree->nodes.items[i].weight > 0)
            add_node(recording, i, &nanos);
    builder_end_timed_sums(builder, SINCE_START);
}

static void free_hits(struct recording *recording)
{
    number_list_free(&recording->samples);
    number_list_free(&recording->deltas);
    number_list_free(&recording->timestamps);
    array_free(&recording->late);
}

static bool finish_recording(void *state, const struct json_ending *ending, struct error *err)
{
    struct recording *recording = state;

    recording->is_old = !recording->listed.nodes.count;
    recording->tree = recording->is_old ? &recording->nested : &recording->listed;
    recording->times = recording->is_old ? &recording->timestamps : &recording->deltas;
    if (recording->is_old &&
        (!recording->nested.nodes.count || isnan(array_last(&recording->nested.nodes).weight)))
        return reading_decline(err);
    if (!v8_tree_link(recording->tree, err) || !weigh(recording, err))
        return false;
    free_hits(recording);
    if (!v8_tree_make_stacks(recording->tree, err))
        return false;
    add_samples(recording);
    return true;
}

static void *open_recording(const struct reading *reading)
{
    struct recording *recording = xcalloc(1, sizeof *recording);

    recording->reading = reading;
    recording->listed = recording->nested = (struct v8_tree){.reading = reading, .weight_key = "hitCount"};
    recording->outer = recording->wrapped = (struct period){NAN, NAN};
    return recording;
}

static void close_recording(void *state)
{
    struct recording *recording = state;

    free_hits(recording);
    v8_tree_free(&recording->listed);
    v8_tree_free(&recording->nested);
    stretches_free(&recording->timed);
    free(recording);
}

static bool take_listed(void *state, const struct json *node, struct error *err)
{
    struct v8_tree *tree = &((struct recording *)state)->listed;

    if (!tree->nodes.count && !json_member(node, "callFrame"))
        return reading_decline(err);
    return v8_tree_add_listed(tree, node, err);
}

static void begin_nested(void *state)
{
    v8_tree_begin_nested(&((struct recording *)state)->nested);
}

/* A .heapprofile has a head too, whose nodes have sizes. */
static bool take_nested(void *state, const struct json *node, struct error *err)
{
    v8_tree_add_nested(&((struct recording *)state)->nested, node);
    return !json_member(node, "selfSize") || json_member(node, "hitCount") || reading_decline(err);
}

static bool take_sample(void *state, const struct json *id, struct error *err)
{
    number_list_add(&((struct recording *)state)->samples, json_number(id));
    return true;
}

static bool take_delta(void *state, const struct json *delta, struct error *err)
{
    number_list_add(&((struct recording *)state)->deltas, json_number(delta));
    return true;
}

static bool take_timestamp(void *state, const struct json *time, struct error *err)
{
    number_list_add(&((struct recording *)state)->timestamps, json_number(time));
    return true;
}

static bool set_bound(struct period *period, const struct json *time)
{
    *(text_equal(time->key, "startTime") ? &period->start : &period->end) = json_number(time);
    return true;
}

static bool take_outer_bound(void *state, const struct json *time, struct error *err)
{
    return set_bound(&((struct recording *)state)->outer, time);
}

static bool take_wrapped_bound(void *state, const struct json *time, struct error *err)
{
    return set_bound(&((struct recording *)state)->wrapped, time);
}

static const struct json_route routes[] = {
    V8_ROUTES("nodes[]", .take = take_listed),
    V8_ROUTES("head", .take = take_nested, .begin = begin_nested),
    V8_ROUTES("head.children[]...", .take = take_nested, .begin = begin_nested),
    V8_ROUTES("samples[]", .take = take_sample),
    V8_ROUTES("timeDeltas[]", .take = take_delta),
    V8_ROUTES("timestamps[]", .take = take_timestamp),
    V8_WRAPPED_ROUTES("startTime", .take = take_wrapped_bound),
    V8_WRAPPED_ROUTES("endTime", .take = take_wrapped_bound),
    {.path = "startTime", .take = take_outer_bound},
    {.path = "endTime", .take = take_outer_bound},
    {0},
};

static const struct json_format format = {
    .routes = routes, .open = open_recording, .finish = finish_recording, .close = close_recording};

static enum claim detect_v8(const char *head, size_t size)
{
    enum claim as_list = json_claim(head, size, "\"callFrame\"", "\"timeDeltas\"");
    enum claim as_nested = json_claim(head, size, "\"callUID\"", "\"hitCount\"");
    enum claim claim = MAX(as_list, as_nested);

    /* Heap profiles and the events of a trace have call frames too. */
    if (claim == CLAIM_SURE &&
        (head_mentions(head, size, "\"selfSize\":") || head_mentions(head, size, "\"ph\":")))
        return CLAIM_MAYBE;
    return claim;
}

const struct reader v8_reader = {"V8 cpuprofile", detect_v8, .json = &format, .preview = PREVIEW_WHOLE,
                                 .has_header = true};
