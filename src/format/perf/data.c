/* A perf.data file has addresses only. Perf knows where the symbols are, so it does the reading. */
#include <sys/stat.h>

#include "base/process.h"
#include "base/text.h"
#include "format/perf/layout.h"

#define MAGIC "PERFILE2"
/* Unasked, perf prints the thread's id but not the process's, and no period or frames of a tracepoint. */
#define FIELDS "+pid,+period,+ip,+sym,+dso"
#ifdef HAVE_DW
/* Inlined calls come from the binaries. Perf finds them slowly, and may leave out which binary they are in.
 */
#define INLINING "--no-inline"
#else
#define INLINING NULL
#endif
#define ADVICE "run `perf script -i FILE > perf.txt` where it was recorded, and open perf.txt"

static enum claim detect_perf_data(const char *head, size_t size)
{
    return claim_sure_if(size >= strlen(MAGIC) && memcmp(head, MAGIC, strlen(MAGIC)) == 0);
}

/* Whether perf would find at this path what we were given, rather than a pipe or a compressed file. */
static bool is_plain_file(const char *path)
{
    struct stat status;
    struct stream file;
    struct error ignored;

    if (text_equal(path, "-") || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !stream_open_file(&file, path, SIZE_MAX, NULL, &ignored))
        return false;

    bool plain =
        stream_want(&file, strlen(MAGIC), &ignored) && stream_starts_with(&file, MAGIC, strlen(MAGIC));

    stream_close(&file);
    return plain;
}

/* Asked for dates that a recording lacks, perf fails. Its header has a bit for each feature. */
static bool has_dates(const struct stream *stream)
{
    enum { HEADER_SIZE = 104, FEATURES_AT = 72, CLOCK_DATA = 29 };

    return stream_available(stream) >= HEADER_SIZE && stream->at[strlen(MAGIC)] == HEADER_SIZE &&
           (stream->at[FEATURES_AT + CLOCK_DATA / 8] >> CLOCK_DATA % 8 & 1);
}

static bool read_output(void *process, uint8_t *into, size_t *got, const struct progress *progress,
                        struct error *err)
{
    return process_read(process, into, STREAM_CHUNK, got, progress, err);
}

static void pass_on_losses(const struct reading *reading, struct process *perf)
{
    string_list lines = text_split(process_errors(perf), "\n");

    array_each (line, &lines) {
        if (perf_tells_of_loss(*line)) {
            reading_warn(reading, PERF_LOSS_WARNING, *line);
            reading->builder->profile->inputs.items[0].lost_samples = true;
        }
    }
    string_list_free(&lines);
}

/* Each line is "ID FILE". A recording may have none, so only being cancelled is a failure. */
static bool add_build_ids(const struct reading *reading, struct error *err)
{
    const char *const arguments[] = {"perf", "buildid-list", "-i", reading->name, NULL};
    struct profile *profile = reading->builder->profile;
    struct process *perf;
    text_buffer output = {0};

    if (!process_start(arguments, &perf, err))
        return false;

    bool ok = process_read_all(perf, &output, reading->progress, err) || err->kind != ERROR_CANCELLED;
    string_list lines = text_split(text_of(&output), "\n");

    array_each (line, &lines) {
        size_t digits = strspn(*line, HEX_DIGITS);
        uint32_t file = intern_find_string(&profile->strings, text_trim(*line + digits));

        array_each (mapping, &profile->mappings)
            if (digits && file != EMPTY_STRING && mapping->file == file)
                mapping->build_id = builder_bytes(reading->builder, *line, digits);
    }
    string_list_free(&lines);
    array_free(&output);
    process_free(perf);
    return ok;
}

static bool read_perf_data(const struct reading *reading, struct error *err)
{
    const char *fields = has_dates(reading->stream) ? FIELDS ",+tod" : FIELDS;
    const char *const arguments[] = {
        "perf", "script", "-i", reading->name, "-F", fields, "--show-mmap-events", INLINING, NULL};
    struct process *perf;
    struct error failure;

    if (!is_plain_file(reading->name))
        return error_set_kind(err, ERROR_UNSUPPORTED,
                              "perf.data opens only as an uncompressed file on disk: " ADVICE);
    if (!process_start(arguments, &perf, &failure))
        return error_set_kind(err, ERROR_UNSUPPORTED, "this is perf.data, but %s: " ADVICE, failure.message);

    struct stream output =
        stream_over((struct stream_source){read_output, NULL, perf}, reading->stream->limit);
    struct reading script = *reading;

    output.progress = reading->progress;
    script.stream = &output;

    bool ok = perf_script_reader.read(&script, err);

    if (ok)
        pass_on_losses(reading, perf);
    stream_close(&output);
    process_free(perf);
    return ok && add_build_ids(reading, err);
}

const struct reader perf_data_reader = {"perf.data", detect_perf_data, .read = read_perf_data,
                                        .preview = PREVIEW_WHOLE};
