#include "base/thread.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

/* With fewer items, a thread costs more than it saves. */
#define WORTH_SPLITTING 8192

/* A new thread may begin on its parent's processor, and these end before the scheduler would move them. */
static void move_away(pthread_t thread)
{
    cpu_set_t allowed, others;
    int here = sched_getcpu();

    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    others = allowed;
    CPU_CLR((size_t)here, &others);
    if (CPU_COUNT(&others) > 0 && pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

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

    if (started)
        move_away(*thread);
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
