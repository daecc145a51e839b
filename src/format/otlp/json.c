#include "format/otlp/json.h"

#include "format/json_formats.h"
#include "format/text_reading.h"

/* Lengths are padded to this size, so that they can be filled in afterwards. */
#define LENGTH_SIZE 5
/* With a longer first line, the input is taken in pieces. */
#define LONGEST_FIRST_LINE ((size_t)16 << 20)

/* One message in the making. */
struct translation {
    struct otlp_messages *messages;
    text_buffer bytes;
    enum otlp_signal signal;
    /* The messages that are too large to be put in one go, and have begun. */
    struct open_message {
        const struct otlp_field *field;
        size_t start;
    } open[OTLP_MAX_DEPTH];
    size_t depth;
};

static void put_varint(text_buffer *bytes, uint64_t value)
{
    array_reserve(bytes, WIRE_LONGEST_HEAD);
    for (; value >= 0x80; value >>= 7)
        bytes->items[bytes->count++] = (char)(value | 0x80);
    bytes->items[bytes->count++] = (char)value;
}

static void put_key(text_buffer *bytes, const struct otlp_field *field, enum wire_type type)
{
    put_varint(bytes, field->number << 3 | type);
}

/* Returns where the payload starts. */
static size_t open_bytes(text_buffer *bytes, const struct otlp_field *field)
{
    put_key(bytes, field, WIRE_BYTES);
    array_reserve(bytes, LENGTH_SIZE);
    return bytes->count += LENGTH_SIZE;
}

static void close_bytes(text_buffer *bytes, size_t start)
{
    size_t size = bytes->count - start;

    for (size_t i = 0; i < LENGTH_SIZE; i++, size >>= 7)
        bytes->items[start - LENGTH_SIZE + i] = (char)((size & 0x7f) | (i + 1 < LENGTH_SIZE ? 0x80 : 0));
}

/* The protocol asks for hexadecimal ids, but protobuf's own converters write base64. */
static bool put_id(text_buffer *bytes, const char *text)
{
    static const char hex[] = "0123456789abcdef";
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    bool is_hex = !text[strspn(text, HEX_DIGITS)];
    const char *digits = is_hex ? hex : base64;
    unsigned bits = 0, count = 0;

    for (; *text && *text != '='; text++) {
        const char *digit = strchr(digits, is_hex ? *text | 0x20 : *text);
        unsigned width = is_hex ? 4 : 6;

        if (!digit)
            return false;
        bits = bits << width | (unsigned)(digit - digits);
        count += width;
        if (count >= 8) {
            count -= 8;
            array_push(bytes, (char)(bits >> count));
        }
    }
    return true;
}

static bool put_text(text_buffer *bytes, const struct otlp_field *field, const struct json *value)
{
    size_t start = open_bytes(bytes, field);
    bool ok =
        json_is(value, JSON_STRING) && (field->content == HOLDS_TEXT || put_id(bytes, json_text(value)));

    if (field->content == HOLDS_TEXT)
        text_add(bytes, json_text(value));
    close_bytes(bytes, start);
    return ok;
}

static bool put_scalar(text_buffer *bytes, const struct otlp_field *field, const struct json *value)
{
    uint64_t number = json_is(value, JSON_TRUE);
    int64_t negative;

    if (field->content == HOLDS_TEXT || field->content == HOLDS_ID)
        return put_text(bytes, field, value);
    if (field->content == HOLDS_DOUBLE) {
        double real = json_is(value, JSON_STRING) ? strtod(json_text(value), NULL) : json_number(value);

        memcpy(&number, &real, sizeof number);
        number = htole64(number);
        put_key(bytes, field, WIRE_64BIT);
        text_append(bytes, (const char *)&number, sizeof number);
        return true;
    }
    if (field->content == HOLDS_TEMPORALITY && text_starts_with(json_text(value), "AGGREGATION_")) {
        number = text_ends_with(json_text(value), "CUMULATIVE") ? TEMPORALITY_CUMULATIVE : 0;
    } else if (!json_uint64(value, &number) && !number && !json_is(value, JSON_FALSE)) {
        if (!json_int64(value, &negative))
            return false;
        number = (uint64_t)negative;
    }
    put_key(bytes, field, WIRE_VARINT);
    put_varint(bytes, number);
    return true;
}

static const struct otlp_field *find_field(const struct otlp_field *fields, const char *key)
{
    while (fields->name && !otlp_key_is(key, fields->name))
        fields++;
    return fields->name ? fields : NULL;
}

