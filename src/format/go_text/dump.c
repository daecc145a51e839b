/* Go's goroutine dumps: ?debug=2, panics and SIGQUIT, alone or within a log. */
#include "format/foreign.h"
#include "format/go_text/pointers.h"
#include "format/go_text/traceback.h"
#include "format/json_formats.h"
#include "format/log_wrapping.h"

/* Where runtime/pprof stops. */
#define GO_DUMP_LIMIT ((size_t)64 << 20)

struct log {
    const struct reading *reading;
    struct lines lines;
    struct log_wrapping wrapping;
    struct interner sources;         /* those that have begun a goroutine; their lines may alternate */
    ARRAY(struct traceback) writers; /* numbered like the sources */
    uint32_t latest;                 /* the one that did so last */
};

static bool has_header(char *message)
{
    return strstr(message, "goroutine ") && dump_parse_header(text_trim(message), &(struct dump_header){0});
}

/* NULL for a source that has written no dump. A line that names none goes on from the last header. */
static struct traceback *find_writer(struct log *log, char *line)
{
    uint32_t writer = log->latest;

    if (log->wrapping.source.count || writer == NONE) {
        const char *source = text_of(&log->wrapping.source);

        if (has_header(line))
            log->latest = intern_string(&log->sources, source);
        if (log->latest == log->writers.count)
            array_push(&log->writers, (struct traceback){.builder = log->reading->builder});
        writer = intern_find_string(&log->sources, source);
    }
    return writer == NONE ? NULL : &log->writers.items[writer];
}

static void read_line(struct log *log, char *whole)
{
    char *message = log_unwrap(&log->wrapping, whole);
    /* An envelope that opens is whole. */
    bool is_unended = log->lines.is_unended && (*whole != '{' || message == whole);

    for (char *line = message, *newline; line; line = newline ? newline + 1 : NULL) {
        if ((newline = message == whole ? NULL : strchr(line, '\n')))
            *newline = '\0';

        struct traceback *writer = find_writer(log, line);

        if (writer)
            traceback_read(writer, line, log->lines.number, is_unended);
    }
}

/* The writer whose last dump begins last, or NULL. */
static struct traceback *find_last_dump(const struct log *log, size_t *dumps)
{
    struct traceback *last = NULL;

    array_each (writer, &log->writers) {
        const struct snapshot *snapshot = &writer->snapshot;

        if (!snapshot->goroutines.count)
            continue;
        *dumps += snapshot->earlier + 1;
        if (!last || snapshot->goroutines.items[0].line > last->snapshot.goroutines.items[0].line)
            last = writer;
    }
    return last;
}

static void warn_of_cut(const struct log *log, const struct traceback *writer)
{
    const struct lines *lines = &log->lines;
    bool is_at_limit = stream_offset(lines->stream) == GO_DUMP_LIMIT;
    size_t line = lines->cut_at ? lines->cut_at : is_at_limit ? lines->number : writer->cut_at;

    if (line)
        reading_warn(
            log->reading,
            "%s off in line %zu, so goroutines may be missing; Go ends a debug=2 dump at 64 MiB, but "
            "debug=1 counts them all",
            lines->cut_at || is_at_limit ? "cut" : "may be cut", line);
}

static bool finish(struct log *log, struct error *err)
{
    size_t dumps = 0;

    array_each (writer, &log->writers)
        traceback_finish(writer);

    struct traceback *last = find_last_dump(log, &dumps);

    if (!last && log->reading->log.wants_dump)
        return error_set_kind(err, ERROR_FOREIGN, "holds no goroutine dump for -log_dump to open");
    if (!last)
        return reading_decline(err);
    pointers_label(&last->snapshot, log->reading->builder);
    array_each (goroutine, &last->snapshot.goroutines) {
        builder_sample(log->reading->builder, goroutine->sample, &(int64_t){1});
        lines_skip(&log->lines, goroutine->strays, goroutine->first_stray,
                   "within a goroutine, but no part of it");
    }

    size_t start = last->snapshot.goroutines.items[0].line;

    if (dumps > 1)
        reading_warn(log->reading, "holds %zu goroutine dumps; showing the last, which begins in line %zu",
                     dumps, start);
    reading_warn_of_strays(log->reading, &log->lines);
    warn_of_cut(log, last);
    return true;
}

static bool read_go_dump(const struct reading *reading, struct error *err)
{
    struct log log = {.reading = reading, .lines.stream = reading->stream, .latest = NONE};

    builder_type(reading->builder, "goroutine", "count");
    reading_describe(reading, "goroutine", "count", 1);
    for (char *line; (line = lines_next(&log.lines, err));)
        read_line(&log, line);

    bool ok = !log.lines.failed && finish(&log, err);

    array_each (writer, &log.writers)
        traceback_free(writer);
    array_free(&log.writers);
    intern_free(&log.sources);
    log_wrapping_free(&log.wrapping);
    lines_free(&log.lines);
    return ok;
}

static enum claim detect_go_dump(const char *head, size_t size)
{
    char *copy = xstrndup(head, size), *rest = copy;
    struct log_wrapping wrapping = {0};
    bool found = false, has_place = false;

    while (rest && !found) {
        char *whole = text_line_content(strsep(&rest, "\n"));
        char *message = strstr(whole, "goroutine ") ? log_unwrap(&wrapping, whole) : NULL;

        while (message && !found)
            found = has_header(strsep(&message, "\n"));
        has_place = found && ((rest && strstr(rest, ".go:")) || (message && strstr(message, ".go:")));
    }
    log_wrapping_free(&wrapping);
    free(copy);
    if (found)
        return has_place ? CLAIM_SURE : CLAIM_MAYBE;
    /* A dump may come after more of a log than a detector sees. */
    return size == READER_PEEK && !foreign_is_binary(head, size) && !json_is_document(head, size)
               ? CLAIM_IF_NAMED
               : CLAIM_NO;
}

static bool is_chosen(const struct reading *reading)
{
    const struct stream *stream = reading->stream;

    return reading->log.wants_dump &&
           !foreign_is_binary((const char *)stream->at, MIN(stream_available(stream), READER_PEEK));
}

const struct reader go_dump_reader = {"Go goroutine dump", detect_go_dump, .read = read_go_dump,
                                      .is_chosen = is_chosen};
