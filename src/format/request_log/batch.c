#include "format/request_log/batch.h"

#include <stdatomic.h>

#include "base/thread.h"
#include "format/request_log/entry.h"
#include "stream/limits.h"

#define BATCH_SIZE ((size_t)1 << 20)

struct batch {
    struct log_part parts[16];
};

/* While one batch is parsed, that before it is handed over. */
struct job {
    const struct log_reading *reading;
    struct batch *parsed, *parsing;
    const char *text;
    size_t size;
    atomic_size_t next_part;
};

static void remark(struct log_part *part, enum remark what, const char *detail)
{
    struct tally *tally = &part->tallies[what];

    if (tally->count++)
        return;
    tally->line = part->lines;
    snprintf(tally->detail, sizeof tally->detail, "%s", detail);
}

static void add_request(struct log_part *part, const struct request *request)
{
    uint32_t status = request->labels[STATUS_LABEL];

    if (status == NONE)
        remark(part, REMARK_NO_STATUS, "");
    else if (request->outcome == STATUS_UNKNOWN)
        remark(part, REMARK_ODD_STATUS, part->strings.items + status);
    if (request->time_is_bad)
        remark(part, REMARK_BAD_TIME, "");
    array_push(&part->requests, *request);
}

static void read_line(struct log_part *part, const struct request_rules *rules, struct log_entry *entry,
                      struct log_line line)
{
    enum line_kind kind = log_entry_read(entry, rules, line, &part->strings);
    struct log_line message = entry->message;

    switch (kind) {
    case LINE_REQUEST:
        add_request(part, &entry->request);
        break;
    case LINE_PIECE:
        break;
    case LINE_NOT_JSON:
    case LINE_OTHER_JSON:
        remark(part, kind == LINE_NOT_JSON ? REMARK_NOT_JSON : REMARK_OTHER_JSON, "");
        if (head_mentions(message.text, message.length, "goroutine ") &&
            go_dump_reader.detect(message.text, message.length) >= CLAIM_MAYBE)
            remark(part, REMARK_GOROUTINE, "");
        break;
    case LINE_NEEDS_UNIT:
        remark(part, REMARK_NEEDS_UNIT, rules->fields.paths[entry->request.duration_field]);
        break;
    case LINE_BAD_DURATION:
        remark(part, REMARK_BAD_DURATION, rules->fields.paths[entry->request.duration_field]);
        break;
    }
}

/* The start of the first line from `offset` on that goes on from no other. */
static const char *find_entry(const struct job *job, size_t offset)
{
    const char *at = job->text + offset, *limit = job->text + job->size;

    while (at > job->text && at < limit && (at[-1] != '\n' || log_line_goes_on(job->text, at)))
        log_take_line(&at, limit);
    return at;
}

/* A part has the lines that begin in it. */
static void read_part(const struct job *job, size_t index)
{
    const size_t count = COUNT_OF(job->parsing->parts);
    /* A copy, since its neighbour is the other thread's and would share a cache line. */
    struct log_part part = job->parsing->parts[index];
    struct log_entry entry = {.skims = true};
    const char *at = find_entry(job, job->size * index / count),
               *limit = find_entry(job, job->size * (index + 1) / count);

    part = (struct log_part){.requests = part.requests, .strings = part.strings};
    part.requests.count = part.strings.count = 0;
    while (at < limit) {
        struct log_line line = log_take_line(&at, limit);

        part.lines++;
        if (line.length)
            read_line(&part, job->reading->rules, &entry, line);
    }
    if (entry.wrapping.pieces.count)
        remark(&part, REMARK_NOT_JSON, "");
    log_entry_free(&entry);
    job->parsing->parts[index] = part;
}

/* The first half is the caller's own thread. */
static bool work(void *context, int half, size_t begin, size_t end, const struct progress *progress,
                 struct error *err)
{
    struct job *job = context;
    const size_t count = COUNT_OF(job->parsed->parts);

    for (size_t i = 0; half == 0 && i < count; i++)
        job->reading->take(job->reading->context, &job->parsed->parts[i]);
    for (size_t i; (i = job->next_part++) < count;)
        read_part(job, i);
    return true;
}

/* Brings whole lines into the window, and gives their size. */
static bool want_lines(struct stream *stream, size_t *size, struct error *err)
{
    for (size_t wanted = BATCH_SIZE; wanted <= MAX_RECORD_SIZE; wanted *= 2) {
        if (!stream_want_until_cut(stream, wanted, err))
            return false;
        *size = stream_available(stream);
        if (*size < wanted)
            return true;

        const char *text = (const char *)stream->at, *newline = text + wanted;

        while ((newline = memrchr(text, '\n', (size_t)(newline - text)))) {
            *size = (size_t)(newline + 1 - text);
            if (!log_line_goes_on(text, newline + 1))
                return true;
        }
    }
    return error_set(err, "a line is longer than the limit of %zu MB", MAX_RECORD_SIZE >> 20);
}

bool log_read_parts(struct log_reading *reading, struct stream *stream, struct error *err)
{
    struct batch batches[2] = {0};
    bool ok = true;

    for (size_t round = 0, size = 1; size && (ok = want_lines(stream, &size, err)); round++) {
        struct job job = {
            reading, &batches[round % 2], &batches[1 - round % 2], (const char *)stream->at, size, 0};

        stream->at += size;
        if (size)
            reading->is_unended = job.text[size - 1] != '\n';
        thread_split(size, work, &job, NULL, err);
    }
    for (struct batch *batch = batches; batch < batches + COUNT_OF(batches); batch++) {
        for (size_t i = 0; i < COUNT_OF(batch->parts); i++) {
            array_free(&batch->parts[i].requests);
            array_free(&batch->parts[i].strings);
        }
    }
    return ok;
}
