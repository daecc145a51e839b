#include "format/chrome_trace/v8_samples.h"

#include "format/v8/tree.h"

/* V8 writes some samples out of order, but none by as many places as this. */
#define DISORDER ((size_t)1024)

struct chrome_node {
    uint32_t parent;
    uint32_t location; /* NONE for (root) */
    uint32_t visitor;  /* the node whose climb first passed here */
    uint32_t path;
    bool is_described, is_idle;
};

/* As small as can be: its text is only a few bytes too. */
struct hit {
    uint32_t place;
    int32_t micros; /* since the one before */
};

struct chunk {
    int64_t time;
    size_t first, end; /* of the hits */
};

struct chrome_recording {
    uint32_t thread;
    bool has_start;
    int64_t start, length;
    ARRAY(struct chunk) chunks;
    ARRAY(struct hit) hits;
};

/* Chunks come on the profiler's own thread. An id may be used again once its recording is over. */
static uint32_t find_recording(struct chrome_v8 *v8, const struct chrome_event *event, bool is_start)
{
    struct short_text room;
    uint32_t pid = builder_string(v8->threads->builder, json_scalar(event->pid, &room));
    uint32_t id =
        intern_pair(&v8->ids, pid, builder_string(v8->threads->builder, json_scalar(event->id, &room)));

    if (id == v8->current.count)
        array_push(&v8->current, NONE);

    uint32_t *current = &v8->current.items[id];

    if (*current == NONE || (is_start && v8->recordings.items[*current].has_start)) {
        *current = (uint32_t)v8->recordings.count;
        array_push(&v8->recordings,
                   (struct chrome_recording){.thread = chrome_threads_find(v8->threads, event)});
    }
    return *current;
}

static bool find_node(struct chrome_v8 *v8, uint32_t recording, const struct json *id, uint32_t *node,
                      struct error *err)
{
    int64_t key[2] = {recording};

    if (!json_int64(id, &key[1]))
        return error_set(err, "a node's id is not a whole number");
    if ((*node = intern(&v8->node_ids, key, sizeof key)) == v8->nodes.count)
        array_push(&v8->nodes, (struct chrome_node){.parent = NONE, .visitor = NONE});
    return true;
}

static bool add_node(struct chrome_v8 *v8, uint32_t recording, const struct json *json, struct error *err)
{
    const struct json *frame = json_member(json, "callFrame"), *parent = json_member(json, "parent");
    uint32_t index, other = NONE, location = v8_frame_location(v8->threads->builder, frame);

    if (!find_node(v8, recording, json_member(json, "id"), &index, err) ||
        (parent && !find_node(v8, recording, parent, &other, err)))
        return false;

    struct chrome_node *node = &v8->nodes.items[index];

    if (!frame)
        return error_set(err, "a node has no callFrame");
    if (node->is_described && node->location != location)
        return error_set(err, "two nodes have the id %.15g", json_number(json_member(json, "id")));
    node->parent = parent ? other : node->parent;
    node->location = location;
    node->is_described = true;
    node->is_idle = text_equal(json_text(json_member(frame, "functionName")), "(idle)");
    json_each (child, json_member(json, "children")) {
        if (!find_node(v8, recording, child, &other, err))
            return false;
        v8->nodes.items[other].parent = index;
    }
    return true;
}

static bool add_chunk(struct chrome_v8 *v8, uint32_t index, int64_t time, const struct json *profile,
                      const struct json *timing, struct error *err)
{
    struct chrome_recording *recording = &v8->recordings.items[index];
    const struct json *samples = json_member(profile, "samples"), *lines = json_member(timing, "lines");
    const struct json *deltas = json_member(timing, "timeDeltas");
    const struct json *delta = json_first(deltas, JSON_LIST), *line = json_first(lines, JSON_LIST);
    size_t first = recording->hits.count;

    json_each (node, json_member(profile, "nodes"))
        if (!add_node(v8, index, node, err))
            return false;
    if (json_count(samples) != json_count(deltas))
        return error_set(err, "%zu samples have %zu timeDeltas", json_count(samples), json_count(deltas));
    json_each (sample, samples) {
        int64_t micros, number = 0;
        uint32_t node;

        if (!find_node(v8, index, sample, &node, err))
            return false;
        if (!json_scaled(delta, 0, &micros) || micros != (int32_t)micros ||
            llabs(recording->length += micros * 1000) > CHROME_MAX_TIME / 4)
            return error_set(err, "one of its timeDeltas is no number, or too large a one");
        json_int64(line, &number);
        array_push(&recording->hits,
                   (struct hit){intern_pair(&v8->places, node, (uint32_t)json_position((double)number)),
                                (int32_t)micros});
        delta = json_next(deltas, delta);
        line = line ? json_next(lines, line) : NULL;
    }
    array_push(&recording->chunks, (struct chunk){time, first, recording->hits.count});
    if (!recording->has_start)
        recording->start = time - recording->length;
    return true;
}

