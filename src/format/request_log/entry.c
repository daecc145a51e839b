#include "format/request_log/entry.h"

#include "profile/events.h"

struct log_line log_take_line(const char **at, const char *end)
{
    const char *start = *at, *newline = memchr(start, '\n', (size_t)(end - start));

    *at = newline ? newline + 1 : end;
    end = *at;
    if (end - start >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0)
        start += 3;
    /* Also the NULs of a log truncated while open. A colour's escape stays, and so do spaces that end a
     * piece. */
    while (start < end && (unsigned char)*start <= ' ' && *start != '\033')
        start++;
    while (start < end && (unsigned char)end[-1] < ' ')
        end--;
    return (struct log_line){start, (size_t)(end - start)};
}

static char *unwrap(struct log_entry *entry, struct log_line line)
{
    entry->copy.count = 0;
    text_append(&entry->copy, line.text, line.length);
    array_push(&entry->copy, '\0');
    return log_unwrap(&entry->wrapping, entry->copy.items);
}

bool log_line_goes_on(const char *start, const char *end)
{
    const char *newline = memrchr(start, '\n', (size_t)(end - 1 - start)),
               *at = newline ? newline + 1 : start;
    struct log_entry entry = {0};
    bool goes_on = !unwrap(&entry, log_take_line(&at, end));

    log_entry_free(&entry);
    return goes_on;
}

static enum line_kind read_object(struct log_entry *entry, const struct request_rules *rules,
                                  const char *text, size_t length, text_buffer *strings)
{
    while (length && (unsigned char)text[length - 1] <= ' ')
        length--;
    /* An export may be one array, with an object and a comma on each line. */
    length -= length && text[length - 1] == ',';

    struct error err;

    entry->object = entry->skims ? json_skim(text, length, &rules->fields.sieve, &entry->skimmed) : NULL;
    if (!entry->object && length >= 2 && *text == '{' && text[length - 1] == '}' &&
        json_parse(&entry->document, text, length, &err))
        entry->object = entry->document.root;
    return request_read(rules, entry->object, &entry->request, strings);
}

enum line_kind log_entry_read(struct log_entry *entry, const struct request_rules *rules,
                              struct log_line line, text_buffer *strings)
{
    enum line_kind kind = read_object(entry, rules, line.text, line.length, strings);

    entry->message = line;
    if (kind != LINE_NOT_JSON && kind != LINE_OTHER_JSON)
        return kind;

    const char *message = unwrap(entry, line);

    if (!message)
        return LINE_PIECE;
    entry->message = (struct log_line){message, strlen(message)};

    const char *object = log_skip_to_object(message);

    if (!object || (object == entry->copy.items && *line.text == '{'))
        return kind;
    kind = read_object(entry, rules, object, strlen(object), strings);
    if (kind == LINE_REQUEST && entry->request.time == NO_TIME && entry->wrapping.time.count)
        entry->request.time = log_parse_time(text_of(&entry->wrapping.time));
    return kind;
}

void log_entry_free(struct log_entry *entry)
{
    json_document_free(&entry->document);
    log_wrapping_free(&entry->wrapping);
    array_free(&entry->copy);
    array_free(&entry->skimmed);
}
