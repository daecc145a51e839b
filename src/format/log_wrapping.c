#include "format/log_wrapping.h"

#include <ctype.h>

#include "format/text_reading.h"
#include "stream/limits.h"

/* Docker splits a line at 16 kB, and leaves the newline off all pieces but the last. Others drop it always.
 */
#define LEAST_PIECE 16000

static void set_text(text_buffer *buffer, const char *text, size_t length)
{
    buffer->count = 0;
    text_append(buffer, text, length);
}

static const struct envelope {
    const char *mark, *message, *witness, *sources[2];
} envelopes[] = {
    {"\"log\"", "log", "stream", {"stream", "container_id"}},      /* Docker */
    {"\"MESSAGE\"", "MESSAGE", "__CURSOR", {"_HOSTNAME", "_PID"}}, /* journalctl -o json */
    {"\"Output\"", "Output", "Action", {"Package", "ImportPath"}}, /* go test -json */
};

static char *open_envelope(struct log_wrapping *wrapping, char *line, bool *is_piece)
{
    const struct envelope *envelope = envelopes;

    while (envelope < envelopes + COUNT_OF(envelopes) && !strstr(line, envelope->mark))
        envelope++;
    if (envelope == envelopes + COUNT_OF(envelopes) ||
        !json_parse(&wrapping->envelope, line, strlen(line), &(struct error){0}))
        return line;

    const struct json *object = wrapping->envelope.root;

    if (json_member(object, envelope->message) && json_member(object, envelope->witness)) {
        const char *message = json_text(json_member(object, envelope->message));
        size_t length = strlen(message);
        bool is_ended = text_ends_with(message, "\n");

        *is_piece = !is_ended && length >= LEAST_PIECE && envelope == envelopes;
        set_text(&wrapping->message, message, length - is_ended);
        for (size_t i = 0; i < COUNT_OF(envelope->sources); i++)
            text_add(&wrapping->source, json_text(json_member(object, envelope->sources[i])));
        text_add(&wrapping->time, json_text(json_member(object, "time")));
        array_push(&wrapping->message, '\0');
        line = wrapping->message.items;
    }
    return line;
}

static void remove_colours(char *line)
{
    char *to = strchr(line, '\033');

    for (const char *from = to; to && (*to = *from);) {
        size_t length = text_starts_with(from, "\033[") ? 2 + strspn(from + 2, DIGITS ";") : 0;

        if (length && from[length] == 'm')
            from += length + 1;
        else
            from++, to++;
    }
}

/* A part of a prefix ends with one space, which an empty line may have lost. Any more is indentation. */
static bool ends_part(const char *at)
{
    return *at == ' ' || !*at;
}

static char *take_part(text_buffer *into, char *start, char *end)
{
    text_append(into, start, (size_t)(end - start));
    return end + (*end == ' ');
}

/* "[pod/shop-1/app] " from kubectl, or "shop-1  | " from compose, which pads it to the longest name so far.
 */
static char *take_container(struct log_wrapping *wrapping, char *at)
{
    char *end = at + strcspn(at, " \t\"("), *bar = end + strspn(end, " ");

    if (text_starts_with(at, "[pod/") && end[-1] == ']' && ends_part(end))
        return take_part(&wrapping->source, at, end);
    if (end == at || *bar != '|' || !ends_part(bar + 1))
        return at;
    take_part(&wrapping->source, at, end);
    return bar + 1 + (bar[1] == ' ');
}

static char *take_time(struct log_wrapping *wrapping, char *at)
{
    static const char shape[] = "0000-00-00T00:00:00";
    char *end = at;

    for (const char *wanted = shape; *wanted; wanted++, end++)
        if (*wanted == '0' ? !isdigit((unsigned char)*end) : *end != *wanted)
            return at;
    end += strspn(end, DIGITS ".:+-Z");
    wrapping->time.count = 0;
    return ends_part(end) ? take_part(&wrapping->time, at, end) : at;
}