/* A CpuProfile event is a whole .cpuprofile. */
bool chrome_v8_add(struct chrome_v8 *v8, const struct chrome_event *event, struct error *err)
{
    const char *name = json_text(event->name);
    const struct json *data = json_member(event->args, "data"), *profile = json_member(data, "cpuProfile");
    bool is_whole = profile && text_equal(name, "CpuProfile");
    bool is_start = is_whole || (data && text_equal(name, "Profile"));
    int64_t time;

    if (!is_start && !(profile && text_equal(name, "ProfileChunk")))
        return true;
    if (!chrome_time(event->ts, "ts", &time, err))
        return false;

    uint32_t index = find_recording(v8, event, is_start);
    struct chrome_recording *recording = &v8->recordings.items[index];
    const struct json *timing = is_whole ? profile : data, *start = json_member(timing, "startTime");

    if (is_start) {
        recording->thread = chrome_threads_find(v8->threads, event);
        recording->has_start = true;
        if (!chrome_time(start ? start : event->ts, "startTime", &recording->start, err))
            return false;
    }
    return !profile || add_chunk(v8, index, time, profile, timing, err);
}

/* Climbs from each node to one that has its path, and gives paths on the way back. */
static bool find_paths(struct chrome_v8 *v8, struct call_paths *paths, const struct reading *reading,
                       struct error *err)
{
    struct chrome_node *nodes = v8->nodes.items;
    index_list climbed = {0};
    size_t unknown = 0;
    bool ok = true;

    for (uint32_t i = 0; ok && i < v8->nodes.count; i++) {
        uint32_t at = i;

        for (; at != NONE && nodes[at].visitor == NONE; at = nodes[at].parent) {
            nodes[at].visitor = i;
            array_push(&climbed, at);
        }
        ok = at == NONE || nodes[at].visitor != i || error_set(err, "corrupt: V8's nodes form a cycle");
        while (ok && climbed.count) {
            struct chrome_node *node = &nodes[climbed.items[--climbed.count]];
            uint32_t caller = node->parent == NONE ? NONE : nodes[node->parent].path;

            if (!node->is_described)
                node->location = builder_named_location(reading->builder, NONE, 0,
                                                        builder_string(reading->builder, "(unknown)"));
            unknown += !node->is_described;
            node->path = node->location == NONE ? caller : call_paths_enter(paths, caller, node->location);
        }
    }
    if (unknown)
        reading_warn(
            reading,
            "it lacks %zu of V8's nodes, as when the trace's buffer was full; they show as (unknown)",
            unknown);
    array_free(&climbed);
    return ok;
}

/* The path of a node, with its last frame at another line. */
static uint32_t path_at_line(const struct chrome_node *node, uint32_t number, struct call_paths *paths,
                             struct builder *builder)
{
    if (!number || node->location == NONE)
        return node->path;

    struct line line = {.function = profile_location(builder->profile, node->location)->lines[0].function,
                        .number = (int32_t)number};

    return call_paths_enter(paths, call_paths_last_step(paths, node->path).caller,
                            builder_location(builder, NONE, 0, &line, 1));
}

struct timed_hit {
    int64_t time;
    size_t order;
    uint32_t activity;
};

/* Passes on the hits of one recording in the order of their times. */
struct replay {
    struct chrome_v8 *v8;
    struct chrome_stretches *stretches;
    uint32_t *activities; /* for each place, or NONE */
    ARRAY(struct timed_hit) pending;
};

