#include "base/progress.h"

#include <time.h>

bool progress_report(const struct progress *progress, const char *activity, size_t done, size_t total,
                     struct error *err)
{
    if (!progress || !progress->report)
        return true;
    return progress->report(progress->context, activity, total ? (double)done / (double)total : -1) ||
           error_set(err, "cancelled");
}

double progress_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
