#include "base/progress.h"

#include <time.h>

bool progress_report(const struct progress *progress, const char *activity, double done, struct error *err)
{
    if (!progress || !progress->report)
        return true;
    return progress->report(progress->context, activity, done) || error_cancel(err);
}

struct sorting {
    compare_fn *compare;
    void *context;
    const struct progress *progress;
    struct error *err;
    size_t comparisons;
    bool cancelled;
};

/* A sort cannot be left halfway, but it ends soon once all items are equal. */
static int compare_until_cancelled(const void *left, const void *right, void *context)
{
    struct sorting *sorting = context;

    if (!sorting->cancelled && ++sorting->comparisons % 16384 == 0)
        sorting->cancelled = !progress_report(sorting->progress, "Sorting", -1, sorting->err);
    return sorting->cancelled ? 0 : sorting->compare(left, right, sorting->context);
}

bool progress_sort_items(void *items, size_t count, size_t size, compare_fn *compare, const void *context,
                         const struct progress *progress, struct error *err)
{
    struct sorting sorting = {compare, (void *)context, progress, err, 0, false};

    sort_items(items, count, size, compare_until_cancelled, &sorting);
    return !sorting.cancelled;
}

double progress_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
