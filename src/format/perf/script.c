/* The output of `perf script`: a heading for each sample, then its call chain, leaf first. */
#include "format/perf/chain.h"
#include "format/perf/clock.h"
#include "format/perf/events.h"
#include "format/perf/layout.h"
#include "format/perf/samples.h"

/* How perf starts a message. With 2>&1 it lands wherever the output's buffer ended, even within a line. */
#define WARNING "Warning:"
#define MAX_LOSSES 4

struct perf_script {
    const struct reading *reading;
    struct lines lines;
    struct perf_layout layout;
    struct perf_locations locations;
    struct perf_events events;
    struct perf_samples samples;
    struct interner tasks;
    index_list labels; /* for each task */
    size_t losses;
    bool has_loss_record;
    bool is_torn; /* a warning broke into a line, whose rest is yet to come */

    /* The sample being read. One that may be whole still takes frames, for files with doubled newlines. */
    enum { NO_SAMPLE, UNFINISHED, MAY_BE_WHOLE } state;
    int64_t period, time;
    struct perf_sample_key key;
    struct perf_chain chain;
    uint32_t heading_frame; /* stands in for a call chain; or NONE */
};

static bool end_sample(struct perf_script *script, struct error *err)
{
    const struct perf_frame none = {0, {"", 0}, {"", 0}, PERF_NO_OFFSET, PERF_NO_OFFSET};

    if (script->state == NO_SAMPLE)
        return true;
    script->state = NO_SAMPLE;
    perf_chain_end(&script->chain, &script->locations);
    if (!script->chain.frames.count)
        array_push(&script->chain.frames, script->heading_frame != NONE
                                              ? script->heading_frame
                                              : perf_locations_add(&script->locations, none, false));
    script->key.stack =
        builder_stack(script->reading->builder, script->chain.frames.items, script->chain.frames.count);
    return perf_samples_add(&script->samples, script->key, script->period, script->time, err);
}

/* A stack that lacks its callers would be a wrong one. */
static void drop_unfinished(struct perf_script *script)
{
    if (script->state == UNFINISHED)
        script->state = NO_SAMPLE;
}

static struct label text_label(struct builder *builder, const char *key, struct perf_text text)
{
    return (struct label){.key = builder_string(builder, key),
                          .text = builder_bytes(builder, text.start, text.length)};
}

static struct label number_label(struct builder *builder, const char *key, int64_t number)
{
    return (struct label){.key = builder_string(builder, key), .text = NONE, .number = number};
}

static uint32_t label_heading(struct builder *builder, const struct perf_heading *heading,
                              struct perf_text core)
{
    struct label labels[5];
    size_t count = 0;

    if (heading->command.length)
        labels[count++] = text_label(builder, "command", heading->command);
    if (heading->fields & PERF_TASK) {
        labels[count++] = number_label(builder, "pid", heading->pid);
        labels[count++] = number_label(builder, "tid", heading->tid);
    }
    if ((heading->fields & PERF_CPU) && heading->cpu >= 0)
        labels[count++] = number_label(builder, "cpu", heading->cpu);
    if (core.length)
        labels[count++] = text_label(builder, "core", core);
    return builder_labels(builder, labels, count);
}

/* A task has many samples, and making labels costs more than finding them. */
static uint32_t find_labels(struct perf_script *script, const struct perf_heading *heading,
                            struct perf_text core)
{
    struct builder *builder = script->reading->builder;
    bool has_task = heading->fields & PERF_TASK;
    int64_t task[] = {heading->fields,
                      has_task ? heading->pid : 0,
                      has_task ? heading->tid : 0,
                      heading->cpu,
                      builder_bytes(builder, heading->command.start, heading->command.length),
                      core.length ? builder_bytes(builder, core.start, core.length) : NONE};
    uint32_t index = intern(&script->tasks, task, sizeof task);

    if (index == script->labels.count)
        array_push(&script->labels, label_heading(builder, heading, core));
    return script->labels.items[index];
}

