#include "stream/json_parser.h"

#include "base/library.h"
#include "base/text.h"
#include "stream/limits.h"

bool json_refuse_cut(size_t line, struct error *err)
{
    return error_set(err, "cut off: the JSON ends early, in line %zu", line);
}

#ifdef HAVE_YAJL

#include <ctype.h>
#include <yajl/yajl_parse.h>

/* clang-format off */
#define YAJL_FUNCTIONS(X) \
    X(yajl_alloc) X(yajl_config) X(yajl_parse) X(yajl_get_bytes_consumed) X(yajl_get_error) X(yajl_free_error) \
    X(yajl_free)
/* clang-format on */

#ifdef YAJL_IS_LINKED
static const struct {
    YAJL_FUNCTIONS(LIBRARY_MEMBER)
} lib = {YAJL_FUNCTIONS(LIBRARY_LINKED)};

bool json_prepare(struct error *err)
{
    return true;
}
#else
static struct {
    YAJL_FUNCTIONS(LIBRARY_MEMBER)
} lib;
static const struct library_symbol symbols[] = {YAJL_FUNCTIONS(LIBRARY_SYMBOL)};
static struct library library = {FILE_OF_YAJL, PACKAGE_OF_YAJL, symbols, COUNT_OF(symbols), NULL};

bool json_prepare(struct error *err)
{
    return library_load(&library, err);
}
#endif

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define ESCAPE_LENGTH (sizeof "\\u0000" - 1)

/* Both count from 0. */
struct position {
    size_t line, column;
};

/* A list or an object that is open. */
struct level {
    struct json_place *place; /* or NULL */
    uint32_t start;           /* of its block, or NONE if it is not kept */
    uint32_t count;
    size_t number;
    bool is_list;
};

struct json_parser {
    yajl_handle handle;
    struct error *err;
    text_buffer blocks;
    struct level levels[MAX_JSON_DEPTH + 1], *level; /* the first is outside the top */
    size_t opened;
    json_places places;
    struct json_place outside;

    /* Of the value to come. Its key is already where its block will be. */
    struct json_place *place;
    size_t key_length;

    struct json_listener *listeners;
    size_t listener_count, listening;
    size_t documents;
    size_t document_end; /* in the piece being parsed, or 0 */
    bool has_tokens;     /* that piece has ended one */
    bool is_deserted;    /* by all listeners */

    const char *piece;
    struct position before; /* that piece */
    text_buffer mended, spelled;
    bool has_nuls;
};

static struct position position_after(const struct json_parser *parser, size_t size)
{
    struct position position = parser->before;
    const char *at = parser->piece, *end = at + size;

    for (const char *newline; (newline = memchr(at, '\n', (size_t)(end - at))); at = newline + 1)
        position = (struct position){position.line + 1, 0};
    position.column += (size_t)(end - at);
    return position;
}

static struct position position_now(const struct json_parser *parser)
{
    return position_after(parser, lib.yajl_get_bytes_consumed(parser->handle));
}

static bool refuse_more(struct position position, struct error *err)
{
    return error_set(err,
                     "line %zu: more text follows the JSON value; if files were joined, name them one by one",
                     position.line + 1);
}

static bool refuse_syntax(const struct json_parser *parser, const char *fault)
{
    struct position position = position_now(parser);

    if (parser->documents == 1 && parser->level == parser->levels)
        return refuse_more(position, parser->err);
    return error_set(parser->err, "line %zu: bad JSON at column %zu: %.*s", position.line + 1,
                     MAX(position.column, 1), (int)strcspn(fault, ".\n"), fault);
}

/* Returns whether the walk goes on. */
static bool drop_listener(struct json_parser *parser, struct json_listener *listener)
{
    listener->failed = true;
    if (listener->failure.kind == ERROR_CANCELLED || listener->failure.kind == ERROR_UNSUPPORTED) {
        *parser->err = listener->failure;
        return false;
    }
    parser->is_deserted = --parser->listening == 0;
    return !parser->is_deserted;
}

