#include "stream/lines.h"

#include "stream/limits.h"

/* Leaves the line empty at the end. */
static bool fetch(struct lines *lines, struct error *err)
{
    struct stream *stream = lines->stream;
    const uint8_t *newline = NULL;

    lines->line.count = 0;
    while (!newline && lines->line.count <= MAX_RECORD_SIZE) {
        if (!stream_want_until_cut(stream, 1, err))
            return false;
        if (!stream_available(stream))
            break;
        while (!lines->line.count && stream_available(stream) && !*stream->at)
            stream->at++;
        newline = memchr(stream->at, '\n', stream_available(stream));

        size_t length = newline ? (size_t)(newline + 1 - stream->at) : stream_available(stream);

        text_append(&lines->line, (const char *)stream->at, length);
        stream->at += length;
    }
    if (lines->line.count > MAX_RECORD_SIZE)
        return error_set(err, "line %zu: longer than the limit of %zu MB", lines->number + 1,
                         MAX_RECORD_SIZE >> 20);
    if (!newline && stream->is_cut) {
        lines->cut_at = lines->number + 1;
        lines->line.count = 0;
    }
    if (lines->line.count) {
        lines->number++;
        lines->is_unended = !newline && array_last(&lines->line) != '\r';
    }
    return true;
}

static bool has_inner_nul(text_buffer *line)
{
    for (size_t i = strlen(text_of(line)); i < line->count; i++)
        if (line->items[i] && line->items[i] != '\r' && line->items[i] != '\n')
            return true;
    return false;
}

void lines_skip(struct lines *lines, size_t count, size_t first, const char *reason)
{
    if (count && !lines->strays)
        error_format(&lines->first_stray, "line %zu: %s", first, reason);
    lines->strays += count;
}

bool lines_skip_preamble(struct lines *lines, struct error *err)
{
    for (; lines->stream->preamble && !(lines->failed = !fetch(lines, err)); lines->stream->preamble--) {
        const char *line = text_of(&lines->line);
        bool is_filled = line[strspn(line, " \t\r\n")];

        lines->filled += is_filled;
        lines_skip(lines, is_filled, lines->number, "comes before the profile");
    }
    return !lines->failed;
}

char *lines_next(struct lines *lines, struct error *err)
{
    if (lines->stream->preamble && !lines_skip_preamble(lines, err))
        return NULL;
    while (!(lines->failed = !fetch(lines, err)) && lines->line.count) {
        if (!has_inner_nul(&lines->line)) {
            char *line = text_line_content(lines->line.items);

            const char *first = line;

            while (*first == ' ' || *first == '\t')
                first++;
            lines->filled += *first != '\0';
            return line;
        }
        lines->filled++;
        lines_skip(lines, 1, lines->number, "has a NUL byte");
    }
    return NULL;
}

bool lines_forgive(struct lines *lines, struct error *err)
{
    if (err->kind != ERROR_FOREIGN)
        return lines_blame(lines, err);
    if (lines->is_unended && lines->filled > 1)
        lines->cut_at = lines->number;
    else
        lines_skip(lines, 1, lines->number, err->message);
    return true;
}

bool lines_blame(const struct lines *lines, struct error *err)
{
    return error_wrap(err, "line %zu", lines->number);
}

void lines_free(struct lines *lines)
{
    array_free(&lines->line);
}
