#include "source/bundle/entry.h"

#include "source/kinds.h"
#include "stream/gzip.h"
#include "stream/packing.h"

/* So much of a long text tells its kind. */
#define SAMPLE_SIZE ((size_t)1 << 20)

struct examination {
    struct entry *entry;
    enum look look;
    struct reading reading;
    size_t max_input;
    const struct reader *reader;
    enum claim claim;
};

/* The types of single events vary with the flags of the capture, and say less than the format does. */
static char *name_kind(const struct reader *reader, const struct profile *profile)
{
    const char *layer = profile_string(profile, profile->layer);

    if (!reader || (!profile->inputs.items[0].has_events && reader->preview != PREVIEW_NAME))
        return kinds_name(profile);
    return xformat("%s%s%s", reader->name, *layer ? ", " : "", layer);
}

/* Learns the kind from the window, without using it up. */
static void read_sample(struct examination *exam)
{
    const struct stream *stream = exam->reading.stream;

    if (exam->reader->preview == PREVIEW_NAME) {
        exam->entry->kind = xstrdup(exam->reader->name);
    } else if (exam->reader->preview == PREVIEW_LINES) {
        const uint8_t *last = memrchr(stream->at, '\n', stream_available(stream));
        struct stream sample = stream_over_memory(stream->at, last ? (size_t)(last + 1 - stream->at) : 0);
        struct reading reading = exam->reading;
        struct profile *profile = NULL;

        reading.stream = &sample;
        reading.progress = NULL;
        if (reader_read(reading, &profile, &(struct error){0}))
            exam->entry->kind = name_kind(exam->reader, profile);
        else if (last && exam->claim == CLAIM_MAYBE)
            exam->claim = CLAIM_NO;
        profile_free(profile);
        stream_close(&sample);
    }
    if (exam->entry->kind)
        exam->claim = CLAIM_SURE;
}

/* Junk may be of any size, so the limit applies only from here on. */
static bool apply_limit(const struct examination *exam, struct error *err)
{
    struct stream *stream = exam->reading.stream;

    stream->limit = exam->max_input;
    return MAX(stream->total, (size_t)MAX(exam->entry->size, 0)) <= exam->max_input ||
           stream_refuse_size(exam->max_input, err);
}

static bool keep_part(const struct examination *exam, struct error *err)
{
    struct stream *stream = exam->reading.stream;
    bool ok = apply_limit(exam, err);

    exam->entry->state = ENTRY_PART;
    exam->entry->is_loaded = exam->look != LOOK_LIST;
    while (ok && exam->entry->is_loaded && stream_available(stream)) {
        text_append(&exam->entry->bytes, (const char *)stream->at, stream_available(stream));
        stream->at = stream->end;
        ok = stream_want_until_cut(stream, 1, err);
    }
    exam->entry->is_cut = stream->is_cut;
    return ok;
}

/* `ok` says whether the bytes have come without a fault so far. */
static bool read_capture(struct examination *exam, bool ok, struct error *err)
{
    struct entry *entry = exam->entry;
    struct stream *stream = exam->reading.stream;

    if (exam->look != LOOK_NAMED) {
        ok = ok && stream_want_until_cut(stream, SAMPLE_SIZE, err);
        if (!stream->ended && !stream->is_cut)
            read_sample(exam);
    }
    if (exam->claim == CLAIM_NO)
        return ok;
    if (!ok || !apply_limit(exam, err))
        return false;
    entry->state = ENTRY_CAPTURE;
    if (entry->kind && exam->look == LOOK_LIST)
        return true;
    if (!reader_read(exam->reading, &entry->profile, err)) {
        if (exam->look != LOOK_NAMED && (err->kind == ERROR_FOREIGN || err->kind == ERROR_GARBLED))
            exam->claim = CLAIM_NO;
        else if (err->kind != ERROR_UNSUPPORTED)
            exam->claim = CLAIM_SURE;
        return false;
    }
    entry->is_loaded = true;
    if (!entry->kind)
        entry->kind = name_kind(exam->reader, entry->profile);
    return true;
}

static bool examine(struct examination *exam, struct error *err)
{
    struct stream *stream = exam->reading.stream;
    bool ok = reader_unpack(stream, err);

    exam->claim = CLAIM_SURE;
    if (!ok && (!stream_available(stream) || gzip_detect(stream) || archive_detect(stream)))
        return false; /* there is no telling what it was */
    if (members_detect(stream)) {
        exam->entry->state = ENTRY_ARCHIVE;
        return true;
    }
    if ((exam->entry->joiner = reader_joining(exam->reading.name, stream)))
        return ok && keep_part(exam, err);
    exam->reader = reader_claiming(&exam->reading, &exam->claim);
    if (exam->look == LOOK_NAMED)
        exam->claim = CLAIM_SURE;
    if (exam->claim == CLAIM_NO)
        return ok;
    if (exam->claim == CLAIM_MAYBE && ok && stream->ended && !apply_limit(exam, err))
        read_sample(exam);
    return read_capture(exam, ok, err);
}

static void set_faulty(struct entry *entry, const struct error *err)
{
    entry_unload(entry);
    entry->state = ENTRY_FAULTY;
    free(entry->problem);
    entry->problem = xstrdup(err->message);
    entry->is_damaged = error_is_damage(err);
}

bool entry_examine(struct entry *entry, const struct member *member, enum look look, struct reading reading,
                   size_t max_input, struct error *err)
{
    struct stream stream = stream_over(member->source, MAX(max_input, 2 * SAMPLE_SIZE));

    stream.progress = reading.progress;
    stream.is_borrowed = true;
    reading.stream = &stream;
    reading.is_among_others = look != LOOK_NAMED;

    struct examination exam = {.entry = entry, .look = look, .reading = reading, .max_input = max_input};
    bool ok = examine(&exam, err);

    if (entry->size < 0)
        entry->size = (int64_t)stream.total;
    stream_close(&stream);
    if (!ok && exam.claim == CLAIM_SURE)
        set_faulty(entry, err);
    else if (!ok)
        entry->state = ENTRY_JUNK;
    return ok || err->kind != ERROR_CANCELLED;
}

void entry_unload(struct entry *entry)
{
    profile_free(entry->profile);
    entry->profile = NULL;
    array_free(&entry->bytes);
    entry->is_loaded = false;
}

void entry_free(struct entry *entry)
{
    entry_unload(entry);
    free(entry->kind);
    free(entry->problem);
    *entry = (struct entry){0};
}
