/* Long work says how far it is, and learns whether to stop. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include "base/error.h"
#include "base/memory.h"

struct progress {
    /* `done` runs from 0 to 1, or is negative when unknown. Returning false cancels the work. */
    bool (*report)(void *context, const char *activity, double done);
    void *context;
};

/* False, with an ERROR_CANCELLED, when the work should stop. `progress` may be NULL. */
bool progress_report(const struct progress *progress, const char *activity, double done, struct error *err);

/* For tight loops: reports only now and then. */
static inline bool progress_step(const struct progress *progress, const char *activity, size_t done,
                                 size_t total, struct error *err)
{
    return done % 1024 != 1023 || progress_report(progress, activity, (double)done / (double)total, err);
}

/* For what may be millions of items. When it is cancelled, they are left in no particular order. */
bool progress_sort_items(void *items, size_t count, size_t size, compare_fn *compare, const void *context,
                         const struct progress *progress, struct error *err);
#define progress_sort(array, compare, context, progress, err)                                                \
    progress_sort_items((array)->items, (array)->count, sizeof *(array)->items, compare, context, progress,  \
                        err)

/* Seconds on a clock that never goes back. */
double progress_clock(void);

#endif
