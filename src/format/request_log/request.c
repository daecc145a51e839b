#include "format/request_log/request.h"

#include <math.h>

#include "profile/events.h"

#define MILLISECONDS 1e6
#define SECONDS 1e9

struct known_duration {
    const char *key;
    double unit;         /* 0 if only the value can tell */
    const char *witness; /* the unit holds only beside this field */
};

struct format {
    const char *marks[2]; /* a line of this format has these fields */
    const char *prefix, *separator, *name, *group, *status;
    struct known_duration durations[4];
    bool (*is_finished)(const struct json *object); /* NULL if a duration is proof enough */
    enum layer layer;
    const char *if_unnamed; /* so the first mark, which is the name, may be empty */
};

/* "grpc.code" may be one key or two. */
static const struct json *find_field(const struct json *object, const char *path)
{
    const struct json *found = json_member(object, path);
    char outer[256];

    for (const char *dot = path; !found && (dot = strchr(dot, '.')); dot++) {
        size_t length = MIN((size_t)(dot - path), sizeof outer - 1);

        memcpy(outer, path, length);
        outer[length] = '\0';

        const struct json *inner = json_member(object, outer);

        if (json_has_members(inner)) {
            object = inner;
            path = dot + 1;
            found = json_member(object, path);
        }
    }
    return found;
}

/* "" if it is missing, null, a list or an object. */
static const char *field_text(const struct json *object, const char *path, struct short_text *room)
{
    return path ? json_scalar(find_field(object, path), room) : "";
}

static bool has_field(const struct json *object, const char *path)
{
    const struct json *value = path ? find_field(object, path) : NULL;

    return !isnan(json_number(value)) || *json_scalar(value, &(struct short_text){0});
}

/* The middleware's "started call" and its like have a duration too, but no code. Other loggers may have none.
 */
static bool call_is_finished(const struct json *object)
{
    const char *message = json_text(json_member(object, json_member(object, "msg") ? "msg" : "message"));

    return has_field(object, "grpc.code") || text_starts_with(message, "finished") ||
           !(text_starts_with(message, "started") || has_field(object, "grpc.start_time"));
}

/* What Sidekiq logs after a job's end, such as that it will not be retried, has the same context. */
static bool job_is_finished(const struct json *object)
{
    const char *message = json_text(json_member(object, "msg"));

    return text_equal(message, "done") || text_equal(message, "fail");
}

static const struct format formats[] = {
    {.marks = {"grpc.method"},
     .name = "grpc.method",
     .group = "grpc.service",
     .status = "grpc.code",
     .durations = {{"grpc.time_ms", MILLISECONDS, NULL}, {"grpc.duration", 0, NULL}},
     .is_finished = call_is_finished,
     .layer = LAYER_GRPC},
    /* Rails with lograge */
    {.marks = {"controller", "action"},
     .layer = LAYER_WEB,
     .prefix = "controller",
     .separator = "#",
     .name = "action",
     .group = "controller",
     .status = "status",
     .durations = {{"duration_s", SECONDS, NULL},
                   {"duration_ms", MILLISECONDS, NULL},
                   {"duration", MILLISECONDS, NULL}}},
    /* Sidekiq in GitLab, or with sidekiq-logstash */
    {.marks = {"class", "job_status"},
     .layer = LAYER_SIDEKIQ,
     .name = "class",
     .group = "queue",
     .status = "job_status",
     .durations = {{"duration_s", SECONDS, NULL}, {"duration", SECONDS, NULL}, {"elapsed", SECONDS, NULL}}},
    /* Sidekiq's own formatter */
    {.marks = {"ctx.class", "msg"},
     .layer = LAYER_SIDEKIQ,
     .name = "ctx.class",
     .group = "ctx.queue",
     .status = "msg",
     .durations = {{"ctx.elapsed", SECONDS, NULL}},
     .is_finished = job_is_finished},
    /* GitLab Workhorse. A route is a pattern, and the default one is the empty pattern. */
    {.marks = {"route", "system"},
     .layer = LAYER_WORKHORSE,
     .prefix = "method",
     .separator = " ",
     .name = "route",
     .if_unnamed = "(default route)",
     .group = "route",
     .status = "status",
     .durations = {{"duration_ms", MILLISECONDS, NULL},
                   {"duration_s", SECONDS, NULL},
                   {"duration", 0, NULL}}},
    /* GitLab's API. Many other servers log a route too, each with its own idea of a duration. */
    {.marks = {"route"},
     .layer = LAYER_WEB,
     .prefix = "method",
     .separator = " ",
     .name = "route",
     .group = "route",
     .status = "status",
     .durations = {{"duration_s", SECONDS, NULL},
                   {"duration_ms", MILLISECONDS, NULL},
                   {"duration", MILLISECONDS, "db"}}},
    /* Any other, for -log_name */
    {.status = "status",
     .durations = {{"duration_s", SECONDS, NULL},
                   {"duration_ms", MILLISECONDS, NULL},
                   {"duration", 0, NULL}}},
};