static uint32_t activity_of(struct replay *replay, uint32_t thread, uint32_t index)
{
    const uint32_t *place = intern_item(&replay->v8->places, index);
    const struct chrome_node *node = &replay->v8->nodes.items[place[0]];

    if (replay->activities[index] == NONE)
        replay->activities[index] = chrome_stretches_activity(
            replay->stretches,
            (struct chrome_activity){
                .path = path_at_line(node, place[1], &replay->stretches->paths, replay->v8->threads->builder),
                .thread = thread,
                .measure = node->is_idle ? MEASURE_IDLE : MEASURE_BUSY});
    return replay->activities[index];
}

static int compare_hits(const void *left, const void *right, void *context)
{
    const struct timed_hit *a = left, *b = right;

    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->order, b->order);
}

/* A sample lasts until the next one, so at least one must stay. */
static void pass_on(struct replay *replay, size_t staying)
{
    struct timed_hit *hits = replay->pending.items;
    size_t count = replay->pending.count - staying;

    array_sort(&replay->pending, compare_hits, NULL);
    for (size_t i = 0; i < count; i++)
        chrome_stretches_add(replay->stretches, hits[i].activity, hits[i].time, hits[i + 1].time);
    memmove(hits, hits + count, staying * sizeof *hits);
    replay->pending.count = staying;
}

static int compare_chunks(const void *left, const void *right, void *context)
{
    const struct chunk *a = left, *b = right;

    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->first, b->first);
}

static int64_t bounded(int64_t time)
{
    return CLAMP(time, -CHROME_MAX_TIME, CHROME_MAX_TIME);
}

static void replay_recording(struct replay *replay, struct chrome_recording *recording)
{
    int64_t time = bounded(recording->start);
    size_t order = 0;

    array_sort(&recording->chunks, compare_chunks, NULL);
    array_each (chunk, &recording->chunks) {
        for (size_t i = chunk->first; i < chunk->end; i++) {
            struct hit hit = recording->hits.items[i];

            time = bounded(time + (int64_t)hit.micros * 1000);
            array_push(&replay->pending,
                       (struct timed_hit){time, order++, activity_of(replay, recording->thread, hit.place)});
            if (replay->pending.count == 8 * DISORDER)
                pass_on(replay, DISORDER);
        }
    }
    if (!replay->pending.count)
        return;
    pass_on(replay, 1);

    /* Nothing says when the last one ends, so it is an average one. */
    struct timed_hit last = replay->pending.items[--replay->pending.count];

    chrome_stretches_add(replay->stretches, last.activity, last.time,
                         bounded(last.time + MAX(recording->length, 0) / (int64_t)MAX(order, 1)));
}

static int compare_recordings(const void *left, const void *right, void *context)
{
    const struct chrome_recording *a = left, *b = right;

    return a->thread != b->thread ? ORDER(a->thread, b->thread) : ORDER(a->start, b->start);
}

bool chrome_v8_finish(struct chrome_v8 *v8, struct chrome_stretches *stretches, const struct reading *reading,
                      struct error *err)
{
    struct replay replay = {v8, stretches, .activities = indices_new(intern_count(&v8->places))};
    const struct chrome_recording *previous = NULL;
    size_t doubled = 0;
    bool ok = find_paths(v8, &stretches->paths, reading, err);

    array_sort(&v8->recordings, compare_recordings, NULL);
    array_each (recording, &v8->recordings) {
        int64_t start = bounded(recording->start);

        if (!ok || !recording->hits.count)
            continue;
        /* Two profilers of one thread would count its time twice. */
        if (previous && previous->thread == recording->thread && recording->has_start &&
            recording->start + recording->length / 2 < previous->start + previous->length) {
            doubled++;
            continue;
        }
        chrome_stretches_cover(stretches, start, bounded(start + MAX(recording->length, 0)));
        replay_recording(&replay, recording);
        previous = recording;
        ok = progress_report(reading->progress, "Indexing", -1, err);
    }
    if (doubled)
        reading_warn(reading, "left out %zu of V8's profiles, as another covers the same thread and time",
                     doubled);
    free(replay.activities);
    array_free(&replay.pending);
    return ok;
}

void chrome_v8_free(struct chrome_v8 *v8)
{
    array_each (recording, &v8->recordings) {
        array_free(&recording->chunks);
        array_free(&recording->hits);
    }
    array_free(&v8->recordings);
    intern_free(&v8->ids);
    array_free(&v8->current);
    intern_free(&v8->node_ids);
    array_free(&v8->nodes);
    intern_free(&v8->places);
}