/* An object or a list whose values are being put. */
struct level {
    const struct json *parent, *next;
    const struct otlp_field *field;
    size_t start;
};

static bool refuse_kind(const char *key, struct error *err)
{
    return error_set(err, "corrupt: \"%.40s\" has a value of the wrong kind", key);
}

/* Unknown keys are passed over, as the protocol asks. */
static bool put_field(text_buffer *bytes, const struct otlp_field *field, const struct json *value,
                      struct error *err)
{
    struct level levels[2 * OTLP_MAX_DEPTH];
    size_t depth = 0;

    for (;;) {
        bool is_item = depth && json_is(levels[depth - 1].parent, JSON_LIST);

        if (field && field->content == HOLDS_OBSOLETE)
            return otlp_refuse_obsolete(err);
        if (!field || (json_is(value, JSON_NULL) && !is_item)) {
            /* There is nothing to put. */
        } else if (json_is(value, JSON_LIST) && !is_item && field->content != HOLDS_NUMBER) {
            levels[depth++] = (struct level){value, json_first(value, JSON_LIST), .field = field};
        } else if (json_is(value, JSON_OBJECT) && field->fields) {
            levels[depth++] =
                (struct level){value, json_first(value, JSON_OBJECT), field, open_bytes(bytes, field)};
        } else if (field->fields || !put_scalar(bytes, field, value)) {
            const char *key = is_item ? levels[depth - 1].parent->key : value->key;

            return refuse_kind(*key ? key : field->name, err);
        }
        for (; depth && !levels[depth - 1].next; depth--)
            if (json_is(levels[depth - 1].parent, JSON_OBJECT))
                close_bytes(bytes, levels[depth - 1].start);
        if (!depth)
            return true;

        struct level *level = &levels[depth - 1];

        value = level->next;
        level->next = json_next(level->parent, value);
        field =
            json_is(level->parent, JSON_LIST) ? level->field : find_field(level->field->fields, value->key);
    }
}

/* Of the innermost message that is open. */
static const struct otlp_field *open_field(const struct translation *translation, const char *key)
{
    return find_field(
        translation->depth ? translation->open[translation->depth - 1].field->fields : otlp_data_fields, key);
}

static void begin_part(struct translation *translation, const char *key)
{
    const struct otlp_field *field = open_field(translation, key);

    translation->open[translation->depth++] =
        (struct open_message){field, open_bytes(&translation->bytes, field)};
}

/* Puts the members that had no route of their own. Protobuf takes fields in any order. */
static bool end_part(void *state, const struct json *part, struct error *err)
{
    struct translation *translation = state;
    const struct open_message *open = &translation->open[translation->depth - 1];

    if (!json_is(part, JSON_OBJECT) && !json_is(part, JSON_NULL))
        return refuse_kind(open->field->name, err);
    json_each_member (member, part)
        if (!put_field(&translation->bytes, open_field(translation, member->key), member, err))
            return false;
    close_bytes(&translation->bytes, open->start);
    translation->depth--;
    return true;
}

static bool put_item(struct translation *translation, const char *key, const struct json *item,
                     struct error *err)
{
    if (json_is(item, JSON_NULL) || json_is(item, JSON_LIST))
        return refuse_kind(key, err);
    return put_field(&translation->bytes, open_field(translation, key), item, err);
}

/* clang-format off */
#define BEGINNER(name, key) static void name(void *state) { begin_part(state, key); }
#define TAKER(name, key) \
    static bool name(void *state, const struct json *item, struct error *err) { return put_item(state, key, item, err); }

BEGINNER(begin_resource, "resourceProfiles")
BEGINNER(begin_scope, "scopeProfiles")
BEGINNER(begin_profile, "profiles")
BEGINNER(begin_dictionary, "dictionary")
TAKER(take_sample, "samples")
TAKER(take_location, "locationTable")
TAKER(take_function, "functionTable")
TAKER(take_link, "linkTable")
TAKER(take_attribute, "attributeTable")
TAKER(take_stack, "stackTable")

#define RESOURCE_ROUTES(resources, scopes) \
    {resources "[]", end_part, begin_resource}, \
    {resources "[]." scopes "[]", end_part, begin_scope}, \
    {resources "[]." scopes "[].profiles[]", end_part, begin_profile}, \
    {resources "[]." scopes "[].profiles[].samples[]", .take = take_sample}, \
    {resources "[]." scopes "[].profiles[].sample[]", .take = take_sample}
