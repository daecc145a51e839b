#include "format/request_log/search.h"

#include "format/foreign.h"
#include "format/json_formats.h"
#include "format/request_log/entry.h"

/* All that is searched stays in memory, for whichever reader comes next. */
#define MAX_SEARCHED ((size_t)16 << 20)
/* A longer line is most likely a whole V8 profile, which should not be parsed twice. */
#define MAX_LINE ((size_t)256 << 10)
#define MAX_FIELD_DEPTH 3
#define MAX_FIELD_LENGTH 80
#define MAX_LISTING 600

bool log_is_chosen(const struct reading *reading)
{
    return reading->log.name || reading->log.duration || reading->log.status;
}

struct log_search {
    bool found;
    bool gave_up;   /* before the end of the input */
    size_t objects; /* lines that are a JSON object and no more */
    struct interner fields;
};

static void note_fields(struct interner *fields, const struct json *object)
{
    struct level {
        const struct json *object, *member;
        size_t prefix; /* how much of the path leads here */
    } levels[MAX_FIELD_DEPTH] = {{.object = object}};
    char path[MAX_FIELD_LENGTH];

    for (size_t depth = 1; depth;) {
        struct level *level = &levels[depth - 1];

        level->member =
            level->member ? json_next(level->object, level->member) : json_first(level->object, JSON_OBJECT);
        if (!level->member) {
            depth--;
            continue;
        }

        size_t length = level->prefix + strlen(level->member->key);

        if (length >= sizeof path)
            continue;
        memcpy(path + level->prefix, level->member->key, length - level->prefix + 1);
        if (depth < MAX_FIELD_DEPTH && json_has_members(level->member)) {
            path[length] = '.';
            levels[depth++] = (struct level){.object = level->member, .prefix = length + 1};
        } else {
            intern_string(fields, path);
        }
    }
}

static void search_lines(struct log_search *search, const struct request_rules *rules, const char *at,
                         const char *end)
{
    text_buffer strings = {0};
    struct log_entry entry = {0};

    while (at < end && !search->found) {
        struct log_line line = log_take_line(&at, end);

        if (!line.length || line.length > MAX_LINE)
            continue;

        enum line_kind kind = log_entry_read(&entry, rules, line, &strings);

        if (kind == LINE_NOT_JSON || kind == LINE_PIECE)
            continue;
        search->found = kind != LINE_OTHER_JSON && !entry.request.name_is_missing;
        search->objects += line.text[line.length - 1] != ',';
        note_fields(&search->fields, entry.object);
        strings.count = 0;
    }
    log_entry_free(&entry);
    array_free(&strings);
}

static bool search_stream(struct log_search *search, const struct reading *reading, struct error *err)
{
    struct stream *stream = reading->stream;
    struct request_rules rules;
    bool ok = request_rules_init(&rules, reading->log, err);

    for (size_t size = READER_PEEK, done = 0; ok && !search->found && !search->gave_up; size *= 2) {
        if (!(ok = stream_want_until_cut(stream, size, err)))
            break;

        const char *window = (const char *)stream->at;
        bool is_all = stream_available(stream) < size;
        const char *newline = is_all ? NULL : memrchr(window + done, '\n', size - done);
        size_t whole = is_all ? stream_available(stream) : newline ? (size_t)(newline + 1 - window) : done;

        search_lines(search, &rules, window + done, window + whole);
        if (is_all)
            break;
        done = whole;
        search->gave_up = size >= MAX_SEARCHED;
    }
    request_rules_free(&rules);
    return ok;
}

static bool list_fields(const struct log_search *search, const struct reading *reading, struct error *err)
{
    const struct log_fields *flags = &reading->log;
    uint32_t listed = 0, count = intern_count(&search->fields);
    text_buffer fields = {0}, where = {0};

    while (listed < count && fields.count < MAX_LISTING)
        text_join(&fields, ", ", intern_item(&search->fields, listed++));
    if (listed < count)
        text_addf(&fields, " and %u more", count - listed);
    if (search->gave_up)
        text_addf(&where, " in its first %zu MB", MAX_SEARCHED >> 20);
    error_format(
        err,
        "not a profile: it is JSON, but no line%s has a request's name (%.60s) and duration (%.60s); "
        "-log_name=FIELD and -log_duration=FIELD:UNIT choose among the fields seen: %s",
        text_of(&where), flags->name ? flags->name : "as gRPC, Rails or Sidekiq log it",
        flags->duration ? flags->duration
        : flags->name   ? "such as duration_ms"
                        : "likewise",
        text_of(&fields));
    array_free(&fields);
    array_free(&where);
    err->kind = ERROR_FOREIGN;
    return false;
}

bool log_find_request(const struct reading *reading, struct error *err)
{
    const struct stream *stream = reading->stream;
    /* A document too may have objects on lines of their own. */
    bool is_document = json_is_document((const char *)stream->at, MIN(stream_available(stream), READER_PEEK));
    struct log_search search = {0};

    if (json_begins((const char *)stream->at, stream_available(stream)) && !json_prepare(err))
        return false;

    bool ok = search_stream(&search, reading, err);

    if (ok && !search.found) {
        bool is_log = log_is_chosen(reading) ? search.objects > 0 : search.objects > 1 && !is_document;

        ok = is_log && intern_count(&search.fields) ? list_fields(&search, reading, err)
                                                    : reading_decline(err);
    }
    intern_free(&search.fields);
    return ok;
}

enum claim log_detect(const char *head, size_t size)
{
    struct log_search search = {0};
    struct request_rules rules;

    if (memchr(head, '{', size) && request_rules_init(&rules, (struct log_fields){0}, &(struct error){0})) {
        search_lines(&search, &rules, head, head + size);
        request_rules_free(&rules);
    }
    intern_free(&search.fields);
    if (search.found)
        return CLAIM_SURE;
    if (foreign_is_binary(head, size))
        return CLAIM_NO;
    /* The first request may come later, or have fields that only the flags name. */
    return (search.objects > 1 || size == READER_PEEK) && !json_is_document(head, size) ? CLAIM_MAYBE
                                                                                        : CLAIM_IF_NAMED;
}
