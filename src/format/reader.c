#include "format/reader.h"

#include <stdarg.h>

#include "format/request_log/search.h"
#include "stream/gzip.h"
#include "stream/limits.h"
#include "stream/members.h"
#include "stream/packing.h"
#include "stream/read_ahead.h"

/* The first to claim an input reads it, so the vaguest format comes last. */
static const struct reader *const readers[] = {
    &go_trace_reader,    &perf_data_reader,      &legacy_cpu_reader,  &pprof_reader,
    &java_reader,        &cpp_contention_reader, &cpp_threads_reader, &go_text_reader,
    &tcmalloc_reader,    &jemalloc_reader,       &strace_reader,      &go_dump_reader,
    &request_log_reader, &json_reader,           &perf_script_reader, &folded_reader,
};

bool reader_unpack(struct stream *stream, struct error *err)
{
    for (int layer = 0; stream_want(stream, READER_PEEK, err); layer++) {
        if (!gzip_detect(stream) && !archive_detect(stream))
            return true;
        if (layer == MAX_LAYERS)
            return error_set(err, "compressed more than %d times over", MAX_LAYERS);
        if (gzip_detect(stream))
            gzip_wrap(stream);
        else if (!archive_wrap(stream, err))
            return false;
        if (!stream->is_borrowed)
            read_ahead_wrap(stream);
    }
    return false;
}

const struct reader *reader_claiming(const struct stream *stream)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (readers[i]->detect((const char *)stream->at, MIN(stream_available(stream), READER_PEEK)))
            return readers[i];
    return NULL;
}

static bool refuse(const char *head, size_t size, struct error *err)
{
    char *copy = xstrndup(head, size);
    char *text = text_trim(text_line_content(copy));
    char *title = strcasestr(text, "<title>");

    if (!*text) {
        error_format(err, "not a profile: it is empty");
    } else if (*text == '<' && title) {
        title += strlen("<title>");
        error_format(err, "not a profile but an HTML page, titled \"%.*s\"",
                     (int)MIN(strcspn(title, "<\r\n"), 80), title);
    } else if (*text == '<' && (strcasestr(text, "html") || strstr(text, "</"))) {
        error_format(err, "not a profile but an HTML page");
    } else {
        text_buffer known = {0};

        for (size_t i = 0; i < COUNT_OF(readers); i++)
            text_join(&known, ", ", readers[i]->name);
        error_format(err, "not a profile: it is text that begins \"%.*s\"; the known formats are %s",
                     (int)MIN(strcspn(text, "\r\n"), 60), text, text_of(&known));
        array_free(&known);
    }
    free(copy);
    return false;
}

/* A goroutine dump may come after more of a log than the detectors see. */
static bool read_long_log(const struct reading *reading, struct error *err)
{
    char *head = xstrndup((const char *)reading->stream->at, READER_PEEK);
    bool ok = go_dump_reader.read(reading, err);

    if (!ok && reader_found_no_profile(err))
        refuse(head, strlen(head), err);
    free(head);
    return ok;
}

static bool read_unclaimed(const struct reading *reading, struct error *err)
{
    size_t size = stream_available(reading->stream);

    return size >= READER_PEEK ? read_long_log(reading, err)
                               : refuse((const char *)reading->stream->at, size, err);
}

/* A log's first request may lie beyond what detectors see, or have fields that only the flags name. */
static bool read_log_or(const struct reader *claimant, const struct reading *reading, struct error *err)
{
    const struct log_fields *flags = &reading->log;
    bool is_json = claimant == &json_reader;

    if (claimant && !is_json && !flags->name && !flags->duration && !flags->status)
        return claimant->read(reading, err);

    struct log_search search = {0};
    bool ok = log_search_run(&search, reading, err);

    if (ok && search.found) {
        ok = request_log_reader.read(reading, err);
    } else if (ok) {
        if (claimant == &request_log_reader) /* but not with the fields of the flags */
            claimant = NULL;
        ok = claimant ? claimant->read(reading, err) : read_unclaimed(reading, err);
        if (!ok)
            log_search_explain(&search, reading, is_json, err);
    }
    log_search_free(&search);
    return ok;
}

static bool read_any(const struct reading *reading, struct error *err)
{
    if (stream_starts_with(reading->stream, "\xff\xfe", 2) ||
        stream_starts_with(reading->stream, "\xfe\xff", 2))
        return error_set(err, "not a profile as it stands: it is UTF-16 text, as PowerShell's > writes; "
                              "convert it with `iconv -f UTF-16 -t UTF-8`");
    if (members_detect(reading->stream))
        return error_set(err, "not a profile but an archive, which opens only when it is named itself");
    return read_log_or(reader_claiming(reading->stream), reading, err);
}

bool reader_read(struct reading reading, struct profile **out, struct error *err)
{
    struct builder builder;

    builder_init(&builder);
    reading.builder = &builder;

    bool ok = reader_unpack(reading.stream, err) && read_any(&reading, err) &&
              limits_check(builder.profile, reading.stream->limit, err);

    if (ok)
        *out = builder_freeze(&builder);
    builder_discard(&builder);
    return ok;
}

const struct reader *reader_at(size_t index)
{
    return index < COUNT_OF(readers) ? readers[index] : NULL;
}

void reading_warn(const struct reading *reading, const char *format, ...)
{
    va_list arguments;
    char *warning;

    va_start(arguments, format);
    if (vasprintf(&warning, format, arguments) < 0)
        memory_exhausted();
    va_end(arguments);
    array_push(&reading->builder->profile->warnings, xformat("%s: %s", reading->name, warning));
    free(warning);
}

bool reader_found_no_profile(const struct error *err)
{
    return strstr(err->message, "not a profile") && !text_starts_with(err->message, "cut off");
}
