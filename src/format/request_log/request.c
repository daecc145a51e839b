#include "format/request_log/request.h"

#include "profile/events.h"

#define MILLISECONDS 1e6
#define SECONDS 1e9

struct known_duration {
    enum field field;
    double unit;        /* 0 if only the value can tell */
    enum field witness; /* the unit holds only beside this field */
};

struct format {
    enum field marks[2]; /* a line of this format has these fields */
    enum field prefix, name, group, status;
    const char *separator;
    struct known_duration durations[4];
    bool (*is_finished)(const struct fields *fields); /* NULL if a duration is proof enough */
    enum layer layer;
    const char *if_unnamed; /* so the first mark, which is the name, may be empty */
};

/* "" if it is missing, null, a list or an object. */
static const char *field_text(const struct fields *fields, enum field field, struct short_text *room)
{
    return fields->of[field] ? json_scalar(fields->of[field], room) : "";
}

static bool has_field(const struct fields *fields, enum field field)
{
    return json_is(fields->of[field], JSON_NUMBER) || *field_text(fields, field, &(struct short_text){0});
}

/* The middleware's "started call" and its like have a duration too, but no code. Other loggers may have none.
 */
static bool call_is_finished(const struct fields *fields)
{
    const char *message = json_text(fields->of[fields->of[FIELD_MSG] ? FIELD_MSG : FIELD_MESSAGE]);

    return has_field(fields, FIELD_GRPC_CODE) || text_starts_with(message, "finished") ||
           !(text_starts_with(message, "started") || has_field(fields, FIELD_GRPC_START_TIME));
}

/* What Sidekiq logs after a job's end, such as that it will not be retried, has the same context. */
static bool job_is_finished(const struct fields *fields)
{
    const char *message = json_text(fields->of[FIELD_MSG]);

    return text_equal(message, "done") || text_equal(message, "fail");
}

static const struct format formats[] = {
    {.marks = {FIELD_GRPC_METHOD},
     .name = FIELD_GRPC_METHOD,
     .group = FIELD_GRPC_SERVICE,
     .status = FIELD_GRPC_CODE,
     .durations = {{FIELD_GRPC_TIME_MS, MILLISECONDS, NO_FIELD}, {FIELD_GRPC_DURATION, 0, NO_FIELD}},
     .is_finished = call_is_finished,
     .layer = LAYER_GRPC},
    /* Rails with lograge */
    {.marks = {FIELD_CONTROLLER, FIELD_ACTION},
     .layer = LAYER_WEB,
     .prefix = FIELD_CONTROLLER,
     .separator = "#",
     .name = FIELD_ACTION,
     .group = FIELD_CONTROLLER,
     .status = FIELD_STATUS,
     .durations = {{FIELD_DURATION_S, SECONDS, NO_FIELD},
                   {FIELD_DURATION_MS, MILLISECONDS, NO_FIELD},
                   {FIELD_DURATION, MILLISECONDS, NO_FIELD}}},
    /* Sidekiq in GitLab, or with sidekiq-logstash */
    {.marks = {FIELD_CLASS, FIELD_JOB_STATUS},
     .layer = LAYER_SIDEKIQ,
     .name = FIELD_CLASS,
     .group = FIELD_QUEUE,
     .status = FIELD_JOB_STATUS,
     .durations = {{FIELD_DURATION_S, SECONDS, NO_FIELD},
                   {FIELD_DURATION, SECONDS, NO_FIELD},
                   {FIELD_ELAPSED, SECONDS, NO_FIELD}}},
    /* Sidekiq's own formatter */
    {.marks = {FIELD_CTX_CLASS, FIELD_MSG},
     .layer = LAYER_SIDEKIQ,
     .name = FIELD_CTX_CLASS,
     .group = FIELD_CTX_QUEUE,
     .status = FIELD_MSG,
     .durations = {{FIELD_CTX_ELAPSED, SECONDS, NO_FIELD}},
     .is_finished = job_is_finished},
    /* GitLab Workhorse. A route is a pattern, and the default one is the empty pattern. */
    {.marks = {FIELD_ROUTE, FIELD_SYSTEM},
     .layer = LAYER_WORKHORSE,
     .prefix = FIELD_METHOD,
     .separator = " ",
     .name = FIELD_ROUTE,
     .if_unnamed = "(default route)",
     .group = FIELD_ROUTE,
     .status = FIELD_STATUS,
     .durations = {{FIELD_DURATION_MS, MILLISECONDS, NO_FIELD},
                   {FIELD_DURATION_S, SECONDS, NO_FIELD},
                   {FIELD_DURATION, 0, NO_FIELD}}},
    /* GitLab's API. Many other servers log a route too, each with its own idea of a duration. */
    {.marks = {FIELD_ROUTE},
     .layer = LAYER_WEB,
     .prefix = FIELD_METHOD,
     .separator = " ",
     .name = FIELD_ROUTE,
     .group = FIELD_ROUTE,
     .status = FIELD_STATUS,
     .durations = {{FIELD_DURATION_S, SECONDS, NO_FIELD},
                   {FIELD_DURATION_MS, MILLISECONDS, NO_FIELD},
                   {FIELD_DURATION, MILLISECONDS, FIELD_DB}}},
    /* Any other, for -log_name */
    {.status = FIELD_STATUS,
     .durations = {{FIELD_DURATION_S, SECONDS, NO_FIELD},
                   {FIELD_DURATION_MS, MILLISECONDS, NO_FIELD},
                   {FIELD_DURATION, 0, NO_FIELD}}},
};

