#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

#define POLL_MILLISECONDS 100

enum { OUTPUT, ERRORS, PIPE_COUNT };

struct process {
    pid_t pid;                       /* 0 once it has been waited for */
    struct pollfd pipes[PIPE_COUNT]; /* closed ones are -1, which poll skips */
    char *name, *activity;
    text_buffer complaint; /* the start of its standard error */
};

/* Returns an errno value. */
static int spawn(pid_t *pid, const char *const *arguments, const int writing_ends[PIPE_COUNT])
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;

    /* Our worker threads block signals, which the program would inherit. */
    sigemptyset(&none);
    if (posix_spawnattr_init(&attributes) || posix_spawnattr_setsigmask(&attributes, &none) ||
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK) ||
        posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_adddup2(&actions, writing_ends[OUTPUT], STDOUT_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, writing_ends[ERRORS], STDERR_FILENO) ||
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0))
        memory_exhausted();

    /* posix_spawnp changes no argument, though its type lacks the const. */
    union {
        const char *const *given;
        char *const *taken;
    } list = {arguments};
    int failure = posix_spawnp(pid, arguments[0], &actions, &attributes, list.taken, environ);

    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static void close_pipe(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

bool process_start(const char *const *arguments, struct process **out, struct error *err)
{
    struct process *process = xcalloc(1, sizeof *process);
    int writing_ends[PIPE_COUNT], failure = 0;

    for (int i = 0; i < PIPE_COUNT; i++) {
        int ends[2] = {-1, -1};

        if (pipe2(ends, O_CLOEXEC) != 0)
            failure = errno;
        process->pipes[i] = (struct pollfd){.fd = ends[0], .events = POLLIN};
        writing_ends[i] = ends[1];
    }
    if (!failure)
        failure = spawn(&process->pid, arguments, writing_ends);
    for (int i = 0; i < PIPE_COUNT; i++)
        close_pipe(&writing_ends[i]);
    if (failure) {
        process->pid = 0;
        process_free(process);
        return failure == ENOENT ? error_set(err, "%s is not installed", arguments[0])
                                 : error_set(err, "cannot run %s: %s", arguments[0], strerror(failure));
    }
    process->name = xstrdup(arguments[0]);
    process->activity = xformat("Running %s", arguments[0]);
    *out = process;
    return true;
}

static size_t read_ready(struct pollfd *end, void *into, size_t size)
{
    if (!end->revents)
        return 0;

    ssize_t count = read(end->fd, into, size);

    if (count == 0 || (count < 0 && errno != EINTR))
        close_pipe(&end->fd);
    return (size_t)MAX(count, 0);
}

static bool check_status(struct process *process, int status, struct error *err)
{
    const char *said = text_of(&process->complaint);

    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    said += strspn(said, " \t\r\n");
    return error_set(err, "%s %s %d%s%.*s", process->name,
                     WIFEXITED(status) ? "exited with status" : "was ended by signal",
                     WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), *said ? ": " : "",
                     (int)strcspn(said, "\r\n"), said);
}

bool process_read(struct process *process, void *into, size_t size, size_t *got,
                  const struct progress *progress, struct error *err)
{
    for (*got = 0; !*got && process->pid;) {
        bool drained = process->pipes[OUTPUT].fd < 0 && process->pipes[ERRORS].fd < 0;
        char said[4096];
        int status = 0;

        if (!progress_report(progress, process->activity, -1, err))
            return false;
        if (drained && waitpid(process->pid, &status, WNOHANG) != 0) {
            process->pid = 0;
            return check_status(process, status, err);
        }
        if (poll(process->pipes, PIPE_COUNT, drained ? 1 : POLL_MILLISECONDS) <= 0)
            continue;

        size_t length = read_ready(&process->pipes[ERRORS], said, sizeof said);

        if (process->complaint.count < sizeof said)
            text_append(&process->complaint, said, length);
        *got = read_ready(&process->pipes[OUTPUT], into, size);
    }
    return true;
}

void process_free(struct process *process)
{
    for (int i = 0; i < PIPE_COUNT; i++)
        close_pipe(&process->pipes[i].fd);
    if (process->pid) {
        kill(process->pid, SIGKILL);
        while (waitpid(process->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    free(process->name);
    free(process->activity);
    array_free(&process->complaint);
    free(process);
}
