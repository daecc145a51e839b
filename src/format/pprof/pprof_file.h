/* A pprof file as it was written: records that refer to each other by id, in any order. */
#ifndef FORMAT_PPROF_PPROF_FILE_H
#define FORMAT_PPROF_PPROF_FILE_H

#include "format/pprof/pprof_samples.h"
#include "profile/builder.h"
#include "proto/profile.pb-c.h"
#include "stream/stream.h"

struct raw_line {
    uint64_t function_id;
    int64_t number, column;
};

struct raw_location {
    uint64_t id, mapping_id, address;
    size_t line_count; /* its lines follow those of the location before it */
};

struct raw_function {
    uint64_t id;
    int64_t name, system_name, file, start_line;
};

typedef ARRAY(struct wire) wire_list;

struct pprof_file {
    Pb__Profile *header; /* all but the samples, locations, functions and strings */
    index_list strings;  /* already in the builder */
    ARRAY(struct raw_location) locations;
    ARRAY(struct raw_line) lines;
    ARRAY(struct raw_function) functions;
    struct staged_samples samples;
    size_t type_runs, empty_strings;
    bool follows_type;      /* the latter if it is several files in one */
    wire_list line_records; /* scratch */
};

bool pprof_file_read(struct pprof_file *file, struct stream *stream, struct builder *builder,
                     struct error *err);
void pprof_file_free(struct pprof_file *file);

#endif
