/* V8's .cpuprofile: a call tree, and the node that each sample hit. Its times are in microseconds. */
#include <math.h>

#include "format/v8/tree.h"
#include "profile/time.h"

struct hit {
    double time, micros;
    uint32_t order, node;
};

struct recording {
    const struct reading *reading;
    const struct json *json;
    bool is_old; /* it has a head and timestamps, and its start and end are in seconds */
    double span;
    struct v8_tree tree;
    ARRAY(struct hit) timed; /* all the samples, or none */
    double hits, micros;
};

static int compare_hits(const void *left, const void *right)
{
    const struct hit *a = left, *b = right;

    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->order, b->order);
}

/* A sample lasts until the next one. V8 writes some out of order. */
static void time_hits(struct recording *recording, struct hit *hits, size_t count)
{
    qsort(hits, count, sizeof *hits, compare_hits);

    double first = hits[0].time, last = hits[count - 1].time, end = recording->span;

    /* The old form's end is in whole seconds or on another clock, so there the last sample is an average one.
     */
    if (recording->is_old || end < last)
        end = count > 1 ? last + (last - first) / (double)(count - 1) : last;

    double start = recording->is_old ? first : fmin(first, 0);

    for (size_t i = 0; i < count; i++) {
        hits[i].micros = (i + 1 < count ? hits[i + 1].time : end) - hits[i].time;
        hits[i].time -= start;
    }
    recording->micros = end - first;
    recording->timed.count = recording->micros > 0 ? count : 0;
}

static bool count_samples(struct recording *recording, const struct json *samples, struct error *err)
{
    const char *field = recording->is_old ? "timestamps" : "timeDeltas";
    const struct json *times = json_member(recording->json, field);
    size_t count = json_count(samples);

    if (json_count(times) && json_count(times) != count)
        return error_set(err, "corrupt: %zu samples have %zu %s", count, json_count(times), field);

    array_reserve(&recording->timed, count);

    struct hit *hits = recording->timed.items;
    bool ok = true;

    for (uint32_t i = 0; ok && i < count; i++) {
        hits[i] = (struct hit){.order = i};
        if (json_count(times))
            hits[i].time =
                json_number(json_item(times, i)) + (i && !recording->is_old ? hits[i - 1].time : 0);
        ok = v8_tree_find(&recording->tree, json_item(samples, i), &hits[i].node, err) &&
             (isfinite(hits[i].time) ||
              error_set(err, "corrupt: entry %u of the %s is no usable number", i + 1, field));
        if (ok)
            recording->tree.nodes.items[hits[i].node].hits++;
    }
    recording->hits = (double)count;
    if (ok && json_count(times))
        time_hits(recording, hits, count);
    return ok;
}

static bool count_hits(struct recording *recording, struct error *err)
{
    array_each (node, &recording->tree.nodes) {
        double hits = json_number(json_member(node->json, "hitCount"));

        if (hits < 0)
            return error_set(err, "corrupt: node %.15g has a negative hitCount", v8_node_id(node));
        node->hits = isnan(hits) ? 0 : round(hits);
        recording->hits += node->hits;
    }
    return true;
}

/*
 * Nodes that differ only in their ids become one, or every report would walk the stack for each. Returns a
 * new array with the one that each has joined.
 */
static uint32_t *join_equal_paths(struct v8_tree *tree)
{
    struct interner seen = {0};
    index_list firsts = {0};
    uint32_t *joined = indices_new(tree->nodes.count);

    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        struct v8_node *node = &tree->nodes.items[i];
        uint32_t index = intern(&seen, &node->path, sizeof node->path);

        if (index >= firsts.count) {
            array_push(&firsts, joined[i] = i);
            continue;
        }
        joined[i] = firsts.items[index];
        tree->nodes.items[joined[i]].hits += node->hits;
        node->hits = 0;
    }
    intern_free(&seen);
    array_free(&firsts);
    return joined;
}

/* Gives the first hit of each node, and the next hit of the same node in each `order`. A new array. */
static uint32_t *chain_hits(struct recording *recording)
{
    uint32_t *joined = join_equal_paths(&recording->tree), *firsts = indices_new(recording->tree.nodes.count);

    for (uint32_t i = (uint32_t)recording->timed.count; i-- > 0;) {
        struct hit *hit = &recording->timed.items[i];

        hit->order = firsts[joined[hit->node]];
        firsts[joined[hit->node]] = i;
    }
    free(joined);
    return firsts;
}

/* Rounding the running sum keeps the total. */
static int64_t take_nanos(double *sum, double micros)
{
    int64_t before = llround(*sum);

    *sum += micros * 1e3;
    return llround(*sum) - before;
}

