/* Which stretch of time a server is asked for. Intervals are dates here. doc/servers.md has the spellings. */
#ifndef SOURCE_SERVER_TIMES_H
#define SOURCE_SERVER_TIMES_H

#include "profile/axis.h"

/* What one loading passes on to the next, so that the same words mean the same time. */
struct server_times {
    const char *time, *base_time; /* the options, borrowed; NULL or "" for none */
    bool makes_base;              /* the base is another time of the new side's sources */
    int64_t now;                  /* the loading sets it if it is 0 */
    /* The loading sets these two from the new side, and keeps the window if the range is within it. */
    struct interval range, window;
    bool has_own_window; /* it is the source's range */
};

/* A range, or what is left of a window around one. */
struct stretches {
    struct interval parts[2];
    size_t count;
};

/* `own` is the source's own range, as typed, or "". */
bool times_choose_new(struct server_times *times, const char *own, struct interval *range,
                      struct interval *window, struct error *err);
bool times_choose_base(const struct server_times *times, const char *own, struct stretches *base,
                       struct error *err);

/* From the start of the first to the end of the last. */
static inline struct interval stretches_span(const struct stretches *stretches)
{
    return (struct interval){stretches->parts[0].from, stretches->parts[stretches->count - 1].to};
}

#endif
