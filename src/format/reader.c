#include "format/reader.h"

#include <stdarg.h>

#include "format/foreign.h"
#include "format/json_formats.h"
#include "format/text_reading.h"
#include "stream/gzip.h"
#include "stream/limits.h"
#include "stream/packing.h"
#include "stream/read_ahead.h"

/* Enough for the notes of a shell or kubectl, or the headers of curl -i. */
#define MAX_PREAMBLE 16

/* Of two that are equally sure the first is asked first, so the vaguest formats come last. */
static const struct reader *const readers[] = {
    &go_trace_reader,     &jfr_reader,      &perf_data_reader, &legacy_cpu_reader,
    &otlp_reader,         &pprof_reader,    &java_reader,      &cpp_contention_reader,
    &cpp_threads_reader,  &go_text_reader,  &tcmalloc_reader,  &jemalloc_reader,
    &chrome_trace_reader, &bpftrace_reader, &strace_reader,    &go_dump_reader,
    &request_log_reader,  &v8_reader,       &v8_heap_reader,   &speedscope_reader,
    &perf_script_reader,  &folded_reader,
};

bool reader_unpack(struct stream *stream, struct error *err)
{
    for (int layer = 0; stream_want_until_cut(stream, READER_PEEK, err); layer++) {
        if (stream->is_cut && !stream_available(stream))
            return false;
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

static size_t head_size(const struct stream *stream)
{
    return MIN(stream_available(stream), READER_PEEK);
}

/* The readers that want an input, in the order in which they get it. */
struct claimants {
    struct claimant {
        const struct reader *reader;
        enum claim claim;
        size_t preamble;
    } items[COUNT_OF(readers) + 1];
    size_t count;
};

/* Fills a row for each reader, up to one that is sure and settles it. Returns whether there is one. */
static bool ask_readers(const char *head, size_t size, struct claimant *answers)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        answers[i] = (struct claimant){.reader = readers[i], .claim = readers[i]->detect(head, size)};
        if (answers[i].claim == CLAIM_SURE && readers[i]->read)
            return true;
    }
    return false;
}

/* A header that is not at the start may be a quotation, so it makes no reader sure. */
static void ask_past_strays(const char *head, const char *text, size_t size, struct claimant *answers)
{
    const char *newline;
    size_t start = 0;

    for (size_t lines = 1; lines <= MAX_PREAMBLE && (newline = memchr(head + start, '\n', size - start));
         lines++) {
        bool is_found = false;

        start = (size_t)(newline + 1 - head);
        for (size_t i = 0; i < COUNT_OF(readers); i++) {
            if (readers[i]->has_header && answers[i].claim == CLAIM_NO &&
                readers[i]->detect(text + start, size - start) == CLAIM_SURE) {
                answers[i] = (struct claimant){readers[i], CLAIM_MAYBE, lines};
                is_found = true;
            }
        }
        if (is_found)
            return;
    }
}

static bool detect(const struct stream *stream, struct claimant *answers)
{
    const char *head = (const char *)stream->at;
    size_t size = head_size(stream);

    if (ask_readers(head, size, answers))
        return true;

    char *cleaned = foreign_text_among_nuls(head, size);
    const char *text = cleaned ? cleaned : head;
    bool is_settled = cleaned && ask_readers(cleaned, size, answers);

    if (!is_settled && !foreign_is_binary(text, size) && !json_is_document(text, size))
        ask_past_strays(head, text, size, answers);
    free(cleaned);
    return is_settled;
}

static struct claimants find_claimants(const struct reading *reading)
{
    struct claimants found = {0};
    struct claimant answers[COUNT_OF(readers)] = {0};
    enum claim least = reading->is_among_others ? CLAIM_MAYBE : CLAIM_IF_NAMED;

    if (foreign_is_known(reading->stream))
        return found;
    /* A line of a log can look like the start of anything. */
    for (size_t i = 0; i < COUNT_OF(readers) && !found.count; i++)
        if (readers[i]->is_chosen && readers[i]->is_chosen(reading))
            found.items[found.count++] = (struct claimant){.reader = readers[i], .claim = CLAIM_MAYBE};
    if (detect(reading->stream, answers))
        least = CLAIM_SURE;
    for (enum claim claim = CLAIM_SURE; claim >= least; claim--)
        for (size_t i = 0; i < COUNT_OF(readers); i++)
            if (answers[i].claim == claim)
                found.items[found.count++] = answers[i];
    return found;
}

