#include "stream/json.h"

#ifdef HAVE_JANSSON

#include <jansson.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "base/library.h"

/* clang-format off */
#define JANSSON_FUNCTIONS(X) \
    X(json_load_callback) X(json_set_alloc_funcs) X(json_delete) X(json_object_get) X(json_array_get) \
    X(json_array_size) X(json_string_value) X(json_number_value) X(json_loadb) X(json_integer_value) \
    X(json_object_iter) X(json_object_iter_next) X(json_object_iter_key) X(json_object_iter_value)
/* clang-format on */

#ifdef JANSSON_IS_LINKED
static const struct {
    JANSSON_FUNCTIONS(LIBRARY_MEMBER)
} lib = {JANSSON_FUNCTIONS(LIBRARY_LINKED)};
#else
static struct {
    JANSSON_FUNCTIONS(LIBRARY_MEMBER)
} lib;
static const struct library_symbol symbols[] = {JANSSON_FUNCTIONS(LIBRARY_SYMBOL)};
static struct library library = {"libjansson.so.4", "libjansson4", symbols, COUNT_OF(symbols), NULL};
#endif

struct feed {
    struct stream *stream;
    struct error *err;
    bool failed, exhausted;
};

static size_t give_bytes(void *into, size_t size, void *context)
{
    struct feed *feed = context;

    feed->failed = feed->failed || !stream_want(feed->stream, 1, feed->err);
    size = feed->failed ? 0 : MIN(size, stream_available(feed->stream));
    memcpy(into, feed->stream->at, size);
    feed->stream->at += size;
    feed->exhausted = size == 0;
    return size;
}

/* Jansson would report a lack of memory as bad JSON. */
static void *allocate(size_t size)
{
    return xreallocarray(NULL, size, 1);
}

static void use_our_allocator(void)
{
    lib.json_set_alloc_funcs(allocate, free);
}

bool json_prepare(struct error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

#ifndef JANSSON_IS_LINKED
    if (!library_load(&library, err))
        return false;
#endif
    pthread_once(&once, use_our_allocator);
    return true;
}

json_t *json_parse_bytes(const char *bytes, size_t size)
{
    json_error_t fault;
    json_t *root = lib.json_loadb(bytes, size, JSON_ALLOW_NUL, &fault);

    /* Integers keep all their digits, as ids and times need, unless one of them has too many. */
    if (!root && json_error_code(&fault) == json_error_numeric_overflow)
        root = lib.json_loadb(bytes, size, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &fault);
    return root;
}

bool json_parse(struct stream *stream, json_t **root, struct error *err)
{
    struct feed feed = {.stream = stream, .err = err};
    json_error_t fault;

    if (!json_prepare(err))
        return false;
    if (stream_starts_with(stream, "\xef\xbb\xbf", 3))
        stream->at += 3;
    *root = lib.json_load_callback(give_bytes, &feed, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (feed.failed) {
        json_release(*root);
        return false;
    }
    if (*root)
        return true;
    if (json_error_code(&fault) == json_error_end_of_input_expected)
        return error_set(
            err, "line %d: more text follows the JSON value; if files were joined, name them one by one",
            fault.line);
    if (feed.exhausted)
        return error_set(err, "cut off: the JSON ends early, in line %d", fault.line);
    return error_set(err, "line %d: bad JSON at column %d: %s", fault.line, fault.column, fault.text);
}

/* json_decref is inline and would need the library at link time. Nothing else refers to a root. */
void json_release(json_t *root)
{
    if (root)
        lib.json_delete(root);
}

const json_t *json_member(const json_t *object, const char *key)
{
    return lib.json_object_get(object, key);
}

const json_t *json_item(const json_t *array, size_t index)
{
    return lib.json_array_get(array, index);
}

size_t json_count(const json_t *array)
{
    return lib.json_array_size(array);
}

const char *json_text(const json_t *string)
{
    return json_is_string(string) ? lib.json_string_value(string) : "";
}

double json_number(const json_t *number)
{
    return json_is_number(number) ? lib.json_number_value(number) : NAN;
}

const char *json_scalar(const json_t *value, struct short_text *room)
{
    if (json_is_integer(value))
        snprintf(room->text, sizeof room->text, "%" JSON_INTEGER_FORMAT, lib.json_integer_value(value));
    else if (json_is_real(value))
        snprintf(room->text, sizeof room->text, fabs(json_number(value)) < 1e16 ? "%.16g" : "%.19g",
                 json_number(value));
    else
        return json_is_true(value) ? "true" : json_is_false(value) ? "false" : json_text(value);
    return room->text;
}

bool json_next_entry(const json_t *object, struct json_entry *entry)
{
    json_t *unchanged = (json_t *)object;

    entry->place =
        entry->place ? lib.json_object_iter_next(unchanged, entry->place) : lib.json_object_iter(unchanged);
    entry->key = lib.json_object_iter_key(entry->place);
    entry->value = lib.json_object_iter_value(entry->place);
    return entry->place != NULL;
}

bool json_is_list(const json_t *value)
{
    return json_is_array(value);
}

#endif
