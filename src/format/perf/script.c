/* The output of `perf script`: a heading for each sample, then its call chain, leaf first. */
#include <math.h>

#include "base/path.h"
#include "format/perf/line.h"
#include "format/reader.h"
#include "format/text_reading.h"

/* Each event is a column of every sample. */
#define MAX_EVENTS 1024
#define UNKNOWN "[unknown]"

/* Events turn up as the file goes on, and types must come before samples; so samples wait, added up. */
struct tally_key {
    uint32_t stack, labels, event;
};

struct tally {
    int64_t samples, periods;
};

struct perf_script {
    struct builder *builder;
    struct interner events, objects, keys;
    index_list mappings; /* for each object */
    bool has_period[MAX_EVENTS];
    ARRAY(struct tally) tallies;
    double first_time, last_time; /* negative until there is one */
    text_buffer name;

    /* The sample being read, if its period is not negative. */
    int64_t period;
    struct tally_key key;
    index_list frames;
    uint32_t heading_frame; /* stands in for a call chain; or NONE */
};

static const char *terminated(struct perf_script *script, struct perf_text text)
{
    script->name.count = 0;
    text_append(&script->name, text.start, text.length);
    return text_of(&script->name);
}

static bool is_program(const char *file)
{
    const char *name = path_base(file);

    return *file != '[' && !strstr(name, ".so") && !strstr(name, ".ko") && !text_ends_with(name, ".map") &&
           !text_starts_with(name, "vmlinu");
}

static uint32_t find_mapping(struct perf_script *script, struct perf_text object)
{
    const char *file = terminated(script, object);
    struct profile *profile = script->builder->profile;

    if (!*file || text_equal(file, UNKNOWN) || text_equal(file, "inlined"))
        return NONE;

    uint32_t index = intern_string(&script->objects, file);

    if (index == script->mappings.count) {
        struct mapping added = {.file = builder_string(script->builder, file), .has_functions = true};
        bool is_first_program = profile->mappings.items[0].file == EMPTY_STRING && is_program(file);

        array_push(&script->mappings, is_first_program ? 0 : (uint32_t)profile->mappings.count);
        if (is_first_program)
            profile->mappings.items[0] = added;
        else
            array_push(&profile->mappings, added);
    }
    return script->mappings.items[index];
}

static uint32_t locate(struct perf_script *script, struct perf_frame frame)
{
    struct builder *builder = script->builder;
    uint32_t mapping = find_mapping(script, frame.object);

    /* Code without a symbol goes by the name of its object. */
    if (!frame.symbol.length || text_equal(terminated(script, frame.symbol), UNKNOWN)) {
        const char *object =
            mapping == NONE
                ? UNKNOWN
                : path_base(profile_string(builder->profile, builder->profile->mappings.items[mapping].file));

        script->name.count = 0;
        text_addf(&script->name, *object == '[' ? "%s" : "[%s]", object);
    }

    return builder_named_location(builder, mapping, frame.address,
                                  builder_string(builder, text_of(&script->name)));
}

/* With -F +srcline, a frame is followed by FILE:LINE, or by OBJECT[ADDRESS] if that is not known. */
static bool add_source_line(struct perf_script *script, char *text)
{
    struct builder *builder = script->builder;
    uint32_t *frame = script->frames.count ? &array_last(&script->frames) : &script->heading_frame;
    char *colon = strrchr(text, ':'), *end;

    if (*frame == NONE)
        return false;
    if (!colon)
        return text_ends_with(text, "]");

    long number = strtol(colon + 1, &end, 10);
    struct location location = *profile_location(builder->profile, *frame);
    struct line line = profile_location(builder->profile, *frame)->lines[0];
    struct function function = *profile_function(builder->profile, line.function);

    if (end == colon + 1 || (*end && !text_starts_with(end, " (")))
        return false;
    *colon = '\0';
    function.file = builder_string(builder, text_equal(text, "??") ? "" : text);
    line.function = builder_function(builder, function);
    line.number = (int32_t)CLAMP(number, 0, INT32_MAX);
    *frame = builder_location(builder, location.mapping, location.address, &line, 1);
    return true;
}