const struct reader *reader_claiming(const struct reading *reading, enum claim *claim)
{
    struct reading unflagged = *reading;

    unflagged.log = (struct log_fields){0};

    struct claimant first = find_claimants(&unflagged).items[0];

    *claim = first.claim;
    return first.reader;
}

const struct reader *reader_joining(const char *name, const struct stream *stream)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (readers[i]->is_part && readers[i]->is_part(name, (const char *)stream->at, head_size(stream)))
            return readers[i];
    return NULL;
}

bool reader_run(const struct reader *reader, const struct reading *reading, struct error *err)
{
    return reader->read ? reader->read(reading, err) : json_formats_read(&reader->json, 1, reading, err);
}

/* A format in JSON takes all the later ones along. */
static bool run_claimant(const struct claimants *claimants, size_t index, const struct reading *reading,
                         struct error *err)
{
    const struct json_format *formats[COUNT_OF(claimants->items)];
    size_t count = 0;

    if (claimants->items[index].reader->read)
        return claimants->items[index].reader->read(reading, err);
    for (size_t i = index; i < claimants->count; i++)
        if (claimants->items[i].reader->json)
            formats[count++] = claimants->items[i].reader->json;
    return json_formats_read(formats, count, reading, err);
}

static bool read_any(const struct reading *reading, struct error *err)
{
    struct stream *stream = reading->stream;
    struct claimants claimants = find_claimants(reading);
    struct error refusal, failure;
    size_t start = stream_offset(stream);
    bool ok = false, is_settled = false, is_explained = false;

    /* Now, since a reader that turns the input down may have used up its head. */
    foreign_describe(stream, &refusal);
    for (size_t i = 0; i < claimants.count && !ok && !is_settled; i++) {
        const struct claimant *claimant = &claimants.items[i];

        if (stream_offset(stream) != start)
            break;
        stream->preamble = claimant->preamble;
        if ((ok = run_claimant(&claimants, i, reading, &failure)))
            break;
        is_settled = stream->failed || failure.kind == ERROR_CANCELLED || failure.kind == ERROR_UNSUPPORTED ||
                     (error_is_damage(&failure) && claimant->claim == CLAIM_SURE);
        if (is_settled) {
            refusal = failure;
        } else if (!is_explained && *failure.message &&
                   (refusal.kind != ERROR_GARBLED || claimant->claim == CLAIM_SURE)) {
            is_explained = true;
            refusal = failure;
            refusal.kind = ERROR_FOREIGN;
        }
        is_settled |= error_is_damage(&failure);
    }
    if (!ok)
        *err = refusal;
    /* Whatever else is wrong with it may come from the cut. */
    if (!ok && stream->is_cut && err->kind != ERROR_CANCELLED && err->kind != ERROR_UNSUPPORTED)
        stream_fill(stream, stream_available(stream) + 1, err);
    return ok;
}

/* A log that was emptied while open begins with as many NULs as it had bytes. Some stay, for the detectors.
 */
static bool skip_hole(const struct reading *reading, struct error *err)
{
    struct stream *stream = reading->stream;
    const size_t half = READER_PEEK / 2;

    /* Endless zeros are no profile, rather than too large a one. */
    while (!reading->is_among_others && stream_offset(stream) < stream->limit / 4 &&
           stream_available(stream) > half && !*stream->at && memcmp(stream->at, stream->at + 1, half) == 0) {
        stream->at += half;
        if (!stream_want_until_cut(stream, READER_PEEK, err))
            return false;
    }
    return true;
}

bool reader_read(struct reading reading, struct profile **out, struct error *err)
{
    struct builder builder;

    builder_init(&builder);
    reading.builder = &builder;

    bool ok = reader_unpack(reading.stream, err) && skip_hole(&reading, err) && read_any(&reading, err) &&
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

bool reading_decline(struct error *err)
{
    *err = (struct error){.kind = ERROR_FOREIGN};
    return false;
}
