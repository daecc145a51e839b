/* JSON request logs, one object a line: each request becomes an event. */
#include "format/json_formats.h"
#include "format/request_log/batch.h"
#include "format/request_log/search.h"
#include "format/text_reading.h"
#include "profile/events.h"

/* Label filters compare numbers as doubles. */
#define MAX_EXACT_DIGITS 15

#define LAYER_LABEL "layer"

static const char *const layer_names[LAYER_COUNT] = {
    [LAYER_UNKNOWN] = "other",   [LAYER_WORKHORSE] = "Workhorse", [LAYER_WEB] = "web",
    [LAYER_SIDEKIQ] = "Sidekiq", [LAYER_PRAEFECT] = "Praefect",   [LAYER_GRPC] = "gRPC",
};

struct endpoint {
    uint32_t name, group;
    uint32_t name_is_local;
};

struct labels {
    struct label items[REQUEST_LABELS];
    size_t count;
};

struct event {
    int64_t duration, time;
    uint32_t endpoint, labels;
    bool failed;
    enum layer layer;
};

/* Sample types and names depend on the whole log, so the events wait here until its end. */
struct log {
    const struct reading *reading;
    struct builder *builder;
    uint32_t label_keys[REQUEST_LABELS]; /* NONE for one that is not kept */
    struct interner endpoints;
    ARRAY(struct event) events;
    struct tally tallies[REMARK_COUNT];
    size_t lines, cut_at;
    size_t timed, timed_by_start; /* requests */
    unsigned layers;              /* a bit for each */
    bool has_outcomes;
};

/* tagfocus=status=500 is a range, which only a numeric label can meet. */
static struct label make_label(struct builder *builder, uint32_t key, const char *text)
{
    const char *end = text;
    int64_t number;

    if (*text >= '0' && (*text != '0' || !text[1]) && take_number(&end, &number) && !*end &&
        end - text <= MAX_EXACT_DIGITS)
        return (struct label){.key = key, .text = NONE, .number = number};
    return (struct label){.key = key, .text = builder_string(builder, text)};
}

static void prefetch_texts(const struct log *log, const struct request *requests, size_t count,
                           const char *strings)
{
    for (size_t label = STATUS_LABEL + 1; label < REQUEST_LABELS; label++) {
        struct intern_hints hints = {0};

        for (size_t i = 0; i < count; i++) {
            uint32_t text = requests[i].labels[label];

            if (text != NONE)
                hints.items[hints.count++] = (struct intern_hint){strings + text, strlen(strings + text) + 1};
        }
        intern_prefetch(&log->builder->profile->strings, &hints);
    }
}

static void prefetch_labels(const struct log *log, struct labels *labels, size_t count)
{
    struct intern_hints hints = {.count = count};

    for (size_t i = 0; i < count; i++)
        hints.items[i] = builder_hint_labels(labels[i].items, labels[i].count);
    intern_prefetch(&log->builder->profile->label_sets, &hints);
}

/* Those of text come first, which spares the builder the sorting. */
static void make_labels(struct log *log, const struct request *request, const char *strings,
                        struct labels *labels)
{
    struct label numeric[REQUEST_LABELS];
    size_t numbers = 0;

    labels->count = 0;
    for (size_t i = 0; i < REQUEST_LABELS; i++) {
        if (request->labels[i] == NONE || log->label_keys[i] == NONE)
            continue;

        struct label label = make_label(log->builder, log->label_keys[i], strings + request->labels[i]);

        *(label.text == NONE ? &numeric[numbers++] : &labels->items[labels->count++]) = label;
    }
    for (size_t i = 0; i < numbers; i++)
        labels->items[labels->count++] = numeric[i];
}

static void add_event(struct log *log, const struct request *request, const char *strings)
{
    struct builder *builder = log->builder;
    struct endpoint endpoint = {builder_string(builder, strings + request->name), NONE,
                                request->name_is_local};

    if (request->group != NONE)
        endpoint.group = builder_string(builder, strings + request->group);
    log->timed += request->time != NO_TIME;
    log->timed_by_start += request->time_is_start;
    log->layers |= 1U << request->layer;
    log->has_outcomes |= request->outcome != STATUS_UNKNOWN;
    array_push(&log->events, (struct event){request->duration, request->time,
                                            intern(&log->endpoints, &endpoint, sizeof endpoint), NO_LABELS,
                                            request->outcome == STATUS_FAILED, request->layer});
}

