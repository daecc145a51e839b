/* speedscope's JSON: shared frames, and profiles that list either samples or open and close events. */
#include <math.h>

#include "format/call_paths.h"
#include "format/speedscope/document.h"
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
    const index_list *frames;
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

static bool find_frame(const struct importer *importer, double index, uint32_t *location, struct error *err)
{
    if (!(index >= 0 && index < (double)importer->frames->count && index == (double)(size_t)index))
        return error_set(err, "there is no frame %.15g", index);
    *location = importer->frames->items[(size_t)index];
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

static bool read_sample(struct importer *importer, const struct number_list *samples,
                        struct number_cursor *cursor, double weight, struct error *err)
{
    double depth = number_list_next(samples, cursor);

    if (isnan(depth))
        return error_set(err, "it is not a list of frames");
    importer->listed.count = 0;
    array_reserve(&importer->listed, (size_t)depth);
    importer->listed.count = (size_t)depth;
    for (size_t i = importer->listed.count; i-- > 0;)
        if (!find_frame(importer, number_list_next(samples, cursor), &importer->listed.items[i], err))
            return false;
    return charge(importer,
                  builder_stack(importer->reading->builder, importer->listed.items, importer->listed.count),
                  weight, err);
}

static bool read_sampled(struct importer *importer, const struct speedscope_profile *profile,
                         struct error *err)
{
    struct number_cursor samples = {0}, weights = {0};
    size_t count = profile->sample_count;

    if (!profile->has_samples)
        return error_set(err, "it has no list of samples");
    if (profile->weights.count != count)
        return error_set(err, "%zu samples have %zu weights", count, profile->weights.count);
    importer->now = isnan(profile->start) ? 0 : profile->start;
    for (size_t i = 0; i < count; i++) {
        double weight = number_list_next(&profile->weights, &weights);

        if (!read_sample(importer, &profile->samples, &samples, weight, err))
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

static bool read_event(struct importer *importer, const struct number_list *events,
                       struct number_cursor *cursor, struct error *err)
{
    double type = number_list_next(events, cursor), frame = number_list_next(events, cursor);
    double at = number_list_next(events, cursor);
    uint32_t location;

    if (!(at >= importer->now))
        return error_set(err, "its time is missing, or before that of the last");
    if (!find_frame(importer, frame, &location, err) ||
        (at > importer->now && !charge_open_frames(importer, at - importer->now, err)))
        return false;
    importer->now = at;
    if (type == SPEEDSCOPE_CLOSE)
        return close_frame(importer, location, err);
    if (type != SPEEDSCOPE_OPEN)
        return error_set(err, "its type is neither O nor C");
    importer->open = call_paths_enter(&importer->paths, importer->open, location);
    return true;
}

static bool read_evented(struct importer *importer, const struct speedscope_profile *profile,
                         struct error *err)
{
    struct number_cursor cursor = {0};
    size_t count = profile->events.count / 3;

    if (!profile->has_events)
        return error_set(err, "it has no list of events");
    importer->now = -INFINITY;
    importer->open = importer->outliving = NONE;
    for (size_t i = 0; i < count; i++) {
        if (!read_event(importer, &profile->events, &cursor, err))
            return error_wrap(err, "event %zu", i + 1);
        if (!progress_step(importer->reading->progress, "Indexing", i, count, err))
            return false;
    }
    if (importer->open != NONE && importer->unclosed == NONE)
        importer->unclosed = call_paths_last_step(&importer->paths, importer->open).location;
    return !(profile->end > importer->now) || charge_open_frames(importer, profile->end - importer->now, err);
}

static bool read_profile(struct importer *importer, const struct speedscope_profile *profile,
                         struct error *err)
{
    struct builder *builder = importer->reading->builder;
    const char *type = profile->type, *unit = profile->unit;
    struct label label = {.key = builder_string(builder, "profile"), .text = profile->name};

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
        tallies_cover(&importer->tallies, profile->start * importer->unit->scale);
        tallies_cover(&importer->tallies, profile->end * importer->unit->scale);
    }
    if (text_equal(type, "sampled"))
        return read_sampled(importer, profile, err);
    if (text_equal(type, "evented"))
        return read_evented(importer, profile, err);
    return error_set(err, "its type is neither sampled nor evented");
}

static const char *frame_name(const struct importer *importer, uint32_t location)
{
    const struct profile *profile = importer->reading->builder->profile;

    return profile_string(
        profile, profile_function(profile, profile_location(profile, location)->lines[0].function)->name);
}

static void warn_of_oddities(const struct importer *importer)
{
    const struct reading *reading = importer->reading;

    if (importer->unknown_unit)
        reading_warn(reading, "weights in the unknown unit \"%.40s\" are shown as counts",
                     importer->unknown_unit);
    if (importer->unclosed != NONE)
        reading_warn(reading, "%.80s is never closed; open frames count until the end of their profile",
                     frame_name(importer, importer->unclosed));
    if (importer->overlapping != NONE)
        reading_warn(reading,
                     "%.80s stays open after its caller closes; such frames go on under those that remain",
                     frame_name(importer, importer->overlapping));
}

static bool finish_speedscope(void *state, const struct json_ending *ending, struct error *err)
{
    struct speedscope_document *document = state;
    struct importer importer = {
        .reading = document->reading, .frames = &document->frames, .unclosed = NONE, .overlapping = NONE};

    if (!document->has_profiles || !document->has_shared)
        return reading_decline(err);

    bool ok = document->profiles.count || error_set(err, "the speedscope file holds no profiles");

    for (size_t i = 0; ok && i < document->profiles.count; i++) {
        ok = read_profile(&importer, &document->profiles.items[i], err) ||
             error_wrap(err, "profile %zu", i + 1);
        speedscope_free_numbers(&document->profiles.items[i]);
    }
    call_paths_free(&importer.paths);
    if (ok) {
        warn_of_oddities(&importer);
        tallies_finish(&importer.tallies, document->reading);
    }
    tallies_free(&importer.tallies);
    array_free(&importer.listed);
    return ok;
}

static const struct json_format format = {.routes = speedscope_routes,
                                          .open = speedscope_open,
                                          .finish = finish_speedscope,
                                          .close = speedscope_close};

static enum claim detect_speedscope(const char *head, size_t size)
{
    enum claim by_schema = json_claim(head, size, "speedscope.app/file-format", "\"frames\"");
    enum claim by_profile = json_claim(head, size, "\"startValue\"", "\"profiles\"");

    return MAX(by_schema, by_profile);
}

const struct reader speedscope_reader = {"speedscope", detect_speedscope, .json = &format,
                                         .preview = PREVIEW_WHOLE, .has_header = true};