static bool has_takers(const struct json_place *place)
{
    return place && place->takers.count;
}

static bool keeps_next(const struct json_parser *parser)
{
    return parser->level->start != NONE || has_takers(parser->place);
}

static void tell_of_beginning(const struct json_place *place)
{
    array_each (taker, &place->takers)
        if (taker->route->begin && !taker->listener->failed)
            taker->route->begin(taker->listener->state);
}

static struct json *block_at(const struct json_parser *parser, size_t start)
{
    return (void *)(parser->blocks.items + start);
}

/* Writes text and a NUL at `offset` in the next block. */
static inline bool put_text(struct json_parser *parser, size_t offset, const void *text, size_t length)
{
    size_t room = offset + length + 2 * sizeof(struct json);

    if (parser->blocks.count + room > MAX_JSON_VALUE)
        return error_set_kind(parser->err, ERROR_UNSUPPORTED,
                              "one JSON value takes more memory than the limit of %zu MB",
                              MAX_JSON_VALUE >> 20);
    array_reserve(&parser->blocks, room);

    char *to = block_at(parser, parser->blocks.count)->key + offset;

    memcpy(to, text, length);
    to[length] = '\0';
    return true;
}

/* `extent` is how much has been put in it. */
static inline void add_block(struct json_parser *parser, enum json_kind kind, size_t length, size_t extent)
{
    struct json *block = block_at(parser, parser->blocks.count);

    block->size = (uint32_t)(sizeof *block + json_aligned(extent));
    block->length = (uint32_t)length;
    block->key_length = parser->key_length & ((1U << 29) - 1);
    block->kind = kind & 7U;
    parser->blocks.count += block->size;
}

static bool hand_over(struct json_parser *parser, const struct json_place *place, size_t start)
{
    array_each (taker, &place->takers) {
        struct json_listener *listener = taker->listener;

        if (!listener->failed &&
            !taker->route->take(listener->state, block_at(parser, start), &listener->failure) &&
            !drop_listener(parser, listener))
            return false;
    }
    parser->blocks.count = start;
    return true;
}

static inline bool begin_value(struct json_parser *parser)
{
    parser->has_tokens = true;
    if (parser->level->is_list) {
        parser->place = parser->level->place ? parser->level->place->items : NULL;
        parser->key_length = 0;
    }
    if (has_takers(parser->place))
        tell_of_beginning(parser->place);
    return !parser->level->is_list || !keeps_next(parser) || put_text(parser, 0, "", 0);
}

static inline int add_scalar(struct json_parser *parser, enum json_kind kind, const void *text, size_t length)
{
    size_t start = parser->blocks.count;

    if (parser->level == parser->levels)
        return refuse_syntax(parser, "'[' or '{' expected");
    if (!begin_value(parser))
        return false;
    if (!keeps_next(parser))
        return true;
    if (!put_text(parser, parser->key_length + 1, text, length))
        return false;
    add_block(parser, kind, length, parser->key_length + length + 2);
    if (has_takers(parser->place))
        return hand_over(parser, parser->place, start);
    parser->level->count++;
    return true;
}

static const void *spell_nuls(struct json_parser *parser, const unsigned char *text, size_t *length)
{
    if (!memchr(text, '\0', *length))
        return text;
    parser->spelled.count = 0;
    for (size_t i = 0; i < *length; i++)
        text_append(&parser->spelled, text[i] ? (const char *)text + i : TEXT_NUL, text[i] ? 1 : 2);
    *length = parser->spelled.count;
    return parser->spelled.items;
}

static int on_null(void *context)
{
    return add_scalar(context, JSON_NULL, "", 0);
}

static int on_boolean(void *context, int value)
{
    return add_scalar(context, value ? JSON_TRUE : JSON_FALSE, "", 0);
}

