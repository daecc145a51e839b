#include "stream/lines.h"

#include "stream/limits.h"

static char *fail(struct lines *lines)
{
    lines->failed = true;
    return NULL;
}

char *lines_next(struct lines *lines, struct error *err)
{
    struct stream *stream = lines->stream;

    lines->line.count = 0;
    for (const uint8_t *newline = NULL; !newline && lines->line.count <= MAX_RECORD_SIZE;) {
        if (!stream_want(stream, 1, err))
            return fail(lines);
        if (!stream_available(stream))
            break;
        newline = memchr(stream->at, '\n', stream_available(stream));

        size_t length = newline ? (size_t)(newline + 1 - stream->at) : stream_available(stream);

        text_append(&lines->line, (const char *)stream->at, length);
        stream->at += length;
    }
    if (!lines->line.count)
        return NULL;
    lines->number++;
    if (lines->line.count > MAX_RECORD_SIZE)
        error_format(err, "line %zu: longer than the limit of %zu MB", lines->number, MAX_RECORD_SIZE >> 20);
    else if (strlen(text_of(&lines->line)) < lines->line.count)
        error_format(err, "line %zu: has a NUL byte", lines->number);
    else
        return text_line_content(lines->line.items);
    return fail(lines);
}

bool lines_blame(const struct lines *lines, struct error *err)
{
    return error_wrap(err, "line %zu", lines->number);
}

void lines_free(struct lines *lines)
{
    array_free(&lines->line);
}
