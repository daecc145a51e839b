/* speedscope's JSON: shared frames, and profiles that list either samples or open and close events. */
#include <math.h>

#include "format/call_paths.h"
#include "format/json_formats.h"
#include "format/speedscope/tallies.h"

/* How many open frames a close may reach past. Each costs work, so there must be an end to it. */
#define MAX_OVERLAP 32

static const struct weight_unit {
    const char *name;
    enum quantity_kind kind;
    double scale;
} weight_units[] = {
    {"none", KIND_COUNT, 1},       {"samples", KIND_COUNT, 1},       {"bytes", KIND_SPACE, 1},
    {"nanoseconds", KIND_TIME, 1}, {"microseconds", KIND_TIME, 1e3}, {"milliseconds", KIND_TIME, 1e6},
    {"seconds", KIND_TIME, 1e9},
};

struct importer {
    const struct reading *reading;
    index_list frames; /* the location of each */
    struct call_paths paths;
    index_list listed; /* the frames of one sample, leaf first */
    struct tallies tallies;
    double total;
    /* The first of each oddity, for a warning: */
    const char *unknown_unit;
    uint32_t unclosed, overlapping; /* locations, or NONE */
    /* Of the profile being read: */
    const struct weight_unit *unit;
    uint32_t labels;
    double now;         /* in its unit */
    uint32_t open;      /* the path of the frames that are open */
    uint32_t outliving; /* a frame that is still open though its caller has just closed, or NONE */
};

static void add_frames(struct importer *importer, const struct json *frames)
{
    struct builder *builder = importer->reading->builder;

    for (size_t i = 0; i < json_count(frames); i++) {
        const struct json *frame = json_item(frames, i);
        struct function function = {.name = builder_string(builder, json_text(json_member(frame, "name"))),
                                    .file = builder_string(builder, json_text(json_member(frame, "file")))};
        struct line line = {.function = builder_function(builder, function),
                            .number = json_position(json_number(json_member(frame, "line"))),
                            .column = json_position(json_number(json_member(frame, "col")))};

        array_push(&importer->frames, builder_location(builder, NONE, 0, &line, 1));
    }
}

static bool find_frame(const struct importer *importer, const struct json *reference, uint32_t *location,
                       struct error *err)
{
    double index = json_number(reference);

    if (!(index >= 0 && index < (double)importer->frames.count && index == floor(index)))
        return error_set(err, "there is no frame %.15g", index);
    *location = importer->frames.items[(size_t)index];
    return true;
}

/* From now on. */
static bool charge(struct importer *importer, uint32_t stack, double weight, struct error *err)
{
    if (!(weight >= 0))
        return error_set(err, "its weight is negative or not a number");
    weight *= importer->unit->scale;
    importer->total += weight;
    if (importer->total > JSON_MAX_TOTAL)
        return error_set(err, "the total is too large");
    tallies_add(&importer->tallies, (struct sample){stack, importer->labels, 0}, importer->unit->kind, weight,
                importer->now * importer->unit->scale);
    return json_check_stacks(importer->reading, err);
}

static bool read_sample(struct importer *importer, const struct json *stack, double weight, struct error *err)
{
    if (!json_is(stack, JSON_LIST))
        return error_set(err, "it is not a list of frames");
    importer->listed.count = 0;
    for (size_t i = json_count(stack); i-- > 0;) {
        uint32_t location;

        if (!find_frame(importer, json_item(stack, i), &location, err))
            return false;
        array_push(&importer->listed, location);
    }
    return charge(importer,
                  builder_stack(importer->reading->builder, importer->listed.items, importer->listed.count),
                  weight, err);
}

static bool read_sampled(struct importer *importer, const struct json *profile, struct error *err)
{
    const struct json *samples = json_member(profile, "samples"), *weights = json_member(profile, "weights");
    size_t count = json_count(samples);

    if (!json_is(samples, JSON_LIST))
        return error_set(err, "it has no list of samples");
    if (json_count(weights) != count)
        return error_set(err, "%zu samples have %zu weights", count, json_count(weights));
    importer->now = json_number(json_member(profile, "startValue"));
    importer->now = isnan(importer->now) ? 0 : importer->now;
    for (size_t i = 0; i < count; i++) {
        double weight = json_number(json_item(weights, i));

        if (!read_sample(importer, json_item(samples, i), weight, err))
            return error_wrap(err, "sample %zu", i + 1);
        importer->now += weight;
        if (!progress_step(importer->reading->progress, "Indexing", i, count, err))
            return false;
    }
    return true;
}

static bool charge_open_frames(struct importer *importer, double weight, struct error *err)
{
    uint32_t stack;

    if (importer->overlapping == NONE)
        importer->overlapping = importer->outliving;
    return importer->open == NONE ||
           (call_paths_stack(&importer->paths, importer->open, importer->reading->builder, &stack, err) &&
            charge(importer, stack, weight, err));
}

/* Producers that sort events by time alone may close a caller before its callees, which then stay open. */
static bool close_frame(struct importer *importer, uint32_t location, struct error *err)
{
    uint32_t callees[MAX_OVERLAP];
    size_t count = 0;

    if (importer->outliving == location)
        importer->outliving = NONE;
    for (uint32_t path = importer->open; path != NONE && count < MAX_OVERLAP;) {
        struct call_step step = call_paths_last_step(&importer->paths, path);

        path = step.caller;
        if (step.location != location) {
            callees[count++] = step.location;
            continue;
        }
        if (count)
            importer->outliving = callees[0];
        while (count)
            path = call_paths_enter(&importer->paths, path, callees[--count]);
        importer->open = path;
        return true;
    }
    return error_set(err, "it closes a frame that is not open, or not among the innermost %d", MAX_OVERLAP);
}

