/* V8's .cpuprofile: a call tree, and the node that each sample hit. Its times are in microseconds. */
#include <math.h>

#include "format/v8/tree.h"

#ifdef HAVE_JANSSON

struct recording {
    const struct reading *reading;
    const struct json_t *json;
    bool is_old; /* it has a head and timestamps, and its start and end are in seconds */
    double span;
    struct v8_tree tree;
    double hits, micros;
};

struct hit {
    double time;
    uint32_t order, node;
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
    for (size_t i = 0; i < count; i++)
        recording->tree.nodes.items[hits[i].node].micros +=
            (i + 1 < count ? hits[i + 1].time : end) - hits[i].time;
    recording->micros = end - first;
}

static bool count_samples(struct recording *recording, const struct json_t *samples, struct error *err)
{
    const char *field = recording->is_old ? "timestamps" : "timeDeltas";
    const struct json_t *times = json_member(recording->json, field);
    size_t count = json_count(samples);

    if (json_count(times) && json_count(times) != count)
        return error_set(err, "corrupt: %zu samples have %zu %s", count, json_count(times), field);

    struct hit *hits = xcalloc(count, sizeof *hits);
    bool ok = true;

    for (uint32_t i = 0; ok && i < count; i++) {
        hits[i].order = i;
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
    free(hits);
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

/* Nodes that differ only in their ids become one sample, or every report would walk the stack for each. */
static void join_equal_paths(struct v8_tree *tree)
{
    struct interner seen = {0};
    index_list firsts = {0};

    array_each (node, &tree->nodes) {
        uint32_t index = intern(&seen, &node->path, sizeof node->path);

        if (index >= firsts.count) {
            array_push(&firsts, (uint32_t)(node - tree->nodes.items));
            continue;
        }
        tree->nodes.items[firsts.items[index]].hits += node->hits;
        tree->nodes.items[firsts.items[index]].micros += node->micros;
        node->hits = node->micros = 0;
    }
    intern_free(&seen);
    array_free(&firsts);
}

static bool add_samples(struct recording *recording, struct error *err)
{
    const struct reading *reading = recording->reading;
    struct v8_tree *tree = &recording->tree;
    double nanos = 0;

    join_equal_paths(tree);
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const struct v8_node *node = &tree->nodes.items[i];
        int64_t before = llround(nanos); /* rounding the running sum keeps the total */
        struct sample sample = {0};

        if (node->hits == 0)
            continue;
        if (!call_paths_stack(&tree->paths, node->path, reading->builder, &sample.stack, err) ||
            !json_check_stacks(reading, err) ||
            !progress_step(reading->progress, "Indexing", i, tree->nodes.count, err))
            return false;
        nanos += node->micros * 1e3;

        int64_t wall = llround(nanos) - before;

        builder_sample(reading->builder, sample,
                       (int64_t[]){llround(node->hits), node->is_idle ? 0 : wall, wall});
    }
    return true;
}

static bool weigh(struct recording *recording, struct error *err)
{
    struct builder *builder = recording->reading->builder;
    const struct json_t *root = recording->json, *samples = json_member(root, "samples");
    double span = json_number(json_member(root, "endTime")) - json_number(json_member(root, "startTime"));

    span = recording->span = fmax(span, 0) * (recording->is_old ? 1e6 : 1);
    if (!(json_count(samples) ? count_samples(recording, samples, err) : count_hits(recording, err)))
        return false;
    if (fmax(recording->hits, fmax(span, recording->micros) * 1e3) > JSON_MAX_TOTAL)
        return error_set(err, "corrupt: its total is too large");
    if (recording->micros == 0 && recording->hits > 0) {
        recording->micros = span;
        array_each (node, &recording->tree.nodes)
            node->micros = span * node->hits / recording->hits;
    }
    builder_type(builder, "samples", "count");
    if (recording->micros > 0 || recording->hits == 0) {
        builder_type(builder, "cpu", "nanoseconds");
        builder_type(builder, "wall", "nanoseconds");
        builder->profile->default_type = builder_string(builder, "cpu");
    }
    builder->profile->duration_nanos = llround(span * 1e3);
    builder_input(builder, (struct input){.name = builder_string(builder, recording->reading->name),
                                          .duration_nanos = builder->profile->duration_nanos});
    return true;
}

static bool read_v8(const struct reading *reading, const struct json_t *root, struct error *err)
{
    /* The inspector's reply to Profiler.stop is often saved with its wrapping. */
    if (json_member(root, "result"))
        root = json_member(root, "result");
    if (json_member(root, "profile"))
        root = json_member(root, "profile");

    const struct json_t *list = json_member(root, "nodes"), *head = json_member(root, "head");
    bool is_listed = json_member(json_item(list, 0), "callFrame");

    /* A .heapprofile has a head too, whose nodes have sizes. */
    if (!is_listed && !json_member(head, "hitCount"))
        return reading_decline(err);

    struct recording recording = {reading, root, !is_listed, .tree.builder = reading->builder};
    bool ok = (is_listed ? v8_tree_read_list(&recording.tree, list, err)
                         : v8_tree_read_nested(&recording.tree, head, err)) &&
              weigh(&recording, err) && add_samples(&recording, err);

    v8_tree_free(&recording.tree);
    return ok;
}

#else
#define read_v8 NULL
#endif

static enum claim detect_v8(const char *head, size_t size)
{
    enum claim as_list = json_claim(head, size, "\"callFrame\"", "\"timeDeltas\"");
    enum claim as_nested = json_claim(head, size, "\"callUID\"", "\"hitCount\"");

    return MAX(as_list, as_nested);
}

const struct reader v8_reader = {"V8 cpuprofile", detect_v8, .read_document = read_v8,
                                 .preview = PREVIEW_WHOLE, .has_header = true};
