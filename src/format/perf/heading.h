/* The line with which `perf script` starts a sample. With -F, any of its fields may be missing. */
#ifndef FORMAT_PERF_HEADING_H
#define FORMAT_PERF_HEADING_H

#include "format/perf/frame.h"

/* In the kernel. */
#define PERF_MAX_THREAD_NAME 15

enum perf_field {
    PERF_TASK = 1 << 0,
    PERF_CPU = 1 << 1,
    PERF_TIME = 1 << 2,
    PERF_PERIOD = 1 << 3,
    PERF_EVENT = 1 << 4,
};

/* COMMAND [PID/]TID [CPU] MODE DATE CLOCK TIME: PERIOD EVENT: REST */
struct perf_heading {
    unsigned fields; /* those that it has */
    struct perf_text command, date, event;
    int64_t pid, tid, cpu, period;
    double seconds;
    const char *rest; /* with the blanks before it */
};

/*
 * Takes a line with its indentation, but no blanks at its end. Nearly any short line is a command with no
 * fields. Without `expects_task`, a number that is not padded as a task's id belongs to the command.
 */
bool perf_heading_read(const char *line, bool expects_task, struct perf_heading *heading);
/* Whether it has fields that other text is unlikely to have. */
bool perf_heading_is_distinct(const struct perf_heading *heading);
bool perf_heading_frame(const struct perf_heading *heading, struct perf_frame *frame);

#endif
