/* A frame as `perf script` prints it: ADDRESS [SYMBOL[+OFFSET]] [(OBJECT[+OFFSET])] */
#ifndef FORMAT_PERF_FRAME_H
#define FORMAT_PERF_FRAME_H

#include "format/perf/word.h"

#define PERF_NO_OFFSET UINT64_MAX

struct perf_frame {
    uint64_t address;
    struct perf_text symbol, object;
    uint64_t symbol_offset, object_offset; /* each PERF_NO_OFFSET if not printed */
};

/* From a line of a call chain, with no blanks at its end. */
bool perf_frame_read(const char *line, struct perf_frame *frame);
/* From among the fields after an event, where a sample without a call chain has it. */
bool perf_frame_find(const char *fields, bool is_tracepoint, struct perf_frame *frame);
/* Whether its object is a path or the like, and not just words in parentheses. */
bool perf_frame_has_file(const struct perf_frame *frame);
bool perf_frame_is_inlined(const struct perf_frame *frame);
/* Where the fields start that follow the frames, such as registers and instructions; or the end. */
const char *perf_frame_find_trailer(const char *text);

#endif
