/* Perf's clock counts from boot. A recording made with -k also says what date that is. */
#ifndef FORMAT_PERF_CLOCK_H
#define FORMAT_PERF_CLOCK_H

#include "format/perf/heading.h"

/* Of a heading that has a time. Small enough to add a date to. */
int64_t perf_clock_nanos(const struct perf_heading *heading);
/* These give what to add to a time to make it a date, or 0 if they cannot tell. */
int64_t perf_clock_shift_of_heading(const struct perf_heading *heading);
int64_t perf_clock_shift_of_comment(const char *comment);

#endif