/* Paths and ids make the tables too large for the cache, so several requests take each step together. */
static void add_requests(struct log *log, const struct request *requests, size_t count, const char *strings)
{
    struct labels labels[INTERN_HINTS];
    size_t first = log->events.count;

    prefetch_texts(log, requests, count, strings);
    for (size_t i = 0; i < count; i++) {
        add_event(log, &requests[i], strings);
        make_labels(log, &requests[i], strings, &labels[i]);
    }
    prefetch_labels(log, labels, count);
    for (size_t i = 0; i < count; i++)
        log->events.items[first + i].labels = builder_labels(log->builder, labels[i].items, labels[i].count);
}

static void add_part(void *context, const struct log_part *part)
{
    struct log *log = context;

    for (size_t i = 0; i < part->requests.count; i += INTERN_HINTS)
        add_requests(log, part->requests.items + i, MIN(INTERN_HINTS, part->requests.count - i),
                     part->strings.items);
    for (size_t i = 0; i < REMARK_COUNT; i++) {
        size_t before = log->tallies[i].count;

        if (!before) {
            log->tallies[i] = part->tallies[i];
            log->tallies[i].line += log->lines;
        }
        log->tallies[i].count = before + part->tallies[i].count;
    }
    log->lines += part->lines;
}

static bool read_lines(struct log *log, struct error *err)
{
    struct request_rules rules;
    struct log_reading parts = {.rules = &rules, .take = add_part, .context = log};
    bool ok = request_rules_init(&rules, log->reading->log, err);

    for (size_t i = 0; i < REQUEST_LABELS; i++)
        log->label_keys[i] =
            request_label_key(&rules, i) ? builder_string(log->builder, request_label_key(&rules, i)) : NONE;
    ok = ok && log_read_parts(&parts, log->reading->stream, err);
    if (log->reading->stream->is_cut)
        log->cut_at = log->lines + !parts.is_unended;
    request_rules_free(&rules);
    return ok;
}

static uint32_t make_stack(struct builder *builder, struct endpoint endpoint, bool name_is_shared)
{
    if (endpoint.group != NONE && endpoint.name_is_local && name_is_shared) {
        char *name = xformat("%s/%s", profile_string(builder->profile, endpoint.group),
                             profile_string(builder->profile, endpoint.name));

        endpoint.name = builder_string(builder, name);
        free(name);
    }

    uint32_t frames[2] = {builder_named_location(builder, NONE, 0, endpoint.name)};
    size_t depth = 1;

    if (endpoint.group != NONE)
        frames[depth++] = builder_named_location(builder, NONE, 0, endpoint.group);
    return builder_stack(builder, frames, depth);
}

/* A new array, with one for each endpoint. */
static uint32_t *make_stacks(const struct log *log)
{
    uint32_t count = intern_count(&log->endpoints), *stacks = indices_new(count);
    uint32_t *uses = xcalloc(intern_count(&log->builder->profile->strings), sizeof *uses);
    const struct endpoint *endpoints = intern_item(&log->endpoints, 0);

    for (uint32_t i = 0; i < count; i++)
        uses[endpoints[i].name]++;
    for (uint32_t i = 0; i < count; i++)
        stacks[i] = make_stack(log->builder, endpoints[i], uses[endpoints[i].name] > 1);
    free(uses);
    return stacks;
}

static bool mixes_layers(const struct log *log)
{
    return log->layers & (log->layers - 1);
}

static void label_layers(struct log *log)
{
    struct builder *builder = log->builder;

    array_each (event, &log->events) {
        struct label labels[REQUEST_LABELS + 1] = {{.key = builder_string(builder, LAYER_LABEL)}};
        size_t count = 1;

        labels[0].text = builder_string(builder, layer_names[event->layer]);

        struct label_set set = profile_labels(builder->profile, event->labels);

        array_each (label, &set)
            labels[count++] = *label;
        event->labels = builder_labels(builder, labels, count);
    }
}

static void name_layers(struct log *log)
{
    const unsigned overlapping = log->layers & ~(1U << LAYER_UNKNOWN | 1U << LAYER_SIDEKIQ);
    text_buffer names = {0};

    for (enum layer layer = LAYER_UNKNOWN + 1; layer < LAYER_COUNT; layer++)
        if (log->layers & 1U << layer)
            text_join(&names, " and ", layer_names[layer]);
    log->builder->profile->layer = builder_string(log->builder, text_of(&names));
    if (mixes_layers(log))
        label_layers(log);
    if (overlapping & (overlapping - 1))
        reading_warn(log->reading,
                     "has lines of %s, so a request counts once in each layer that it passed; "
                     "tagfocus=" LAYER_LABEL "=NAME keeps one",
                     text_of(&names));
    array_free(&names);
}

