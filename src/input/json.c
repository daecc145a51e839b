#include "input/json.h"

#ifdef HAVE_JANSSON

#include <jansson.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "base/library.h"

/* clang-format off */
#define JANSSON_FUNCTIONS(X) \
    X(json_load_callback) X(json_set_alloc_funcs) X(json_delete) X(json_object_get) X(json_array_get) \
    X(json_array_size) X(json_string_value) X(json_number_value)
/* clang-format on */

static struct {
    JANSSON_FUNCTIONS(LIBRARY_MEMBER)
} lib;
static const struct library_symbol symbols[] = {JANSSON_FUNCTIONS(LIBRARY_SYMBOL)};
static struct library library = {"libjansson.so.4", "libjansson4", symbols, COUNT_OF(symbols), NULL};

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

bool json_parse(struct stream *stream, json_t **root, struct error *err)
{
    struct feed feed = {.stream = stream, .err = err};
    json_error_t fault;
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (!library_load(&library, err))
        return false;
    pthread_once(&once, use_our_allocator);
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
        return error_set(err, "line %d: not a profile: more text follows the JSON value", fault.line);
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

bool json_is_list(const json_t *value)
{
    return json_is_array(value);
}

#endif