static bool start_sample(struct perf_script *script, const struct perf_heading *heading,
                         const struct perf_frame *frame, struct error *err)
{
    bool has_period = heading->fields & PERF_PERIOD;
    struct perf_text core;

    if (!end_sample(script, err))
        return false;
    script->key.event = perf_events_find(&script->events, heading->event, &core);
    if (script->key.event == PERF_MAX_EVENTS)
        return error_set(err, "more than %d kinds of event", PERF_MAX_EVENTS);
    script->events.has_period[script->key.event] |= has_period;
    script->state = script->layout.has_chains || (!frame && !*heading->rest) ? UNFINISHED : MAY_BE_WHOLE;
    script->period = has_period ? heading->period : 1;
    script->key.labels = find_labels(script, heading, core);
    script->locations.pid = heading->fields & PERF_TASK ? heading->pid : 0;
    perf_chain_clear(&script->chain);
    script->heading_frame = frame ? perf_locations_add(&script->locations, *frame, false) : NONE;
    script->time = heading->fields & PERF_TIME ? perf_clock_nanos(heading) : NO_TIME;
    if (!script->samples.epoch_shift && script->time != NO_TIME)
        script->samples.epoch_shift = perf_clock_shift_of_heading(heading);
    return true;
}

static bool skip_stray(struct perf_script *script, const char *text, struct error *err)
{
    /* It may be a damaged heading, whose frames must not join the sample before. */
    if (script->state == MAY_BE_WHOLE && !end_sample(script, err))
        return false;
    return lines_stray(err, "not part of a sample of perf script: \"%.60s\"", text + strspn(text, BLANKS));
}

static bool add_frame(struct perf_script *script, const struct perf_frame *frame, const char *text,
                      struct error *err)
{
    const struct perf_heading none = {.command = {"", 0}, .event = {"", 0}, .rest = ""};

    if (!script->layout.has_headings && script->state != UNFINISHED &&
        !start_sample(script, &none, NULL, err))
        return false;
    if (script->state == NO_SAMPLE)
        return skip_stray(script, text, err);
    script->state = UNFINISHED;
    perf_chain_add(&script->chain, &script->locations, *frame);
    return true;
}

static bool add_source(struct perf_script *script, const struct perf_line *line, const char *text,
                       struct error *err)
{
    uint32_t *frame =
        script->chain.frames.count ? &array_last(&script->chain.frames) : &script->heading_frame;

    if (script->state == NO_SAMPLE || *frame == NONE)
        return skip_stray(script, text, err);
    *frame = perf_locations_place(&script->locations, *frame, line->file, line->number);
    script->chain.is_inlined |= script->chain.frames.count && text_ends_with(text, " (inlined)");
    return true;
}

static bool is_known_name(const struct perf_script *script, struct perf_text name)
{
    char *text = xstrndup(name.start, name.length);
    bool is_known =
        name.length && intern_find_string(&script->reading->builder->profile->strings, text) != NONE;

    free(text);
    return is_known;
}

/* Whether a last line that has no newline ends where a line can. */
static bool looks_whole(const struct perf_script *script, const struct perf_line *line)
{
    bool is_heading = line->kind == PERF_LINE_HEADING;

    if (line->kind == PERF_LINE_FRAME || (is_heading && line->has_frame))
        return perf_frame_has_file(&line->frame) ||
               (!script->layout.has_objects &&
                (!script->samples.tallies.count || is_known_name(script, line->frame.symbol)));
    if (is_heading)
        return !script->layout.has_chains && *line->heading.rest &&
               perf_event_is_tracepoint(line->heading.event);
    return true;
}