static int on_number(void *context, const char *text, size_t length)
{
    return add_scalar(context, JSON_NUMBER, text, length);
}

static int on_string(void *context, const unsigned char *given, size_t length)
{
    struct json_parser *parser = context;
    const void *text = parser->has_nuls ? spell_nuls(parser, given, &length) : given;

    return add_scalar(parser, JSON_STRING, text, length);
}

static int on_key(void *context, const unsigned char *given, size_t length)
{
    struct json_parser *parser = context;
    const char *key = parser->has_nuls ? spell_nuls(parser, given, &length) : given;
    struct json_place *place =
        parser->level->place ? json_place_member(parser->level->place, key, length) : NULL;

    parser->has_tokens = true;
    parser->place = place;
    parser->key_length = length;
    /* The later one cannot take the place of what has been handed over. */
    if (place && place->key && (place->items || place->members.count || place->any_member)) {
        if (place->seen_in == parser->level->number)
            return error_set(parser->err, "corrupt: an object has the key \"%s\" twice", place->key);
        place->seen_in = parser->level->number;
    }
    return !keeps_next(parser) || put_text(parser, 0, key, length);
}

static bool begin_another_document(struct json_parser *parser)
{
    for (struct json_listener *listener = parser->listeners;
         listener < parser->listeners + parser->listener_count; listener++) {
        if (listener->failed || listener->end_document)
            continue;
        refuse_more(position_now(parser), &listener->failure);
        if (!drop_listener(parser, listener))
            return false;
    }
    return true;
}

static bool end_document(struct json_parser *parser)
{
    parser->documents++;
    parser->document_end = lib.yajl_get_bytes_consumed(parser->handle);
    for (struct json_listener *listener = parser->listeners;
         listener < parser->listeners + parser->listener_count; listener++)
        if (!listener->failed && listener->end_document &&
            !listener->end_document(listener->state, &listener->failure) && !drop_listener(parser, listener))
            return false;
    return true;
}

static int open_level(struct json_parser *parser, enum json_kind kind)
{
    if (parser->level == parser->levels + MAX_JSON_DEPTH)
        return error_set(parser->err, "line %zu: the JSON is nested to a depth past the limit of %d",
                         position_now(parser).line + 1, MAX_JSON_DEPTH);
    if ((parser->level == parser->levels && parser->documents && !begin_another_document(parser)) ||
        !begin_value(parser))
        return false;

    struct level level = {parser->place, NONE, 0, ++parser->opened, kind == JSON_LIST};

    if (keeps_next(parser)) {
        level.start = (uint32_t)parser->blocks.count;
        add_block(parser, kind, 0, parser->key_length + 1);
    }
    *++parser->level = level;
    return true;
}

static int on_object(void *context)
{
    return open_level(context, JSON_OBJECT);
}

static int on_list(void *context)
{
    return open_level(context, JSON_LIST);
}

static int on_end(void *context)
{
    struct json_parser *parser = context;
    const struct level *level = parser->level--;

    parser->has_tokens = true;
    if (level->start != NONE) {
        block_at(parser, level->start)->size = (uint32_t)parser->blocks.count - level->start;
        block_at(parser, level->start)->length = level->count;
    }
    if (!has_takers(level->place))
        parser->level->count++;
    else if (!hand_over(parser, level->place, level->start))
        return false;
    return parser->level > parser->levels || end_document(parser);
}

/* YAJL does not check for a lack of memory. */
static void *reallocate(void *context, void *block, size_t size)
{
    return xreallocarray(block, size, 1);
}

static void *allocate(void *context, size_t size)
{
    return xreallocarray(NULL, size, 1);
}

static void release(void *context, void *block)
{
    free(block);
}

static void open_handle(struct json_parser *parser)
{
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,   NULL,    on_number, on_string,
                                             on_object, on_key,     on_end, on_list, on_end};

    parser->handle =
        lib.yajl_alloc(&callbacks, &(yajl_alloc_funcs){allocate, reallocate, release, NULL}, parser);
    lib.yajl_config(parser->handle, yajl_allow_multiple_values, 1);
    lib.yajl_config(parser->handle, yajl_dont_validate_strings, 1);
}