/* "stderr F ", after the time in the files of CRI runtimes. P marks a piece. */
static char *take_stream(struct log_wrapping *wrapping, char *at, bool *is_piece)
{
    if (!(text_starts_with(at, "stdout ") || text_starts_with(at, "stderr ")))
        return at;

    char *tag = at + strlen("stdout ");

    if ((*tag != 'F' && *tag != 'P') || !ends_part(tag + 1))
        return at;
    *is_piece = *tag == 'P';
    take_part(&wrapping->source, at, tag);
    return tag + 1 + (tag[1] == ' ');
}

/* "TIME host shop[12]: ". The time has many forms and languages, so it is passed over unread. */
static char *take_process(struct log_wrapping *wrapping, char *line)
{
    char *close = strchr(line, ']');

    while (close && close[1] != ':')
        close = strchr(close + 1, ']');

    char *start = close;

    if (!close || close == line || !isdigit((unsigned char)close[-1]) || !ends_part(close + 2) ||
        line + strcspn(line, "\"{\t") < close)
        return NULL;
    while (start > line && start[-1] != ' ')
        start--;
    if (start == line || *start == '[' || !memchr(start, '[', (size_t)(close - start)))
        return NULL;

    char *host = start - 1;

    while (host > line && host[-1] != ' ')
        host--;
    /* Without a host, that word is the time. */
    return take_part(&wrapping->source,
                     host == line || memchr(host, ':', (size_t)(start - host)) ? start : host, close + 2);
}

static char *take_prefixes(struct log_wrapping *wrapping, char *line, bool *is_piece)
{
    char *at = take_time(wrapping, take_container(wrapping, line)), *rest;

    if (wrapping->time.count)
        at = take_stream(wrapping, at, is_piece);
    if (!wrapping->source.count && (rest = take_process(wrapping, line)))
        at = take_time(wrapping, take_container(wrapping, rest));
    return at;
}

static char *join_pieces(struct log_wrapping *wrapping, char *message, bool is_piece)
{
    if (!wrapping->pieces.count)
        set_text(&wrapping->pieces_source, text_of(&wrapping->source), wrapping->source.count);
    else if (!text_equal(text_of(&wrapping->source), text_of(&wrapping->pieces_source)))
        return message;
    text_add(&wrapping->pieces, message);
    if (is_piece && wrapping->pieces.count < MAX_RECORD_SIZE)
        return NULL;
    array_push(&wrapping->pieces, '\0');
    wrapping->pieces.count = 0;
    return wrapping->pieces.items;
}

char *log_unwrap(struct log_wrapping *wrapping, char *line)
{
    bool is_piece = false;

    wrapping->source.count = wrapping->time.count = 0;
    /* Most lines of a bare dump. Every prefix has a bracket or a bar, or starts with a digit. */
    if (*line == '\t' ||
        (*line != '{' && !isdigit((unsigned char)*line) && !strchr(line, '[') && !strchr(line, '|')))
        return line;
    remove_colours(line);

    char *message =
        *line == '{' ? open_envelope(wrapping, line, &is_piece) : take_prefixes(wrapping, line, &is_piece);

    return is_piece || wrapping->pieces.count ? join_pieces(wrapping, message, is_piece) : message;
}

void log_wrapping_free(struct log_wrapping *wrapping)
{
    array_free(&wrapping->source);
    array_free(&wrapping->time);
    json_document_free(&wrapping->envelope);
    array_free(&wrapping->message);
    array_free(&wrapping->pieces);
    array_free(&wrapping->pieces_source);
}

char *log_skip_prefix_like(char *line, const char *model)
{
    while (model[strspn(model, " ")]) {
        const char *run = isdigit((unsigned char)*model) ? DIGITS : *model == ' ' ? " " : NULL;
        size_t length = run ? strspn(line, run) : *line == *model;

        if (!length)
            return NULL;
        line += length;
        model += run ? strspn(model, run) : 1;
    }
    return line + (*model == ' ' && *line == ' ');
}

const char *log_skip_to_object(const char *message)
{
    return strchr(message, '{');
}
