/* One reader for each format, chosen by content and never by file name. */
#ifndef FORMAT_READER_H
#define FORMAT_READER_H

#include "profile/builder.h"
#include "stream/stream.h"

/* The values of -log_name, -log_duration, -log_status and -log_labels: borrowed, or NULL. */
struct log_fields {
    const char *name, *duration, *status, *labels;
};

/* What a reader gets. It adds the sample types, at least one input, and the samples. */
struct reading {
    const char *name;
    struct stream *stream;
    struct builder *builder;
    const struct progress *progress;
    struct log_fields log;
};

struct reader {
    const char *name;
    /* Judges by the first bytes, as many as READER_PEEK unless the input is shorter. */
    bool (*detect)(const char *head, size_t size);
    bool (*read)(const struct reading *reading, struct error *err);
};

#define READER_PEEK ((size_t)64 * 1024)

extern const struct reader go_text_reader, go_dump_reader, go_trace_reader;
extern const struct reader json_reader, request_log_reader;
extern const struct reader legacy_cpu_reader, tcmalloc_reader, jemalloc_reader;
extern const struct reader cpp_contention_reader, cpp_threads_reader, java_reader;
extern const struct reader pprof_reader;
extern const struct reader strace_reader;
extern const struct reader perf_data_reader, perf_script_reader, folded_reader;

/* A row of the table of readers, or NULL past its end. */
const struct reader *reader_at(size_t index);

/* Takes off any compression, and leaves the first READER_PEEK bytes in the window; on failure, those that
 * came. */
bool reader_unpack(struct stream *stream, struct error *err);
/* The reader for what is in the window of an unpacked stream, or NULL. */
const struct reader *reader_claiming(const struct stream *stream);

/* Unpacks the stream if it is compressed, and reads it into a builder of its own. Errors do not name the
 * source. */
bool reader_read(struct reading reading, struct profile **out, struct error *err);

/* Whether reader_read failed on something that is no profile at all, rather than on a damaged one. */
bool reader_found_no_profile(const struct error *err);

/* Adds a warning that names the source. */
void reading_warn(const struct reading *reading, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