/* A label has the first of its fields that the line has. */
static const struct {
    const char *key;
    enum field fields[3];
} labels[KNOWN_LABELS] = {
    [STATUS_LABEL] = {"status", {NO_FIELD}},
    {"method", {FIELD_METHOD}},
    {"path", {FIELD_PATH, FIELD_URI}},
    {"user", {FIELD_USERNAME, FIELD_META_USER, FIELD_USER_ID}},
    {"project", {FIELD_GRPC_PROJECT, FIELD_META_PROJECT}},
    {"client", {FIELD_GRPC_CLIENT}},
    {"queue", {FIELD_QUEUE, FIELD_CTX_QUEUE}},
    {"correlation_id", {FIELD_CORRELATION_ID, FIELD_REQUEST_ID}},
    {"jid", {FIELD_JID, FIELD_CTX_JID}},
};

static const enum field time_fields[] = {FIELD_TIME, FIELD_TIMESTAMP, FIELD_AT_TIMESTAMP, FIELD_TS,
                                         FIELD_GRPC_START_TIME};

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
    _Static_assert(KNOWN_FIELDS + 3 + OWN_LABELS <= MAX_FIELDS, "the flags must find room for their fields");
    struct duration_field *duration = &rules->given_duration;

    *rules = (struct request_rules){.own_labels = text_split(flags.labels ? flags.labels : "", ", ")};
    if (rules->own_labels.count > OWN_LABELS)
        return error_set(err, "-log_labels takes at most %d fields", OWN_LABELS);
    if (flags.duration && !log_parse_duration_field(flags.duration, duration, err))
        return false;
    field_set_init(&rules->fields);
    rules->name = field_set_add(&rules->fields, flags.name);
    rules->status = field_set_add(&rules->fields, flags.status);
    rules->duration = field_set_add(&rules->fields, duration->key);
    for (size_t i = 0; i < rules->own_labels.count; i++)
        rules->own_fields[i] = field_set_add(&rules->fields, rules->own_labels.items[i]);
    return true;
}

void request_rules_free(struct request_rules *rules)
{
    free(rules->given_duration.key);
    field_set_free(&rules->fields);
    string_list_free(&rules->own_labels);
}

static bool has_marks(const struct fields *fields, const struct format *format)
{
    return (format->if_unnamed ? fields->of[format->marks[0]] != NULL
                               : has_field(fields, format->marks[0])) &&
           (!format->marks[1] || has_field(fields, format->marks[1]));
}

static const struct format *find_format(const struct fields *fields)
{
    const struct format *format = formats;

    while (format->marks[0] && !has_marks(fields, format))
        format++;
    return format;
}

/* Praefect passes each call on to Gitaly, and logs it alike. */
static enum layer find_layer(const struct fields *fields, const struct format *format)
{
    bool is_praefect =
        format->layer == LAYER_GRPC && (fields->of[FIELD_VIRTUAL_STORAGE] ||
                                        text_starts_with(json_text(fields->of[FIELD_COMPONENT]), "praefect"));

    return is_praefect ? LAYER_PRAEFECT : format->layer;
}