#define TABLE_ROUTES(table) \
    {"dictionary." #table "Table[]", .take = take_##table}, {"dictionary." #table "_table[]", .take = take_##table}
/* clang-format on */

/* The items of other signals need not be kept. */
static bool drop_item(void *state, const struct json *item, struct error *err)
{
    return true;
}

static bool take_member(void *state, const struct json *member, struct error *err)
{
    struct translation *translation = state;
    enum otlp_signal signal = otlp_signal_of_key(member->key);

    translation->signal = MAX(translation->signal, signal);
    return put_field(&translation->bytes, find_field(otlp_data_fields, member->key), member, err);
}

static bool end_message(void *state, struct error *err)
{
    struct translation *translation = state;
    const uint8_t *bytes = (const uint8_t *)text_of(&translation->bytes);
    bool ok =
        otlp_messages_add_known(translation->messages, (struct wire){bytes, bytes + translation->bytes.count},
                                translation->signal, err);

    translation->bytes.count = 0;
    translation->signal = OTLP_UNKNOWN;
    return ok;
}

bool otlp_json_add(struct otlp_messages *messages, const char *text, size_t size, struct error *err)
{
    struct translation translation = {.messages = messages};
    struct json_document document = {0};
    bool ok = json_parse(&document, text, size, err);

    if (!ok && error_is_damage(err))
        err->kind = ERROR_FOREIGN;
    json_each_member (member, document.root)
        ok = ok && take_member(&translation, member, err);
    if (ok && translation.signal == OTLP_UNKNOWN && !translation.bytes.count &&
        json_has_members(document.root))
        ok = error_set_kind(err, ERROR_FOREIGN, "it is no OpenTelemetry message");
    json_document_free(&document);
    ok = ok && end_message(&translation, err);
    array_free(&translation.bytes);
    return ok;
}

static bool read_lines(struct otlp_messages *messages, struct lines *lines, struct error *err)
{
    for (const char *line; (line = lines_next(lines, err));)
        if (line[strspn(line, BLANKS)] && !otlp_json_add(messages, line, strlen(line), err) &&
            !lines_forgive(lines, err))
            return false;
    return reading_finish_lines(messages->reading, lines, err);
}

static bool read_documents(struct otlp_messages *messages, const struct lines *lines, struct error *err)
{
    static const struct json_route routes[] = {RESOURCE_ROUTES("resourceProfiles", "scopeProfiles"),
                                               RESOURCE_ROUTES("resource_profiles", "scope_profiles"),
                                               {"dictionary", end_part, begin_dictionary},
                                               TABLE_ROUTES(location),
                                               TABLE_ROUTES(function),
                                               TABLE_ROUTES(link),
                                               TABLE_ROUTES(attribute),
                                               TABLE_ROUTES(stack),
                                               {"*[]", .take = drop_item},
                                               {"*", .take = take_member},
                                               {0}};
    struct translation translation = {.messages = messages};
    struct json_listener listener = {.routes = routes, .end_document = end_message, .state = &translation};
    struct json_ending ending = {0};
    bool ok = json_walk(lines->stream, &listener, 1, &ending, err);

    array_free(&translation.bytes);
    if (listener.failed)
        *err = listener.failure;
    if (!ok || listener.failed)
        return false;
    if (ending.cut_at && !messages->profiles && !messages->others)
        return json_refuse_cut(ending.cut_at, err);
    reading_warn_of_strays(messages->reading, lines);
    reading_warn_of_cut(messages->reading, ending.cut_at);
    return true;
}

/* Lines are better read one by one, since a bad one then spoils no other. */
static bool has_message_on_first_line(struct stream *stream, bool *is_found, struct error *err)
{
    for (size_t size = READER_PEEK; size <= LONGEST_FIRST_LINE; size *= 2) {
        if (!stream_want_until_cut(stream, size, err))
            return false;

        const uint8_t *start = memchr(stream->at, '{', stream_available(stream));
        const uint8_t *end = start ? memchr(start, '\n', (size_t)(stream->end - start)) : NULL;

        if (end) {
            *is_found = end[end[-1] == '\r' ? -2 : -1] == '}' &&
                        !json_is_document((const char *)start, (size_t)(stream->end - start));
            break;
        }
    }
    return true;
}

bool otlp_json_read(struct otlp_messages *messages, struct error *err)
{
    struct lines lines = {.stream = messages->reading->stream};
    bool has_lines = false;
    bool ok = json_prepare(err) && lines_skip_preamble(&lines, err) &&
              has_message_on_first_line(lines.stream, &has_lines, err) &&
              (has_lines ? read_lines(messages, &lines, err) : read_documents(messages, &lines, err));

    lines_free(&lines);
    return ok;
}
