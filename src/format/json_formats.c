#include "format/json_formats.h"

#include "base/library.h"

#ifdef HAVE_JANSSON

bool json_document_parse(struct stream *stream, struct json_t **root, struct error *err)
{
    return json_parse(stream, root, err);
}

void json_document_free(struct json_t *root)
{
    json_release(root);
}

#else

bool json_document_parse(struct stream *stream, struct json_t **root, struct error *err)
{
    return library_absent("read JSON profiles or logs", "libjansson-dev", err);
}

void json_document_free(struct json_t *root)
{
}

#endif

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