static struct json_parser *parser_new(struct json_listener *listeners, size_t count)
{
    struct json_parser *parser = xcalloc(1, sizeof *parser);

    parser->listeners = listeners;
    parser->listener_count = parser->listening = count;
    parser->places = json_places_of(listeners, count);
    parser->outside.items = parser->places.items[0];
    parser->levels[0] = (struct level){.place = &parser->outside, .start = NONE, .is_list = true};
    parser->level = parser->levels;
    open_handle(parser);
    return parser;
}

static void parser_free(struct json_parser *parser)
{
    lib.yajl_free(parser->handle);
    json_places_free(&parser->places);
    array_free(&parser->blocks);
    array_free(&parser->mended);
    array_free(&parser->spelled);
    free(parser);
}

/* Of an escape such as \u20ac, or NONE. */
static uint32_t escaped_code(const char *at, const char *end)
{
    char digits[5] = {0};

    if ((size_t)(end - at) < ESCAPE_LENGTH || at[0] != '\\' || at[1] != 'u')
        return NONE;
    memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (uint32_t)strtoul(digits, NULL, 16) : NONE;
}

/*
 * YAJL loses what follows half a surrogate pair, or aborts, and JavaScript writes them for strings that were
 * cut. Sets the piece, with those replaced. Returns its size, which leaves off an escape that may go on.
 */
static size_t mend_piece(struct json_parser *parser, const char *bytes, size_t size, bool is_last)
{
    const char *at = bytes, *end = bytes + size;

    parser->piece = bytes;
    while (at < end && (at = memchr(at, '\\', (size_t)(end - at)))) {
        if (!is_last && (size_t)(end - at) < 2 * ESCAPE_LENGTH)
            return (size_t)(at - bytes);

        uint32_t code = escaped_code(at, end);

        parser->has_nuls |= code == 0;
        if (code >> 10 == 0xd800 >> 10 && escaped_code(at + ESCAPE_LENGTH, end) >> 10 == 0xdc00 >> 10) {
            at += ESCAPE_LENGTH;
        } else if (code >= 0xd800 && code <= 0xdfff) {
            if (parser->piece == bytes) {
                parser->mended.count = 0;
                text_append(&parser->mended, bytes, size);
                parser->piece = parser->mended.items;
            }
            memcpy(parser->mended.items + (at - bytes), "\\ufffd", ESCAPE_LENGTH);
        }
        at += MIN(2, end - at);
    }
    return size;
}

static bool refuse_as_yajl(const struct json_parser *parser)
{
    unsigned char *given = lib.yajl_get_error(parser->handle, false, NULL, 0);
    const char *colon = strchr((char *)given, ':');

    refuse_syntax(parser, colon ? colon + 2 : (char *)given);
    lib.yajl_free_error(parser->handle, given);
    return false;
}

static bool parse_piece(struct json_parser *parser, size_t size)
{
    parser->document_end = 0;
    parser->has_tokens = false;

    yajl_status status = lib.yajl_parse(parser->handle, (const unsigned char *)parser->piece, size);

    if (status != yajl_status_ok)
        return status == yajl_status_error && refuse_as_yajl(parser);
    /* YAJL would wait for the rest of a string or a word. */
    for (size_t i = parser->document_end; parser->level == parser->levels && i < size; i++)
        if (!isspace((unsigned char)parser->piece[i]))
            return refuse_syntax(parser, "'[' or '{' expected");
    return true;
}

