#include "base/signals.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

static const int fatal_signals[] = {SIGTERM, SIGHUP, SIGQUIT, SIGABRT, SIGSEGV,
                                    SIGBUS,  SIGFPE, SIGILL,  SIGPIPE};

static volatile sig_atomic_t raised[NSIG];
static const char *_Atomic unfinished_file;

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
    sigaction(number, &(struct sigaction){.sa_handler = raise_flag}, NULL);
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

void signals_clean_up(void)
{
    const char *path = unfinished_file;

    if (path)
        unlink(path);
    if (!guard.armed)
        return;
    guard.armed = 0;
    if (write(guard.fd, guard.reset, strlen(guard.reset)) >= 0)
        tcsetattr(guard.fd, TCSANOW, &guard.modes);
}

static void restore_and_die(int number)
{
    signals_clean_up();
    raise(number); /* the handler was reset, so the parent sees the real cause */
}

void signals_guard_terminal(int fd, const struct termios *modes, const char *reset)
{
    struct sigaction action = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND};

    guard.fd = fd;
    guard.modes = *modes;
    snprintf(guard.reset, sizeof guard.reset, "%s", reset);
    guard.armed = 1;
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, &guard.previous[i]);
}

void signals_guard_file(const char *path)
{
    static const int endings[] = {SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGXFSZ, SIGXCPU};
    struct sigaction action = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND}, current;

    unfinished_file = path;
    /* The handlers can stay: with nothing to clean up, they act as the default does. */
    for (size_t i = 0; path && i < COUNT_OF(endings); i++)
        if (sigaction(endings[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            sigaction(endings[i], &action, NULL);
}

void signals_release_terminal(void)
{
    guard.armed = 0;
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &guard.previous[i], NULL);
}