static bool add_line(struct perf_script *script, char *text, struct error *err)
{
    bool is_cut_indent = script->lines.is_unended && (*text == '\t' || *text == ' ');
    struct perf_line line;

    perf_layout_read(&script->layout, text, &line);
    if (strchr(text, '\r'))
        return error_set(err, "a carriage return with no newline after it");
    if (text_ends_with(text, WARNING)) {
        script->is_torn |= !text_equal(text, WARNING);
        drop_unfinished(script);
        return skip_stray(script, text, err);
    }
    if (line.kind == PERF_LINE_LOSS && script->losses++ < MAX_LOSSES)
        reading_warn(script->reading, PERF_LOSS_WARNING, text);
    if (line.kind == PERF_LINE_BLANK && is_cut_indent) {
        script->lines.cut_at = script->lines.number;
        return true;
    }
    if (line.kind != PERF_LINE_BLANK && line.kind != PERF_LINE_LOSS && line.kind != PERF_LINE_EXTRA &&
        (script->is_torn || (script->lines.is_unended && !looks_whole(script, &line)))) {
        script->is_torn = false;
        return skip_stray(script, text, err);
    }
    switch (line.kind) {
    case PERF_LINE_HEADING:
        /* With so few fields that any text is a heading, only its place tells. */
        if (!script->layout.fields && script->layout.has_chains && script->state == UNFINISHED &&
            script->chain.frames.count)
            return skip_stray(script, text, err);
        return start_sample(script, &line.heading, line.has_frame ? &line.frame : NULL, err);
    case PERF_LINE_FRAME:
        return add_frame(script, &line.frame, text, err);
    case PERF_LINE_SOURCE:
        return add_source(script, &line, text, err);
    case PERF_LINE_RECORD:
        script->has_loss_record |= strstr(text, "PERF_RECORD_LOST") != NULL;
        perf_maps_read(&script->locations.maps, script->reading->builder, text);
        return end_sample(script, err);
    case PERF_LINE_COMMENT:
        if (!script->samples.epoch_shift)
            script->samples.epoch_shift = perf_clock_shift_of_comment(text);
        return script->state != MAY_BE_WHOLE || end_sample(script, err);
    case PERF_LINE_BLANK:
    case PERF_LINE_EXTRA:
        script->state = script->state == NO_SAMPLE ? NO_SAMPLE : MAY_BE_WHOLE;
        return true;
    case PERF_LINE_LOSS:
        return true;
    case PERF_LINE_OTHER:
        break;
    }
    return skip_stray(script, text, err);
}

static struct perf_layout survey_stream(const struct stream *stream)
{
    return perf_layout_survey((const char *)stream->at, MIN(stream_available(stream), READER_PEEK));
}

static bool is_map_next(const struct stream *stream)
{
    size_t size = MIN(stream_available(stream), READER_PEEK);
    const uint8_t *end = size ? memchr(stream->at, '\n', size) : NULL;

    return end && memmem(stream->at, (size_t)(end - stream->at), PERF_MAP_RECORD, strlen(PERF_MAP_RECORD));
}

/* The maps of all that already ran come first, and would leave no sample to learn the layout from. */
static bool learn_layout(struct perf_script *script, struct error *err)
{
    struct stream *stream = script->reading->stream;
    bool ok;

    for (const char *line; (ok = stream_want_until_cut(stream, READER_PEEK, err)) && is_map_next(stream) &&
                           (line = lines_next(&script->lines, err));)
        perf_maps_read(&script->locations.maps, script->reading->builder, line);
    if (ok)
        script->layout = survey_stream(stream);
    return ok && !script->lines.failed;
}

static bool read_perf_script(const struct reading *reading, struct error *err)
{
    struct perf_script script = {.reading = reading, .lines = {.stream = reading->stream}};

    perf_locations_init(&script.locations, reading->builder);

    bool ok = learn_layout(&script, err);

    for (char *line; ok && (line = lines_next(&script.lines, err));)
        ok = add_line(&script, line, err) || lines_forgive(&script.lines, err);
    if (script.lines.cut_at)
        drop_unfinished(&script);
    ok = ok && reading_finish_lines(reading, &script.lines, err) && end_sample(&script, err);
    if (ok && script.has_loss_record && !script.losses)
        reading_warn(reading, PERF_LOSS_WARNING, "PERF_RECORD_LOST");
    if (ok) {
        perf_events_add_types(&script.events, reading);
        perf_samples_finish(&script.samples, reading);
        reading->builder->profile->inputs.items[0].lost_samples = script.losses || script.has_loss_record;
    }
    lines_free(&script.lines);
    perf_locations_free(&script.locations);
    perf_events_free(&script.events);
    perf_samples_free(&script.samples);
    intern_free(&script.tasks);
    array_free(&script.labels);
    perf_chain_free(&script.chain);
    return ok;
}

static enum claim detect_perf_script(const char *head, size_t size)
{
    return perf_layout_survey(head, size).claim;
}

const struct reader perf_script_reader = {"perf script", detect_perf_script, .read = read_perf_script};
