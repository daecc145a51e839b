/* Helper threads. They are only for speed: where one cannot start, the caller does the work itself. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

#include "base/progress.h"

/* The thread leaves signals to the main one. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *context);
/* For pthread_cond_timedwait. */
struct timespec thread_deadline(double seconds);

/* Part 0 or 1 of a job: the items from `begin` up to `end`. It can only fail by being cancelled. */
typedef bool half_fn(void *context, int half, size_t begin, size_t end, const struct progress *progress,
                     struct error *err);

/* Does a long job in two halves at once, and a short one as part 0 alone. */
bool thread_split(size_t count, half_fn *run, void *context, const struct progress *progress,
                  struct error *err);

#endif