static bool end_sample(struct perf_script *script, struct error *err)
{
    if (script->period < 0)
        return true;
    if (!script->frames.count)
        array_push(&script->frames, script->heading_frame != NONE
                                        ? script->heading_frame
                                        : locate(script, (struct perf_frame){0, {"", 0}, {"", 0}}));
    script->key.stack = builder_stack(script->builder, script->frames.items, script->frames.count);

    uint32_t index = intern(&script->keys, &script->key, sizeof script->key);

    if (index == script->tallies.count)
        array_push(&script->tallies, (struct tally){0});

    struct tally *tally = &script->tallies.items[index];

    tally->samples++;
    return !__builtin_add_overflow(tally->periods, script->period, &tally->periods) ||
           error_set(err, "the periods add up to more than 64 bits hold");
}

static uint32_t label_heading(struct builder *builder, const struct perf_heading *heading)
{
    struct label labels[] = {
        {.key = builder_string(builder, "command"),
         .text = builder_bytes(builder, heading->command.start, heading->command.length)},
        {.key = builder_string(builder, "pid"), .text = NONE, .number = heading->pid},
        {.key = builder_string(builder, "tid"), .text = NONE, .number = heading->tid},
        {.key = builder_string(builder, "cpu"), .text = NONE, .number = heading->cpu},
    };

    return builder_labels(builder, labels, COUNT_OF(labels) - (heading->cpu < 0));
}

static bool start_sample(struct perf_script *script, const struct perf_heading *heading, struct error *err)
{
    struct perf_frame frame;

    if (!end_sample(script, err))
        return false;
    script->period = -1;
    /* Options such as --show-mmap-events print records that are no samples. */
    if (text_starts_with(heading->event.start, "PERF_RECORD_"))
        return true;
    script->key.event =
        intern_string(&script->events, heading->event.length ? terminated(script, heading->event) : "period");
    if (script->key.event == MAX_EVENTS)
        return error_set(err, "more than %d kinds of event", MAX_EVENTS);
    script->has_period[script->key.event] |= heading->period >= 0;
    script->period = heading->period >= 0 ? heading->period : 1;
    script->key.labels = label_heading(script->builder, heading);
    script->frames.count = 0;
    script->heading_frame = perf_line_frame(heading->rest, &frame) ? locate(script, frame) : NONE;
    if (heading->seconds >= 0 && (script->first_time < 0 || heading->seconds < script->first_time))
        script->first_time = heading->seconds;
    script->last_time = fmax(script->last_time, heading->seconds);
    return true;
}

static bool add_line(struct perf_script *script, char *line, struct error *err)
{
    bool after_tab = *line == '\t', indented = after_tab || *line == ' ';
    char *text = text_trim(line);
    struct perf_heading heading;
    struct perf_frame frame;

    if (!*text || (*text == '#' && !indented))
        return true;
    if (strchr(text, '\r'))
        return error_set(err, "a carriage return with no newline after it");
    if (!after_tab && perf_line_heading(text, &heading))
        return start_sample(script, &heading, err);
    if (indented && script->period >= 0) {
        if (perf_line_frame(text, &frame)) {
            array_push(&script->frames, locate(script, frame));
            return true;
        }
        if (!after_tab && add_source_line(script, text))
            return true;
    }
    return error_set(err, "neither a sample nor a frame of perf script: \"%.60s\"", text);
}

/* The length of "cycles" in "cycles:uppp". The colon of a tracepoint is followed by a name instead. */
static size_t length_without_modifiers(const char *event)
{
    const char *colon = strrchr(event, ':');

    return colon && !colon[1 + strspn(colon + 1, "ukhIGHpPSDWe")] ? (size_t)(colon - event) : strlen(event);
}