/* A label has the first of its fields that the line has. */
static const struct {
    const char *key, *fields[3];
} labels[KNOWN_LABELS] = {
    [STATUS_LABEL] = {"status", {NULL}},
    {"method", {"method"}},
    {"path", {"path", "uri"}},
    {"user", {"username", "meta.user", "user_id"}},
    {"project", {"grpc.request.glProjectPath", "meta.project"}},
    {"client", {"grpc.meta.client_name"}},
    {"queue", {"queue", "ctx.queue"}},
    {"correlation_id", {"correlation_id", "request_id"}},
    {"jid", {"jid", "ctx.jid"}},
};

#define START_FIELD "grpc.start_time"
static const char *const time_fields[] = {"time", "timestamp", "@timestamp", "ts", START_FIELD};

const char *request_label_key(const struct request_rules *rules, size_t label)
{
    if (label >= KNOWN_LABELS)
        return label - KNOWN_LABELS < rules->own_labels.count ? rules->own_labels.items[label - KNOWN_LABELS]
                                                              : NULL;
    /* A field that is asked for takes the place of a known label of its name. */
    return string_list_has(&rules->own_labels, labels[label].key) ? NULL : labels[label].key;
}

bool request_rules_init(struct request_rules *rules, struct log_fields flags, struct error *err)
{
    *rules = (struct request_rules){.name = flags.name,
                                    .status = flags.status,
                                    .own_labels = text_split(flags.labels ? flags.labels : "", ", ")};
    if (rules->own_labels.count > REQUEST_LABELS - KNOWN_LABELS)
        return error_set(err, "-log_labels takes at most %d fields", REQUEST_LABELS - KNOWN_LABELS);
    return !flags.duration || log_parse_duration_field(flags.duration, &rules->duration, err);
}

void request_rules_free(struct request_rules *rules)
{
    free(rules->duration.key);
    string_list_free(&rules->own_labels);
}

static bool has_marks(const struct json *object, const struct format *format)
{
    return (format->if_unnamed ? json_member(object, format->marks[0]) != NULL
                               : has_field(object, format->marks[0])) &&
           (!format->marks[1] || has_field(object, format->marks[1]));
}

static const struct format *find_format(const struct json *object)
{
    const struct format *format = formats;

    while (format->marks[0] && !has_marks(object, format))
        format++;
    return format;
}

/* Praefect passes each call on to Gitaly, and logs it alike. */
static enum layer find_layer(const struct json *object, const struct format *format)
{
    bool is_praefect = format->layer == LAYER_GRPC &&
                       (json_member(object, "virtual_storage") ||
                        text_starts_with(json_text(json_member(object, "component")), "praefect"));

    return is_praefect ? LAYER_PRAEFECT : format->layer;
}

static enum line_kind read_duration(const struct duration_field *wanted, const struct format *format,
                                    const struct json *object, struct request *request)
{
    double unit = wanted->unit;

    request->duration_key = wanted->key;
    for (const struct known_duration *known = format->durations; known->key && unit == 0; known++) {
        if (wanted->key ? text_equal(known->key, wanted->key) : has_field(object, known->key)) {
            request->duration_key = known->key;
            unit = !known->witness || has_field(object, known->witness) ? known->unit : 0;
            break;
        }
    }

    if (!has_field(object, request->duration_key))
        return LINE_OTHER_JSON;

    const struct json *value = find_field(object, request->duration_key);
    enum duration_outcome outcome = isnan(json_number(value))
                                        ? log_parse_duration(json_text(value), unit, &request->duration)
                                        : log_scale_duration(json_number(value), unit, &request->duration);

    return outcome == DURATION_READ  ? LINE_REQUEST
           : outcome == DURATION_BAD ? LINE_BAD_DURATION
                                     : LINE_NEEDS_UNIT;
}

