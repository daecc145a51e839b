#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/signals.h"
#include "base/text.h"

static struct child *running;
/* Not a mutex, since a signal handler takes it. Its holder blocks signals, and must not allocate. */
static atomic_flag running_lock = ATOMIC_FLAG_INIT;

static void nap(void)
{
    poll(NULL, 0, 1);
}

static sigset_t lock_running(void)
{
    sigset_t all, previous;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    while (atomic_flag_test_and_set(&running_lock))
        nap();
    return previous;
}

static void unlock_running(const sigset_t *mask)
{
    atomic_flag_clear(&running_lock);
    pthread_sigmask(SIG_SETMASK, mask, NULL);
}

int child_pipe(int ends[2])
{
    sigset_t mask = lock_running();
    int result = pipe(ends);

    for (int i = 0; i < 2 && result == 0; i++)
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    unlock_running(&mask);
    return result;
}

int child_accept(int listener)
{
    sigset_t mask = lock_running();
    int connection = accept(listener, NULL, NULL);

    if (connection >= 0) {
        fcntl(connection, F_SETFD, FD_CLOEXEC);
        fcntl(connection, F_SETFL, 0); /* macOS passes on the listener's O_NONBLOCK */
    }
    unlock_running(&mask);
    return connection;
}

static bool leads_group(const struct child *child)
{
    return child->place != CHILD_OUR_GROUP;
}

/* Whether anything was there to take the signal. */
static bool send_signal(const struct child *child, int number)
{
    return kill(leads_group(child) ? -child->pid : child->pid, number) == 0;
}

static void send_stop(const struct child *child)
{
    send_signal(child, child->stop_signal);
    send_signal(child, SIGCONT); /* a suspended program would not act on it */
}

/* Signals must be blocked, or SIGTTOU would suspend us. */
static void take_terminal(struct child *child)
{
    if (!child->has_terminal)
        return;
    child->has_terminal = false;
    tcsetpgrp(child->terminal, getpgrp());
    tcsetattr(child->terminal, TCSANOW, &child->modes);
    close(child->terminal);
}

/* Keeps the lock, so that no other thread starts a program, or reports the end of one, before we are gone. */
static void stop_all(void)
{
    double start = progress_clock();

    lock_running();
    for (const struct child *child = running; child; child = child->next)
        send_stop(child);
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (const struct child *child = running; child; child = child->next) {
            bool has_time = progress_clock() < start + child->grace;

            waitpid(child->pid, NULL, WNOHANG);
            waiting |= send_signal(child, has_time ? 0 : SIGKILL) && has_time;
        }
        nap();
    }
    for (struct child *child = running; child; child = child->next)
        take_terminal(child);
}

static bool is_named_in(const char *const *changes, const char *variable)
{
    size_t length = strcspn(variable, "=");

    for (; changes && *changes; changes++)
        if (strcspn(*changes, "=") == length && memcmp(*changes, variable, length) == 0)
            return true;
    return false;
}

/* A new list of borrowed strings. */
static const char **change_environment(const char *const *changes)
{
    ARRAY(const char *) all = {0};

    for (char **variable = environ; *variable; variable++)
        if (!is_named_in(changes, *variable))
            array_push(&all, *variable);
    for (; changes && *changes; changes++)
        if (strchr(*changes, '=') && !is_named_in(changes + 1, *changes))
            array_push(&all, *changes);
    array_push(&all, NULL);
    return all.items;
}

static int prepare_files(posix_spawn_file_actions_t *actions, const struct child_setup *setup)
{
    int failure = setup->folder ? posix_spawn_file_actions_addfchdir_np(actions, *setup->folder) : 0;

    /* Input comes last: if we were started without one, a pipe may have its number. */
    for (int fd = STDERR_FILENO; !failure && fd >= STDIN_FILENO; fd--)
        if (setup->streams[fd] == CHILD_NULL_STREAM)
            failure = posix_spawn_file_actions_addopen(actions, fd, "/dev/null", O_RDWR, 0);
        else if (setup->streams[fd] != CHILD_OUR_STREAM)
            failure = posix_spawn_file_actions_adddup2(actions, setup->streams[fd], fd);
    return failure;
}