static void add_event_type(struct perf_script *script, uint32_t index)
{
    const char *event = intern_item(&script->events, index);
    size_t length = length_without_modifiers(event), alike = 0;
    bool is_clock = text_starts_with(event, "cpu-clock") || text_starts_with(event, "task-clock");

    for (uint32_t i = 0; i < intern_count(&script->events); i++) {
        const char *other = intern_item(&script->events, i);

        alike += length_without_modifiers(other) == length && strncmp(event, other, length) == 0;
    }
    builder_type(script->builder, alike > 1 ? event : terminated(script, (struct perf_text){event, length}),
                 is_clock && script->has_period[index] ? "nanoseconds" : "count");
}

static void add_samples(struct perf_script *script, const char *name)
{
    struct builder *builder = script->builder;
    struct profile *profile = builder->profile;
    uint32_t event_count = intern_count(&script->events);
    int64_t *values = xcalloc(1 + event_count, sizeof *values);

    builder_type(builder, "samples", "count");
    for (uint32_t event = 0; event < event_count; event++)
        add_event_type(script, event);
    profile->default_type = profile->types.items[event_count && script->has_period[0]].name;
    profile->duration_nanos = llround(fmin((script->last_time - script->first_time) * 1e9, 0x1p62));

    uint32_t input = builder_input(builder, (struct input){.name = builder_string(builder, name),
                                                           .duration_nanos = profile->duration_nanos});

    for (uint32_t i = 0; i < script->tallies.count; i++) {
        const struct tally_key *key = intern_item(&script->keys, i);

        values[0] = script->tallies.items[i].samples;
        values[1 + key->event] = script->tallies.items[i].periods;
        builder_sample(builder, (struct sample){key->stack, key->labels, input}, values);
        values[1 + key->event] = 0;
    }
    free(values);
}

static bool read_perf_script(const struct reading *reading, struct error *err)
{
    struct perf_script script = {
        .builder = reading->builder, .period = -1, .first_time = -1, .last_time = -1};
    struct lines lines = {.stream = reading->stream};
    bool ok = true;

    /* The first mapping is kept for the program, whenever it turns up. */
    array_push(&reading->builder->profile->mappings, (struct mapping){.has_functions = true});
    for (char *line; ok && (line = lines_next(&lines, err));)
        ok = add_line(&script, line, err) || lines_blame(&lines, err);
    ok = ok && reading_finish_lines(reading, &lines, err) && end_sample(&script, err);
    if (ok)
        add_samples(&script, reading->name);
    lines_free(&lines);
    intern_free(&script.events);
    intern_free(&script.objects);
    intern_free(&script.keys);
    array_free(&script.tallies);
    array_free(&script.mappings);
    array_free(&script.name);
    array_free(&script.frames);
    return ok;
}

static char *next_content(char **rest)
{
    for (char *line; (line = strsep(rest, "\n"));) {
        line = text_trim(text_line_content(line));
        if (*line && *line != '#')
            return line;
    }
    return NULL;
}

static bool is_frame_with_object(const char *text)
{
    struct perf_frame frame;

    return text && perf_line_frame(text, &frame) && frame.object.length;
}

/* A heading could be a line of a log, so it needs a frame to bear it out. */
static enum claim detect_perf_script(const char *head, size_t size)
{
    char *copy = xstrndup(head, size), *rest = copy, *first = next_content(&rest);
    struct perf_heading heading;
    enum claim claim = CLAIM_NO;

    if (first && perf_line_heading(first, &heading)) {
        bool is_timed = heading.seconds >= 0 && (heading.event.length || !*heading.rest ||
                                                 text_starts_with(heading.rest, "PERF_RECORD_"));
        bool has_frame = is_frame_with_object(heading.rest) || is_frame_with_object(next_content(&rest));

        claim = is_timed && has_frame ? CLAIM_SURE : is_timed || has_frame ? CLAIM_MAYBE : CLAIM_NO;
    }
    free(copy);
    return claim;
}

const struct reader perf_script_reader = {"perf script", detect_perf_script, .read = read_perf_script};
