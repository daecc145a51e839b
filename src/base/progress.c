#include "base/progress.h"

#include <time.h>

bool progress_report(const struct progress *progress, const char *activity, double done, struct error *err)
{
    if (!progress || !progress->report)
        return true;
    return progress->report(progress->context, activity, done) || error_cancel(err);
}

double progress_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
