#include "format/speedscope/document.h"

#include <math.h>

static struct speedscope_profile *open_profile(void *state)
{
    return &array_last(&((struct speedscope_document *)state)->profiles);
}

static bool take_frame(void *state, const struct json *frame, struct error *err)
{
    struct speedscope_document *document = state;
    struct builder *builder = document->reading->builder;
    struct function function = {.name = builder_string(builder, json_text(json_member(frame, "name"))),
                                .file = builder_string(builder, json_text(json_member(frame, "file")))};
    struct line line = {.function = builder_function(builder, function),
                        .number = json_position(json_number(json_member(frame, "line"))),
                        .column = json_position(json_number(json_member(frame, "col")))};

    array_push(&document->frames, builder_location(builder, NONE, 0, &line, 1));
    return true;
}

static bool take_sample(void *state, const struct json *stack, struct error *err)
{
    struct speedscope_profile *profile = open_profile(state);

    profile->sample_count++;
    number_list_add(&profile->samples, json_is(stack, JSON_LIST) ? (double)json_count(stack) : NAN);
    json_each (frame, stack)
        number_list_add(&profile->samples, json_number(frame));
    return true;
}

static bool take_weight(void *state, const struct json *weight, struct error *err)
{
    number_list_add(&open_profile(state)->weights, json_number(weight));
    return true;
}

static bool take_event(void *state, const struct json *event, struct error *err)
{
    struct number_list *events = &open_profile(state)->events;
    const char *type = json_text(json_member(event, "type"));

    number_list_add(events, text_equal(type, "O")   ? SPEEDSCOPE_OPEN
                            : text_equal(type, "C") ? SPEEDSCOPE_CLOSE
                                                    : SPEEDSCOPE_OTHER);
    number_list_add(events, json_number(json_member(event, "frame")));
    number_list_add(events, json_number(json_member(event, "at")));
    return true;
}

static void begin_profile(void *state)
{
    array_push(&((struct speedscope_document *)state)->profiles, (struct speedscope_profile){0});
}

static bool take_profile(void *state, const struct json *json, struct error *err)
{
    struct speedscope_document *document = state;
    struct speedscope_profile *profile = open_profile(state);

    profile->type = xstrdup(json_text(json_member(json, "type")));
    profile->unit = xstrdup(json_text(json_member(json, "unit")));
    profile->name = builder_string(document->reading->builder, json_text(json_member(json, "name")));
    profile->start = json_number(json_member(json, "startValue"));
    profile->end = json_number(json_member(json, "endValue"));
    profile->has_samples = json_is(json_member(json, "samples"), JSON_LIST);
    profile->has_events = json_is(json_member(json, "events"), JSON_LIST);
    return true;
}

static bool take_profiles(void *state, const struct json *profiles, struct error *err)
{
    ((struct speedscope_document *)state)->has_profiles = json_is(profiles, JSON_LIST);
    return true;
}

static bool take_shared(void *state, const struct json *shared, struct error *err)
{
    ((struct speedscope_document *)state)->has_shared = true;
    return true;
}

const struct json_route speedscope_routes[] = {
    {.path = "shared", .take = take_shared},
    {.path = "shared.frames[]", .take = take_frame},
    {.path = "profiles", .take = take_profiles},
    {.path = "profiles[]", .take = take_profile, .begin = begin_profile},
    {.path = "profiles[].samples[]", .take = take_sample},
    {.path = "profiles[].weights[]", .take = take_weight},
    {.path = "profiles[].events[]", .take = take_event},
    {0},
};

void *speedscope_open(const struct reading *reading)
{
    struct speedscope_document *document = xcalloc(1, sizeof *document);

    document->reading = reading;
    return document;
}

void speedscope_free_numbers(struct speedscope_profile *profile)
{
    number_list_free(&profile->samples);
    number_list_free(&profile->weights);
    number_list_free(&profile->events);
}

void speedscope_close(void *state)
{
    struct speedscope_document *document = state;

    array_each (profile, &document->profiles) {
        free(profile->type);
        free(profile->unit);
        speedscope_free_numbers(profile);
    }
    array_free(&document->profiles);
    array_free(&document->frames);
    free(document);
}
