#include "format/foreign.h"

#include "base/text.h"
#include "format/json_formats.h"
#include "format/other_profilers.h"
#include "stream/members.h"

#define UTF16                                                                                                \
    "not a profile as it stands: it is UTF-16 text, as PowerShell's > writes; convert it with `iconv -f "    \
    "UTF-16 -t UTF-8`"
/* So many bytes tell text from binary data. */
#define TELLING_SIZE 256
#define PROGRAM "not a profile but a program"

static const struct {
    const char *magic, *message;
} signatures[] = {
    {"\xff\xfe", UTF16},
    {"\xfe\xff", UTF16},
    {"\177ELF", PROGRAM "; name a profile after it, and it supplies the symbols"},
    {"\xcf\xfa\xed\xfe", PROGRAM " for macOS"},
    {"\xca\xfe\xba\xbe", PROGRAM " for macOS or Java"},
    {"MZ\x90", PROGRAM " for Windows"},
    {"\x89PNG", "not a profile but a picture"},
    {"%PDF-", "not a profile but a PDF document"},
};

bool foreign_is_binary(const char *head, size_t size)
{
    for (size_t i = 0; i < MIN(size, TELLING_SIZE); i++)
        if ((unsigned char)head[i] < '\t' || (head[i] > '\r' && head[i] < '\033'))
            return true;
    return false;
}

char *foreign_text_among_nuls(const char *head, size_t size)
{
    size_t others = 0;

    if (!memchr(head, '\0', size))
        return NULL;
    for (size_t i = 0; i < size && others < TELLING_SIZE; i++) {
        if (head[i] && foreign_is_binary(head + i, 1))
            return NULL;
        others += head[i] != '\0';
    }

    char *copy = others ? xcalloc(size + 1, 1) : NULL;

    for (size_t i = 0; copy && i < size; i++)
        copy[i] = (char)(head[i] ? head[i] : '\n');
    return copy;
}

static void refuse_unknown(const char *what, struct error *err)
{
    text_buffer known = {0};

    for (size_t i = 0; reader_at(i); i++)
        text_join(&known, ", ", reader_at(i)->name);
    error_format(err, "not a profile: it is %s; the known formats are %s", what, text_of(&known));
    array_free(&known);
}

static void describe_text(const char *head, size_t size, struct error *err)
{
    char *copy = xstrndup(head, size);
    char *text = text_trim(text_line_content(copy));
    char *title = *text == '<' ? strcasestr(text, "<title>") : NULL;

    if (!*text) {
        error_format(err, "not a profile: it is empty");
    } else if (title) {
        title += strlen("<title>");
        error_format(err, "not a profile but an HTML page, titled \"%.*s\"",
                     (int)MIN(strcspn(title, "<\r\n"), 80), title);
    } else if (*text == '<' && (strcasestr(text, "html") || strstr(text, "</"))) {
        error_format(err, "not a profile but an HTML page");
    } else {
        char *what = xformat("%s that begins \"%.*s\"", json_begins(head, size) ? "JSON" : "text",
                             (int)MIN(strcspn(text, "\r\n"), 60), text);

        refuse_unknown(what, err);
        free(what);
    }
    free(copy);
}

static const char *find_signature(const struct stream *stream)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (stream_starts_with(stream, signatures[i].magic, strlen(signatures[i].magic)))
            return signatures[i].message;
    if (members_detect(stream))
        return "not a profile but an archive, which opens only when it is named itself";
    return other_profiler_advice((const char *)stream->at, MIN(stream_available(stream), READER_PEEK));
}

bool foreign_is_known(const struct stream *stream)
{
    return find_signature(stream) != NULL;
}

void foreign_describe(const struct stream *stream, struct error *err)
{
    const char *head = (const char *)stream->at, *message = find_signature(stream);
    size_t size = MIN(stream_available(stream), READER_PEEK);
    bool is_garbled = !message && foreign_is_binary(head, size);

    if (message)
        error_format(err, "%s", message);
    else if (is_garbled)
        refuse_unknown("binary data", err);
    else
        describe_text(head, size, err);
    err->kind = is_garbled ? ERROR_GARBLED : ERROR_FOREIGN;
    err->is_advice = message && message == other_profiler_advice(head, size);
}