static void add_node(const struct recording *recording, const struct v8_node *node, struct sample sample,
                     uint32_t first_hit, double *nanos)
{
    struct builder *builder = recording->reading->builder;

    if (first_hit == NONE) {
        int64_t wall = take_nanos(nanos, recording->micros * node->hits / recording->hits);

        builder_sample(builder, sample, (int64_t[]){llround(node->hits), node->is_idle ? 0 : wall, wall});
    }
    for (uint32_t i = first_hit; i != NONE; i = recording->timed.items[i].order) {
        const struct hit *hit = &recording->timed.items[i];
        int64_t wall = take_nanos(nanos, hit->micros);

        builder_sample_at(builder, sample, (int64_t[]){1, node->is_idle ? 0 : wall, wall},
                          llround(hit->time * 1e3));
    }
}

static bool add_samples(struct recording *recording, struct error *err)
{
    const struct reading *reading = recording->reading;
    struct v8_tree *tree = &recording->tree;
    uint32_t *first_hits = chain_hits(recording);
    double nanos = 0;
    bool ok = true;

    for (size_t i = 0; ok && i < tree->nodes.count; i++) {
        const struct v8_node *node = &tree->nodes.items[i];
        struct sample sample = {0};

        if (node->hits == 0)
            continue;
        ok = call_paths_stack(&tree->paths, node->path, reading->builder, &sample.stack, err) &&
             json_check_stacks(reading, err) &&
             progress_step(reading->progress, "Indexing", i, tree->nodes.count, err);
        if (ok)
            add_node(recording, node, sample, first_hits[i], &nanos);
    }
    builder_end_timed_sums(reading->builder, SINCE_START);
    free(first_hits);
    return ok;
}

static bool weigh(struct recording *recording, struct error *err)
{
    struct builder *builder = recording->reading->builder;
    const struct json *root = recording->json, *samples = json_member(root, "samples");
    double span = json_number(json_member(root, "endTime")) - json_number(json_member(root, "startTime"));

    span = recording->span = fmax(span, 0) * (recording->is_old ? 1e6 : 1);
    if (!(json_count(samples) ? count_samples(recording, samples, err) : count_hits(recording, err)))
        return false;

    double length = recording->timed.count ? fmax(span, array_last(&recording->timed).time) : span;

    if (fmax(recording->hits, fmax(length, recording->micros) * 1e3) > JSON_MAX_TOTAL)
        return error_set(err, "corrupt: its total is too large");
    if (recording->micros == 0 && recording->hits > 0)
        recording->micros = span;
    builder_type(builder, "samples", "count");
    if (recording->micros > 0 || recording->hits == 0) {
        builder_type(builder, "cpu", "nanoseconds");
        builder_type(builder, "wall", "nanoseconds");
        builder->profile->default_type = builder_string(builder, "cpu");
    }
    builder_input(builder, (struct input){.name = builder_string(builder, recording->reading->name),
                                          .duration_nanos = llround(length * 1e3)});
    return true;
}

static bool read_v8(const struct reading *reading, const struct json *root, struct error *err)
{
    /* The inspector's reply to Profiler.stop is often saved with its wrapping. */
    if (json_member(root, "result"))
        root = json_member(root, "result");
    if (json_member(root, "profile"))
        root = json_member(root, "profile");

    const struct json *list = json_member(root, "nodes"), *head = json_member(root, "head");
    bool is_listed = json_member(json_item(list, 0), "callFrame");

    /* A .heapprofile has a head too, whose nodes have sizes. */
    if (!is_listed && !json_member(head, "hitCount"))
        return reading_decline(err);

    struct recording recording = {reading, root, !is_listed, .tree.builder = reading->builder};
    bool ok = (is_listed ? v8_tree_read_list(&recording.tree, list, err)
                         : v8_tree_read_nested(&recording.tree, head, err)) &&
              weigh(&recording, err) && add_samples(&recording, err);

    v8_tree_free(&recording.tree);
    array_free(&recording.timed);
    return ok;
}

struct whole {
    const struct reading *reading;
    struct json *root;
};

static void *open_whole(const struct reading *reading)
{
    struct whole *whole = xcalloc(1, sizeof *whole);

    whole->reading = reading;
    return whole;
}

static bool take_whole(void *state, const struct json *root, struct error *err)
{
    ((struct whole *)state)->root = memcpy(xcalloc(root->size, 1), root, root->size);
    return true;
}

static bool finish_whole(void *state, const struct json_ending *ending, struct error *err)
{
    return read_v8(((struct whole *)state)->reading, ((struct whole *)state)->root, err);
}

static void close_whole(void *state)
{
    free(((struct whole *)state)->root);
    free(state);
}

static const struct json_route routes[] = {{.path = "", .take = take_whole}, {0}};
static const struct json_format format = {
    .routes = routes, .open = open_whole, .finish = finish_whole, .close = close_whole};

static enum claim detect_v8(const char *head, size_t size)
{
    enum claim as_list = json_claim(head, size, "\"callFrame\"", "\"timeDeltas\"");
    enum claim as_nested = json_claim(head, size, "\"callUID\"", "\"hitCount\"");

    return MAX(as_list, as_nested);
}

const struct reader v8_reader = {"V8 cpuprofile", detect_v8, .json = &format, .preview = PREVIEW_WHOLE,
                                 .has_header = true};
