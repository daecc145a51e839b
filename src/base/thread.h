/* Helper threads. They are only for speed: where one cannot start, the caller does the work itself. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

/* The thread leaves signals to the main one. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *context);
/* For pthread_cond_timedwait. */
struct timespec thread_deadline(double seconds);

#endif
