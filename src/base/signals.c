#include "base/signals.h"

#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

/* With the terminal in our hands, these are ours even if they were ignored or handled before. */
static const int fatal_signals[] = {SIGTERM, SIGHUP, SIGQUIT, SIGABRT, SIGSEGV,
                                    SIGBUS,  SIGFPE, SIGILL,  SIGPIPE};
static const int other_fatal_signals[] = {SIGINT,  SIGXFSZ, SIGXCPU, SIGALRM,
                                          SIGUSR1, SIGUSR2, SIGTRAP, SIGSYS};

/* A thread that starts a program must not undo a signals_catch. */
static pthread_mutex_t handlers_lock = PTHREAD_MUTEX_INITIALIZER;
static volatile sig_atomic_t raised[NSIG];
static const char *_Atomic unfinished_file, *_Atomic scratch_folder;
static DIR *_Atomic scratch_entries; /* opened ahead, since a handler must not allocate */
static void (*_Atomic stop_children)(void);

static struct {
    volatile sig_atomic_t armed;
    int fd;
    struct termios modes;
    char reset[256];
    struct sigaction previous[COUNT_OF(fatal_signals)];
} guard;

static void raise_flag(int number)
{
    raised[number] = 1;
}

void signals_catch(int number)
{
    pthread_mutex_lock(&handlers_lock);
    sigaction(number, &(struct sigaction){.sa_handler = raise_flag}, NULL);
    pthread_mutex_unlock(&handlers_lock);
}

bool signals_pending(int number)
{
    return raised[number];
}

bool signals_take(int number)
{
    if (!raised[number])
        return false;
    raised[number] = 0;
    return true;
}

static void remove_folder(const char *path)
{
    DIR *entries = atomic_exchange(&scratch_entries, NULL);

    /* Some file systems pass over entries while others are removed. */
    for (bool has_shrunk = entries; rmdir(path) != 0 && has_shrunk;) {
        has_shrunk = false;
        rewinddir(entries);
        for (const struct dirent *entry; (entry = readdir(entries));)
            has_shrunk |= unlinkat(dirfd(entries), entry->d_name, 0) == 0;
    }
}

void signals_clean_up(void)
{
    void (*stop)(void) = stop_children;

    if (stop)
        stop();

    const char *path = unfinished_file, *folder = scratch_folder;

    if (path)
        unlink(path);
    if (folder)
        remove_folder(folder);
    if (!guard.armed)
        return;
    guard.armed = 0;
    if (write(guard.fd, guard.reset, strlen(guard.reset)) >= 0)
        tcsetattr(guard.fd, TCSANOW, &guard.modes);
}

void signals_die(int number)
{
    sigset_t only;

    signals_clean_up();
    /* By the same signal, so that the parent sees the real cause. */
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number); /* the first process of a container cannot signal itself to death */
}

static void handle(int number, struct sigaction *previous)
{
    struct sigaction action = {.sa_handler = signals_die};

    sigfillset(&action.sa_mask);
    sigaction(number, &action, previous);
}

static bool is_handled_by(int number, void (*handler)(int))
{
    struct sigaction current;

    return sigaction(number, NULL, &current) == 0 && current.sa_handler == handler;
}

static void handle_if_default(int number)
{
    if (is_handled_by(number, SIG_DFL))
        handle(number, NULL);
}

static void raise_flag_or_die(int number)
{
    if (raised[number])
        signals_die(number);
    raised[number] = 1;
}

void signals_postpone(int number)
{
    if (is_handled_by(number, SIG_DFL) || is_handled_by(number, signals_die))
        sigaction(number, &(struct sigaction){.sa_handler = raise_flag_or_die, .sa_flags = SA_RESTART}, NULL);
}

void signals_resume(int number)
{
    if (!is_handled_by(number, raise_flag_or_die))
        return;
    handle(number, NULL);
    if (raised[number])
        signals_die(number);
}

/* The handlers can stay: with nothing to clean up, they act as the default does. */
static void handle_fatal_signals(void)
{
    pthread_mutex_lock(&handlers_lock);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        handle_if_default(fatal_signals[i]);
    for (size_t i = 0; i < COUNT_OF(other_fatal_signals); i++)
        handle_if_default(other_fatal_signals[i]);
    pthread_mutex_unlock(&handlers_lock);
}

void signals_guard_terminal(int fd, const struct termios *modes, const char *reset)
{
    guard.fd = fd;
    guard.modes = *modes;
    snprintf(guard.reset, sizeof guard.reset, "%s", reset);
    guard.armed = 1;
    handle_fatal_signals(); /* first, so that a release leaves files and children guarded */
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        handle(fatal_signals[i], &guard.previous[i]);
}

void signals_guard_file(const char *path)
{
    unfinished_file = path;
    if (path)
        handle_fatal_signals();
}

void signals_guard_folder(const char *path)
{
    DIR *previous = atomic_exchange(&scratch_entries, path ? opendir(path) : NULL);

    scratch_folder = path;
    if (previous)
        closedir(previous);
    if (path)
        handle_fatal_signals();
}

void signals_guard_children(void (*stop)(void))
{
    stop_children = stop;
    handle_fatal_signals();
}

void signals_release_terminal(void)
{
    guard.armed = 0;
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &guard.previous[i], NULL);
}
