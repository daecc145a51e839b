#include "base/thread.h"

#include <signal.h>

bool thread_start(pthread_t *thread, void *(*run)(void *), void *context)
{
    sigset_t blocked, previous;

    sigfillset(&blocked);
    /* A fault must still reach the handler that restores the terminal. */
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);

    bool started = pthread_create(thread, NULL, run, context) == 0;

    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

struct timespec thread_deadline(double seconds)
{
    const long billion = 1000000000;
    struct timespec time;

    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_nsec += (long)(seconds * 1e9);
    return (struct timespec){time.tv_sec + time.tv_nsec / billion, time.tv_nsec % billion};
}