static enum line_kind read_duration(const struct request_rules *rules, const struct format *format,
                                    const struct fields *fields, struct request *request)
{
    double unit = rules->given_duration.unit;

    request->duration_field = rules->duration;
    for (const struct known_duration *known = format->durations; known->field && unit == 0; known++) {
        if (rules->duration ? known->field == rules->duration : has_field(fields, known->field)) {
            request->duration_field = known->field;
            unit = !known->witness || has_field(fields, known->witness) ? known->unit : 0;
            break;
        }
    }

    if (!has_field(fields, request->duration_field))
        return LINE_OTHER_JSON;

    const struct json *value = fields->of[request->duration_field];
    enum duration_outcome outcome = !json_is(value, JSON_NUMBER)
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

static uint32_t keep_field(text_buffer *strings, const struct fields *fields, enum field field)
{
    size_t start = strings->count;

    if (!fields->of[field])
        return NONE;
    text_add(strings, field_text(fields, field, &(struct short_text){0}));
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
                       const struct fields *fields, struct request *request, text_buffer *strings)
{
    struct short_text room;

    request->group = keep_field(strings, fields, format->group);

    size_t start = strings->count;

    if (request->name_is_missing) {
        text_addf(strings, "(no %s)", rules->fields.paths[rules->name]);
    } else if (!rules->name && has_field(fields, format->prefix)) {
        text_add(strings, field_text(fields, format->prefix, &room));
        text_add(strings, format->separator);
    }
    text_add(strings, field_text(fields, rules->name ? rules->name : format->name, &room));
    if (!rules->name && format->if_unnamed && !has_field(fields, format->name))
        text_add(strings, format->if_unnamed);
    request->name = end_string(strings, start);
    request->name_is_local = format->layer == LAYER_GRPC && !rules->name;
    if (request->name_is_local)
        split_full_method(request, strings->items);
    if (request->group != NONE && text_equal(strings->items + request->group, strings->items + request->name))
        request->group = NONE;
}

static void read_time(const struct fields *fields, struct request *request)
{
    struct short_text room;

    request->time = NO_TIME;
    for (size_t i = 0; i < COUNT_OF(time_fields) && request->time == NO_TIME; i++) {
        const char *text = field_text(fields, time_fields[i], &room);

        if (*text && time_fields[i] != request->duration_field) {
            request->time = log_parse_time(text);
            request->time_is_bad = request->time == NO_TIME;
            request->time_is_start = !request->time_is_bad && time_fields[i] == FIELD_GRPC_START_TIME;
        }
    }
}

static void read_labels(const struct request_rules *rules, const struct format *format,
                        const struct fields *fields, struct request *request, text_buffer *strings)
{
    uint32_t status = keep_field(strings, fields, rules->status ? rules->status : format->status);

    if (status != NONE)
        request->outcome =
            log_judge_status(strings->items + status, format->layer == LAYER_GRPC || rules->status);
    for (size_t i = KNOWN_LABELS; i < REQUEST_LABELS; i++)
        request->labels[i] = keep_field(strings, fields, rules->own_fields[i - KNOWN_LABELS]);
    for (size_t i = 0; i < KNOWN_LABELS; i++) {
        request->labels[i] = i == STATUS_LABEL ? status : NONE;
        for (size_t j = 0; j < COUNT_OF(labels[i].fields) && request->labels[i] == NONE; j++)
            request->labels[i] = keep_field(strings, fields, labels[i].fields[j]);
    }
}

enum line_kind request_read(const struct request_rules *rules, const struct json *object,
                            struct request *request, text_buffer *strings)
{
    struct fields found, *fields = &found;

    if (!object)
        return LINE_NOT_JSON;
    fields_find(fields, &rules->fields, object);

    const struct format *format = find_format(fields);
    bool is_named = has_field(fields, rules->name);

    *request = (struct request){.name_is_missing = rules->name && !is_named};
    if ((!format->name && !is_named) || (format->is_finished && !format->is_finished(fields)))
        return LINE_OTHER_JSON;

    enum line_kind kind = read_duration(rules, format, fields, request);

    if (kind == LINE_REQUEST) {
        request->layer = find_layer(fields, format);
        read_names(rules, format, fields, request, strings);
        read_time(fields, request);
        read_labels(rules, format, fields, request, strings);
    }
    return kind;
}
