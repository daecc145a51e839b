#include "format/perf/clock.h"

#include <math.h>

#include "base/date.h"

#define MAX_NANOS 0x1p61

static int64_t nanos_of(double seconds)
{
    return llround(fmin(fmax(seconds * 1e9, 0), MAX_NANOS));
}

int64_t perf_clock_nanos(const struct perf_heading *heading)
{
    return nanos_of(heading->seconds);
}

static int64_t shift_to(int64_t date, int64_t time)
{
    return date > time ? date - time : 0;
}

/* Perf prints the local time, without its zone. */
int64_t perf_clock_shift_of_heading(const struct perf_heading *heading)
{
    if (!heading->date.length)
        return 0;

    char *text = xstrndup(heading->date.start, heading->date.length);
    int64_t date;
    bool is_date = date_parse(text, &date) && date > 0 && (double)date < MAX_NANOS;

    free(text);
    return is_date
               ? shift_to(date - date_local_offset(date - date_local_offset(date)), perf_clock_nanos(heading))
               : 0;
}

/* # reference time: 2026-01-01 10:00:00.313852 = 1767261600.313852 (TOD) = 3961.232090535 (monotonic) */
int64_t perf_clock_shift_of_comment(const char *comment)
{
    const char *equals = text_starts_with(comment, "# reference time: ") ? strchr(comment, '=') : NULL;
    char *end;

    if (!equals)
        return 0;

    /* Whole microseconds, which a double holds exactly. */
    int64_t date = llround(fmin(fmax(strtod(equals + 1, &end) * 1e6, 0), MAX_NANOS / 1e3)) * 1000;

    return text_starts_with(end, " (TOD) =") ? shift_to(date, nanos_of(strtod(strchr(end, '=') + 1, NULL)))
                                             : 0;
}