/* The program would inherit the signals that we block, and that we ignore those which are to stop it. */
static void prepare_attributes(posix_spawnattr_t *attributes, const struct child *child)
{
    static const short places[] = {[CHILD_OWN_GROUP] = POSIX_SPAWN_SETPGROUP,
                                   [CHILD_NO_TERMINAL] = POSIX_SPAWN_SETSID,
                                   [CHILD_OWN_SESSION] = POSIX_SPAWN_SETSID};
    sigset_t set;

    sigemptyset(&set);
    posix_spawnattr_setsigmask(attributes, &set);
    sigaddset(&set, SIGTTIN);
    sigaddset(&set, SIGTTOU);
    if (child->stop_signal)
        sigaddset(&set, child->stop_signal);
    posix_spawnattr_setsigdefault(attributes, &set);
    posix_spawnattr_setflags(attributes,
                             (short)(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | places[child->place]));
}

/* posix_spawnp changes no string, though its type lacks the const. */
static char *const *without_const(const char *const *strings)
{
    union {
        const char *const *given;
        char *const *taken;
    } list = {strings};

    return list.taken;
}

/* One step under the lock, so that no signal finds a program that has started but is not listed. */
static int spawn(struct child *child, const char *const *arguments, const char *const *environment,
                 const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes)
{
    sigset_t mask = lock_running();
    int failure = posix_spawnp(&child->pid, arguments[0], actions, attributes, without_const(arguments),
                               without_const(environment));

    if (!failure && child->place != CHILD_OWN_SESSION) {
        child->next = running;
        running = child;
    }
    unlock_running(&mask);
    return failure;
}

int child_start(struct child *child, const struct child_setup *setup)
{
    const char **environment = change_environment(setup->environment);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;

    if (posix_spawn_file_actions_init(&actions) || posix_spawnattr_init(&attributes))
        memory_exhausted();
    prepare_attributes(&attributes, child);
    signals_guard_children(stop_all);
    /* If we inherited it ignored, no exit status would be kept. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);

    int failure = prepare_files(&actions, setup);

    if (!failure)
        failure = spawn(child, setup->arguments, environment, &actions, &attributes);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    free(environment);
    return failure;
}

bool child_reap(struct child *child, bool wait)
{
    while (!child->is_reaped) {
        pid_t ended = waitpid(child->pid, &child->status, wait ? 0 : WNOHANG);

        if (ended == 0)
            return false;
        child->is_reaped = ended > 0 || errno != EINTR;
    }
    return true;
}

bool child_is_gone(struct child *child)
{
    return child_reap(child, false) && !(leads_group(child) && send_signal(child, 0));
}

bool child_was_suspended(const struct child *child)
{
    siginfo_t news = {0};

    return !child->is_reaped && waitid(P_PID, (id_t)child->pid, &news, WSTOPPED | WNOHANG) == 0 &&
           news.si_pid;
}

void child_lend_terminal(struct child *child)
{
    if (!child->has_terminal && (child->terminal = open("/dev/tty", O_RDWR | O_CLOEXEC)) >= 0) {
        tcsetpgrp(child->terminal, child->pid); /* in a shell's background, this waits for "fg" */
        tcgetattr(child->terminal, &child->modes);
        child->has_terminal = true;
    }
    send_signal(child, SIGCONT);
}

void child_take_terminal(struct child *child)
{
    sigset_t mask = lock_running();

    take_terminal(child);
    unlock_running(&mask);
}

void child_ask_to_stop(struct child *child)
{
    if (!child_is_gone(child))
        send_stop(child);
}

void child_end(struct child *child)
{
    if (!child_is_gone(child))
        send_signal(child, SIGKILL);
    child_reap(child, true);

    sigset_t mask = lock_running();
    struct child **link = &running;

    while (*link != child)
        link = &(*link)->next;
    *link = child->next;
    take_terminal(child);
    unlock_running(&mask);
}
