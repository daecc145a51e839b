/* One reader for each format, chosen by content and never by file name. */
#ifndef FORMAT_READER_H
#define FORMAT_READER_H

#include "profile/builder.h"
#include "stream/stream.h"

/* The values of -log_name, -log_duration, -log_status and -log_labels: borrowed, or NULL. */
struct log_fields {
    const char *name, *duration, *status, *labels;
    bool wants_dump; /* -log_dump */
};

/* What a reader gets. It adds the sample types, at least one input, and the samples. */
struct reading {
    const char *name;
    struct stream *stream;
    struct builder *builder;
    const struct progress *progress;
    struct log_fields log;
    bool is_among_others; /* it was found in a folder or an archive, so it need not be a profile */
};

/* What a detector says. The readers that claim an input get it in turn, the surest first. */
enum claim {
    CLAIM_NO,
    CLAIM_IF_NAMED, /* much else looks the same, so only if the user says that it is a profile */
    CLAIM_MAYBE,    /* if it does not read, it is something else */
    CLAIM_SURE,     /* if it does not read, it is damaged */
};

/* How a listing learns what kind of profile a large file holds. */
enum preview { PREVIEW_LINES /* from its first lines */, PREVIEW_NAME /* of the reader */, PREVIEW_WHOLE };

/* The files PREFIX.NUMBER that make up one input. */
struct parts {
    /* Sets *stream to NULL after the last. The stream stays the caller's, and is read until the next call. */
    bool (*next)(void *context, struct stream **stream, const char **name, struct error *err);
    void *context;
};

struct json_format;

struct reader {
    const char *name;
    /* Judges by the first bytes, as many as READER_PEEK unless the input is shorter. */
    enum claim (*detect)(const char *head, size_t size);
    /* One of these two. With ERROR_FOREIGN and nothing consumed or built, it passes the input on. */
    bool (*read)(const struct reading *reading, struct error *err);
    const struct json_format *json;

    /* The rest is optional. */
    bool (*is_chosen)(const struct reading *reading); /* by flags, so it is asked first */
    bool has_header; /* the detector looks for it at the very start, so it is asked again past stray lines */
    enum preview preview;
    const char *extension; /* for a saved download */
    bool (*is_part)(const char *name, const char *head, size_t size);
    struct stream (*join)(struct parts parts, size_t limit); /* takes them in any order */
};

#define READER_PEEK ((size_t)64 * 1024)

extern const struct reader go_text_reader, go_dump_reader, go_trace_reader;
extern const struct reader v8_reader, v8_heap_reader, speedscope_reader, request_log_reader;
extern const struct reader legacy_cpu_reader, tcmalloc_reader, jemalloc_reader;
extern const struct reader cpp_contention_reader, cpp_threads_reader, java_reader;
extern const struct reader pprof_reader, otlp_reader;
extern const struct reader jfr_reader;
extern const struct reader strace_reader, bpftrace_reader, chrome_trace_reader;
extern const struct reader perf_data_reader, perf_script_reader, folded_reader;

/* A row of the table of readers, or NULL past its end. */
const struct reader *reader_at(size_t index);

/* Takes off any compression, and leaves the first READER_PEEK bytes in the window; on failure, those that
 * came. */
bool reader_unpack(struct stream *stream, struct error *err);
/* These two judge the window of an unpacked stream, and give NULL if no reader wants it. */
const struct reader *reader_claiming(const struct reading *reading, enum claim *claim);
const struct reader *reader_joining(const char *name, const struct stream *stream);

/* Unpacks the stream if it is compressed, and reads it into a builder of its own. Errors do not name the
 * source. */
bool reader_read(struct reading reading, struct profile **out, struct error *err);
/* With this reader, whatever the detectors say. */
bool reader_run(const struct reader *reader, const struct reading *reading, struct error *err);

/* Fails for an input that is of another format, and leaves it to others to say which. */
bool reading_decline(struct error *err);
/* Adds a warning that names the source. */
void reading_warn(const struct reading *reading, const char *format, ...) PRINTF_LIKE(2, 3);

static inline enum claim claim_sure_if(bool is_found)
{
    return is_found ? CLAIM_SURE : CLAIM_NO;
}

static inline bool head_mentions(const char *head, size_t size, const char *text)
{
    return memmem(head, size, text, strlen(text)) != NULL;
}

#endif
