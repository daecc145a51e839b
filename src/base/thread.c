#include "base/thread.h"

#include <signal.h>
#include <stdatomic.h>

/* With fewer items, a thread costs more than it saves. */
#define WORTH_SPLITTING 8192
/* As much as the main thread has. macOS would give 512 kB, and musl 128 kB. */
#define STACK_SIZE (8 << 20)

bool thread_start(pthread_t *thread, void *(*run)(void *), void *context)
{
    sigset_t blocked, previous;
    pthread_attr_t attributes;

    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigfillset(&blocked);
    /* A fault must still reach the handler that restores the terminal. */
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);

    bool started = pthread_create(thread, &attributes, run, context) == 0;

    /* It may begin on its parent's processor, and these end before the scheduler would move them. */
    if (started)
        system_move_thread(*thread);
    pthread_attr_destroy(&attributes);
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

struct second_half {
    half_fn *run;
    void *context;
    size_t begin, end;
    atomic_bool cancelled;
};

static bool still_wanted(void *context, const char *activity, double done)
{
    return !((struct second_half *)context)->cancelled;
}

static void *run_second_half(void *context)
{
    struct second_half *half = context;
    struct error ignored;

    half->run(half->context, 1, half->begin, half->end, &(struct progress){still_wanted, half}, &ignored);
    return NULL;
}

bool thread_split(size_t count, half_fn *run, void *context, const struct progress *progress,
                  struct error *err)
{
    struct second_half second = {run, context, count / 2, count, false};
    pthread_t thread;

    if (count < WORTH_SPLITTING || !thread_start(&thread, run_second_half, &second))
        return run(context, 0, 0, count, progress, err);

    bool ok = run(context, 0, 0, count / 2, progress, err);

    second.cancelled = !ok;
    pthread_join(thread, NULL);
    return ok;
}
