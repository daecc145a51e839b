#include "format/json_formats.h"

#include "format/text_reading.h"

/* One format's part in the pass. */
struct attempt {
    struct reading reading;
    struct builder builder;
};

static bool conclude(const struct json_format *format, struct json_listener *listener,
                     const struct json_ending *ending)
{
    if (listener->failed)
        return false;
    if (ending->cut_at && !format->reads_cut)
        return json_refuse_cut(ending->cut_at, &listener->failure);
    return format->finish(listener->state, ending, &listener->failure);
}

/* Returns the index of the format that has read the input, or `count` and the first error with a message. */
static size_t choose(const struct json_format *const *formats, struct json_listener *listeners, size_t count,
                     const struct json_ending *ending, struct error *err)
{
    reading_decline(err);
    for (size_t i = 0; i < count; i++) {
        const struct error *failure = &listeners[i].failure;

        if (conclude(formats[i], &listeners[i], ending))
            return i;
        if (failure->kind == ERROR_CANCELLED || failure->kind == ERROR_UNSUPPORTED) {
            *err = *failure;
            break;
        }
        if (!*err->message)
            *err = *failure;
    }
    return count;
}

bool json_formats_read(const struct json_format *const *formats, size_t count, const struct reading *reading,
                       struct error *err)
{
    struct attempt *attempts = xcalloc(count, sizeof *attempts);
    struct json_listener *listeners = xcalloc(count, sizeof *listeners);
    struct lines lines = {.stream = reading->stream};
    struct json_ending ending;
    size_t chosen = count;

    for (size_t i = 0; i < count; i++) {
        builder_init(&attempts[i].builder);
        attempts[i].reading = *reading;
        attempts[i].reading.builder = &attempts[i].builder;
        listeners[i].routes = formats[i]->routes;
        listeners[i].end_document = formats[i]->end_document;
        listeners[i].state = formats[i]->open(&attempts[i].reading);
    }
    if (lines_skip_preamble(&lines, err) && json_walk(reading->stream, listeners, count, &ending, err))
        chosen = choose(formats, listeners, count, &ending, err);
    for (size_t i = 0; i < count; i++) {
        formats[i]->close(listeners[i].state);
        builder_discard(i == chosen ? reading->builder : &attempts[i].builder);
    }
    if (chosen < count) {
        *reading->builder = attempts[chosen].builder;
        reading_warn_of_strays(reading, &lines);
    }
    lines_free(&lines);
    free(listeners);
    free(attempts);
    return chosen < count;
}

/* The place of the first byte from `at` on that is no white space, or `size`. */
static size_t skip_space(const char *head, size_t size, size_t at)
{
    while (at < size && head[at] && strchr(" \t\r\n", head[at]))
        at++;
    return at;
}

static size_t find_start(const char *head, size_t size)
{
    return skip_space(head, size, size >= 3 && memcmp(head, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

/* One bracket is not enough: folded stacks may begin with [unknown] or {closure}. */
bool json_begins(const char *head, size_t size)
{
    size_t first = find_start(head, size), second = skip_space(head, size, first + 1);

    return second < size && head[second] &&
           ((head[first] == '{' && strchr("\"}", head[second])) ||
            (head[first] == '[' && strchr("{\"]", head[second])));
}

bool json_is_document(const char *head, size_t size)
{
    if (!json_begins(head, size))
        return false;

    size_t first = find_start(head, size), depth = 0;
    bool is_quoted = false;

    for (size_t at = first; at < size; at++) {
        if (is_quoted && head[at] == '\\')
            at++;
        else if (head[at] == '"')
            is_quoted = !is_quoted;
        else if (is_quoted && head[at] == '\n')
            return false; /* a line of a log that was cut short */
        else if (!is_quoted && (head[at] == '{' || head[at] == '['))
            depth++;
        else if (!is_quoted && (head[at] == '}' || head[at] == ']') && --depth == 0)
            return skip_space(head, size, at + 1) == size;
    }
    return true;
}

enum claim json_claim(const char *head, size_t size, const char *mark, const char *hint)
{
    if (!json_begins(head, size))
        return CLAIM_NO;
    if (head_mentions(head, size, mark))
        return CLAIM_SURE;
    if (!json_is_document(head, size))
        return CLAIM_NO;
    return head_mentions(head, size, hint) ? CLAIM_MAYBE : CLAIM_IF_NAMED;
}