static void add_samples(const struct log *log)
{
    struct builder *builder = log->builder;
    uint32_t *stacks = make_stacks(log);

    builder_type(builder, "requests", "count");
    if (log->has_outcomes)
        builder_type(builder, FAILED_TYPE, "count");
    builder_type(builder, "time", "nanoseconds");
    builder->profile->default_type = builder_string(builder, "time");
    reading_describe(log->reading, "requests", "count", 1);
    array_each (event, &log->events) {
        int64_t values[] = {1, log->has_outcomes ? event->failed : event->duration, event->duration};

        builder_sample_at(builder, (struct sample){stacks[event->endpoint], event->labels, 0}, values,
                          event->time);
    }
    builder->profile->inputs.items[0].timing =
        log->timed_by_start * 2 > log->timed ? FROM_ITS_TIME : UNTIL_ITS_TIME;
    builder_end_events(builder, SINCE_EPOCH);
    free(stacks);
}

static void describe_remark(const struct log *log, enum remark remark, text_buffer *out)
{
    const struct tally *tally = &log->tallies[remark];
    size_t count = tally->count;
    const char *plural = text_plural(count);

    if (remark == REMARK_NEEDS_UNIT)
        text_addf(out,
                  "skipped %zu request%s whose duration has no unit; give it as -log_duration=%s:UNIT (s, "
                  "ms, us or ns)",
                  count, plural, tally->detail);
    else if (remark == REMARK_BAD_DURATION)
        text_addf(out, "skipped %zu request%s whose %s is not a duration", count, plural, tally->detail);
    else if (remark == REMARK_NO_STATUS)
        text_addf(out, "no status in %zu request%s, not counted as failed", count, plural);
    else if (remark == REMARK_ODD_STATUS)
        text_addf(out, "a status of no known kind, such as \"%s\", in %zu request%s, not counted as failed",
                  tally->detail, count, plural);
    else if (remark == REMARK_BAD_TIME)
        text_addf(out, "a time that is neither RFC 3339 nor a count from 1970 in %zu request%s", count,
                  plural);
    else
        text_addf(out, "it holds a goroutine dump too, which -log_dump opens");
    text_addf(out, " (%sline %zu)", count > 1 ? "first in " : "", tally->line);
}

static void describe_other_lines(const struct log *log, text_buffer *out)
{
    const struct tally *json = &log->tallies[REMARK_OTHER_JSON], *text = &log->tallies[REMARK_NOT_JSON];
    size_t count = json->count + text->count;

    text_addf(out, "skipped %zu %s:", count,
              count == 1 ? "line that is not a request" : "lines that are not requests");
    if (json->count)
        text_addf(out, " %zu of other JSON (%sline %zu)%s", json->count, json->count > 1 ? "first in " : "",
                  json->line, text->count ? "," : "");
    if (text->count)
        text_addf(out, " %zu of text or broken JSON (%sline %zu)", text->count,
                  text->count > 1 ? "first in " : "", text->line);
}

static void warn(const struct log *log)
{
    const struct tally *tallies = log->tallies;
    text_buffer warning = {0};

    if (tallies[REMARK_OTHER_JSON].count || tallies[REMARK_NOT_JSON].count) {
        describe_other_lines(log, &warning);
        reading_warn(log->reading, "%s", text_of(&warning));
    }
    for (enum remark remark = REMARK_NEEDS_UNIT; remark < REMARK_COUNT; remark++) {
        bool is_expected = remark == REMARK_NO_STATUS && !log->has_outcomes && !log->reading->log.status;

        if (!tallies[remark].count || is_expected)
            continue;
        warning.count = 0;
        describe_remark(log, remark, &warning);
        reading_warn(log->reading, "%s", text_of(&warning));
    }
    array_free(&warning);
}

static bool check_events(const struct log *log, struct error *err)
{
    const struct tally *bare = &log->tallies[REMARK_NEEDS_UNIT], *bad = &log->tallies[REMARK_BAD_DURATION];

    if (log->events.count)
        return true;
    if (bare->count)
        return error_set_kind(err, ERROR_FOREIGN,
                              "not a profile as it stands: line %zu: %s has no unit; give it as "
                              "-log_duration=%s:UNIT (s, ms, us or ns)",
                              bare->line, bare->detail, bare->detail);
    return error_set_kind(
        err, ERROR_FOREIGN,
        "not a profile as it stands: line %zu: %s is not a duration; -log_duration names another field",
        bad->line, bad->detail);
}

static bool read_request_log(const struct reading *reading, struct error *err)
{
    struct log log = {.reading = reading, .builder = reading->builder};

    bool ok = log_find_request(reading, err) && read_lines(&log, err) && check_events(&log, err);

    if (ok) {
        name_layers(&log);
        add_samples(&log);
        warn(&log);
        reading_warn_of_cut(reading, log.cut_at);
    }
    intern_free(&log.endpoints);
    array_free(&log.events);
    return ok;
}

const struct reader request_log_reader = {"JSON request log", log_detect, .read = read_request_log,
                                          .is_chosen = log_is_chosen};