static bool read_event(struct importer *importer, const struct json *event, struct error *err)
{
    const char *type = json_text(json_member(event, "type"));
    double at = json_number(json_member(event, "at"));
    uint32_t location;

    if (!(at >= importer->now))
        return error_set(err, "its time is missing, or before that of the last");
    if (!find_frame(importer, json_member(event, "frame"), &location, err) ||
        (at > importer->now && !charge_open_frames(importer, at - importer->now, err)))
        return false;
    importer->now = at;
    if (text_equal(type, "C"))
        return close_frame(importer, location, err);
    if (!text_equal(type, "O"))
        return error_set(err, "its type is neither O nor C");
    importer->open = call_paths_enter(&importer->paths, importer->open, location);
    return true;
}

static bool read_evented(struct importer *importer, const struct json *profile, struct error *err)
{
    const struct json *events = json_member(profile, "events");
    double end = json_number(json_member(profile, "endValue"));

    if (!json_is(events, JSON_LIST))
        return error_set(err, "it has no list of events");
    importer->now = -INFINITY;
    importer->open = importer->outliving = NONE;
    for (size_t i = 0; i < json_count(events); i++) {
        if (!read_event(importer, json_item(events, i), err))
            return error_wrap(err, "event %zu", i + 1);
        if (!progress_step(importer->reading->progress, "Indexing", i, json_count(events), err))
            return false;
    }
    if (importer->open != NONE && importer->unclosed == NONE)
        importer->unclosed = call_paths_last_step(&importer->paths, importer->open).location;
    return !(end > importer->now) || charge_open_frames(importer, end - importer->now, err);
}

static bool read_profile(struct importer *importer, const struct json *profile, struct error *err)
{
    struct builder *builder = importer->reading->builder;
    const char *type = json_text(json_member(profile, "type")),
               *unit = json_text(json_member(profile, "unit"));
    struct label label = {.key = builder_string(builder, "profile"),
                          .text = builder_string(builder, json_text(json_member(profile, "name")))};

    importer->labels = builder_labels(builder, &label, label.text != EMPTY_STRING);
    importer->unit = NULL;
    for (size_t i = 0; i < COUNT_OF(weight_units); i++)
        if (text_equal(weight_units[i].name, *unit ? unit : "none"))
            importer->unit = &weight_units[i];
    if (!importer->unit) {
        importer->unit = &weight_units[0];
        importer->unknown_unit = unit;
    }
    importer->tallies.used[importer->unit->kind] = true;
    if (importer->unit->kind == KIND_TIME) {
        tallies_cover(&importer->tallies,
                      json_number(json_member(profile, "startValue")) * importer->unit->scale);
        tallies_cover(&importer->tallies,
                      json_number(json_member(profile, "endValue")) * importer->unit->scale);
    }
    if (text_equal(type, "sampled"))
        return read_sampled(importer, profile, err);
    if (text_equal(type, "evented"))
        return read_evented(importer, profile, err);
    return error_set(err, "its type is neither sampled nor evented");
}

static const char *frame_name(const struct importer *importer, const struct json *frames, uint32_t location)
{
    size_t index = 0;

    while (importer->frames.items[index] != location)
        index++;
    return json_text(json_member(json_item(frames, index), "name"));
}

static void warn_of_oddities(const struct importer *importer, const struct json *frames)
{
    const struct reading *reading = importer->reading;

    if (importer->unknown_unit)
        reading_warn(reading, "weights in the unknown unit \"%.40s\" are shown as counts",
                     importer->unknown_unit);
    if (importer->unclosed != NONE)
        reading_warn(reading, "%.80s is never closed; open frames count until the end of their profile",
                     frame_name(importer, frames, importer->unclosed));
    if (importer->overlapping != NONE)
        reading_warn(reading,
                     "%.80s stays open after its caller closes; such frames go on under those that remain",
                     frame_name(importer, frames, importer->overlapping));
}

static bool read_speedscope(const struct reading *reading, const struct json *root, struct error *err)
{
    const struct json *profiles = json_member(root, "profiles");
    struct importer importer = {.reading = reading, .unclosed = NONE, .overlapping = NONE};
    const struct json *frames = json_member(json_member(root, "shared"), "frames");

    if (!json_is(profiles, JSON_LIST) || !json_member(root, "shared"))
        return reading_decline(err);

    bool ok = json_count(profiles) || error_set(err, "the speedscope file holds no profiles");

    add_frames(&importer, frames);
    for (size_t i = 0; ok && i < json_count(profiles); i++)
        ok = read_profile(&importer, json_item(profiles, i), err) || error_wrap(err, "profile %zu", i + 1);
    if (ok) {
        warn_of_oddities(&importer, frames);
        tallies_finish(&importer.tallies, reading);
    }
    array_free(&importer.frames);
    tallies_free(&importer.tallies);
    array_free(&importer.listed);
    call_paths_free(&importer.paths);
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
    return read_speedscope(((struct whole *)state)->reading, ((struct whole *)state)->root, err);
}

static void close_whole(void *state)
{
    free(((struct whole *)state)->root);
    free(state);
}

static const struct json_route routes[] = {{.path = "", .take = take_whole}, {0}};
static const struct json_format format = {
    .routes = routes, .open = open_whole, .finish = finish_whole, .close = close_whole};

static enum claim detect_speedscope(const char *head, size_t size)
{
    enum claim by_schema = json_claim(head, size, "speedscope.app/file-format", "\"frames\"");
    enum claim by_profile = json_claim(head, size, "\"startValue\"", "\"profiles\"");

    return MAX(by_schema, by_profile);
}

const struct reader speedscope_reader = {"speedscope", detect_speedscope, .json = &format,
                                         .preview = PREVIEW_WHOLE, .has_header = true};
