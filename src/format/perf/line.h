/* The kinds of line that `perf script` prints. The results point into the line, which is left unchanged. */
#ifndef FORMAT_PERF_LINE_H
#define FORMAT_PERF_LINE_H

#include "base/text.h"

struct perf_text {
    const char *start;
    size_t length;
};

/* COMMAND [PID/]TID [[CPU]] [TIME:] [PERIOD] [EVENT:] REST */
struct perf_heading {
    struct perf_text command, event;
    int64_t pid, tid;
    int64_t cpu, period; /* -1 when absent */
    double seconds;      /* likewise */
    const char *rest;    /* a frame, or the fields of a tracepoint */
};

/* ADDRESS [SYMBOL[+OFFSET]] [(OBJECT)] */
struct perf_frame {
    uint64_t address;
    struct perf_text symbol, object;
};

/* Both take a trimmed line. */
bool perf_line_heading(const char *line, struct perf_heading *heading);
bool perf_line_frame(const char *line, struct perf_frame *frame);

#endif