/* Ends the string that began at `start`. */
static uint32_t end_string(text_buffer *strings, size_t start)
{
    if (strings->count == start)
        return NONE;
    array_push(strings, '\0');
    return (uint32_t)start;
}

static uint32_t keep_field(text_buffer *strings, const struct json *object, const char *path)
{
    size_t start = strings->count;

    text_add(strings, field_text(object, path, &(struct short_text){0}));
    return end_string(strings, start);
}

/* "/shop.Cart/Add" names its service too. */
static void split_full_method(struct request *request, char *strings)
{
    char *name = strings + request->name, *slash = strrchr(name, '/');

    if (*name != '/' || slash <= name + 1 || !slash[1])
        return;
    *slash = '\0';
    request->group = request->name + 1;
    request->name = (uint32_t)(slash + 1 - strings);
}

static void read_names(const struct request_rules *rules, const struct format *format,
                       const struct json *object, struct request *request, text_buffer *strings)
{
    struct short_text room;

    request->group = keep_field(strings, object, format->group);

    size_t start = strings->count;

    if (request->name_is_missing) {
        text_addf(strings, "(no %s)", rules->name);
    } else if (!rules->name && has_field(object, format->prefix)) {
        text_add(strings, field_text(object, format->prefix, &room));
        text_add(strings, format->separator);
    }
    text_add(strings, field_text(object, rules->name ? rules->name : format->name, &room));
    if (!rules->name && format->if_unnamed && !has_field(object, format->name))
        text_add(strings, format->if_unnamed);
    request->name = end_string(strings, start);
    request->name_is_local = format->layer == LAYER_GRPC && !rules->name;
    if (request->name_is_local)
        split_full_method(request, strings->items);
    if (request->group != NONE && text_equal(strings->items + request->group, strings->items + request->name))
        request->group = NONE;
}

static void read_time(const struct json *object, struct request *request)
{
    struct short_text room;

    request->time = NO_TIME;
    for (size_t i = 0; i < COUNT_OF(time_fields) && request->time == NO_TIME; i++) {
        const char *text = field_text(object, time_fields[i], &room);

        if (*text && !text_equal(time_fields[i], request->duration_key)) {
            request->time = log_parse_time(text);
            request->time_is_bad = request->time == NO_TIME;
            request->time_is_start = !request->time_is_bad && text_equal(time_fields[i], START_FIELD);
        }
    }
}

static void read_labels(const struct request_rules *rules, const struct format *format,
                        const struct json *object, struct request *request, text_buffer *strings)
{
    uint32_t status = keep_field(strings, object, rules->status ? rules->status : format->status);

    if (status != NONE)
        request->outcome =
            log_judge_status(strings->items + status, format->layer == LAYER_GRPC || rules->status);
    for (size_t i = KNOWN_LABELS; i < REQUEST_LABELS; i++)
        request->labels[i] = keep_field(strings, object, request_label_key(rules, i));
    for (size_t i = 0; i < KNOWN_LABELS; i++) {
        request->labels[i] = i == STATUS_LABEL ? status : NONE;
        for (size_t j = 0; j < COUNT_OF(labels[i].fields) && request->labels[i] == NONE; j++)
            request->labels[i] = keep_field(strings, object, labels[i].fields[j]);
    }
}

enum line_kind request_read(const struct request_rules *rules, const struct json *object,
                            struct request *request, text_buffer *strings)
{
    if (!object)
        return LINE_NOT_JSON;

    const struct format *format = find_format(object);
    bool is_named = has_field(object, rules->name);

    *request = (struct request){.name_is_missing = rules->name && !is_named};
    if ((!format->name && !is_named) || (format->is_finished && !format->is_finished(object)))
        return LINE_OTHER_JSON;

    enum line_kind kind = read_duration(&rules->duration, format, object, request);

    if (kind == LINE_REQUEST) {
        request->layer = find_layer(object, format);
        read_names(rules, format, object, request, strings);
        read_time(object, request);
        read_labels(rules, format, object, request, strings);
    }
    return kind;
}