static size_t mark_length(const char *bytes, size_t size)
{
    return size >= 3 && memcmp(bytes, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
}

static bool parse_stream(struct json_parser *parser, struct stream *stream)
{
    size_t token = 0; /* so many bytes have ended none */

    for (bool is_last = false; !is_last;) {
        /* YAJL scans an unfinished token anew with each piece, so the pieces grow with it. */
        size_t wanted = MAX(4 * ESCAPE_LENGTH, token);

        if (token > MAX_RECORD_SIZE)
            return error_set_kind(parser->err, ERROR_UNSUPPORTED,
                                  "line %zu: a JSON string or gap is longer than the limit of %zu MB",
                                  parser->before.line + 1, MAX_RECORD_SIZE >> 20);
        if (!stream_want_until_cut(stream, wanted, parser->err))
            return false;
        is_last = stream_available(stream) < wanted;
        if (!parser->piece)
            stream->at += mark_length((const char *)stream->at, stream_available(stream));

        size_t size = mend_piece(parser, (const char *)stream->at, stream_available(stream), is_last);

        stream->at += size;
        if (!parse_piece(parser, size))
            return false;
        parser->before = position_after(parser, size);
        token = parser->has_tokens ? 0 : token + size;
    }
    return true;
}

bool json_walk(struct stream *stream, struct json_listener *listeners, size_t count,
               struct json_ending *ending, struct error *err)
{
    *ending = (struct json_ending){0};
    if (!json_prepare(err))
        return false;

    struct json_parser *parser = parser_new(listeners, count);

    parser->err = err;
    parser->before.line = stream->preamble;

    bool ok = parse_stream(parser, stream);

    if (ok && (parser->level > parser->levels || !parser->documents || stream->is_cut)) {
        ending->cut_at = parser->before.line + 1;
        ending->lacks_only_close =
            parser->level == parser->levels + 1 && parser->level->is_list && !stream->is_cut;
    }
    ok = ok || parser->is_deserted;
    parser_free(parser);
    return ok;
}

/* Its block stays until the parser goes on. */
static bool take_root(void *state, const struct json *value, struct error *err)
{
    return true;
}

static struct json_parser *parser_for_documents(void)
{
    static const struct json_route routes[] = {{.path = "", .take = take_root}, {0}};
    struct json_listener *listener = xcalloc(1, sizeof *listener);

    listener->routes = routes;
    return parser_new(listener, 1);
}

/* After a failure. */
static void restart(struct json_parser *parser)
{
    lib.yajl_free(parser->handle);
    open_handle(parser);
    parser->level = parser->levels;
    parser->blocks.count = 0;
    parser->listeners->failed = parser->is_deserted = false;
    parser->listening = 1;
}

bool json_parse(struct json_document *document, const char *bytes, size_t size, struct error *err)
{
    document->root = NULL;
    if (!document->parser && !json_prepare(err))
        return false;

    struct json_parser *parser = document->parser =
        document->parser ? document->parser : parser_for_documents();
    size_t mark = mark_length(bytes, size);

    parser->err = err;
    parser->documents = 0;
    parser->has_nuls = false;
    size = mend_piece(parser, size ? bytes + mark : "", size - mark, true);
    if (parse_piece(parser, size) &&
        (parser->documents || json_refuse_cut(position_after(parser, size).line + 1, err))) {
        document->root = block_at(parser, 0);
        return true;
    }
    if (parser->is_deserted)
        *err = parser->listeners->failure;
    restart(parser);
    return false;
}

void json_document_free(struct json_document *document)
{
    if (document->parser) {
        free(document->parser->listeners);
        parser_free(document->parser);
    }
    *document = (struct json_document){0};
}

#else

bool json_prepare(struct error *err)
{
    return library_absent("read JSON", HEADERS_OF_YAJL, err);
}

bool json_parse(struct json_document *document, const char *bytes, size_t size, struct error *err)
{
    return json_prepare(err);
}

void json_document_free(struct json_document *document)
{
}

bool json_walk(struct stream *stream, struct json_listener *listeners, size_t count,
               struct json_ending *ending, struct error *err)
{
    return json_prepare(err);
}

#endif
