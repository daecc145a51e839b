#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"

#define POLL_MILLISECONDS 100
#define CHUNK (1 << 14)
/* Seconds for an editor to save its work and give the terminal back. */
#define TERMINAL_GRACE 5

enum { OUTPUT, ERRORS, PIPE_COUNT };

enum phase {
    RUNNING,
    STOPPING,
    GONE, /* but the pipes may hold its last words */
    ALL_READ,
};

struct process {
    struct child child;
    enum phase phase;
    double deadline; /* of the phase */
    double timeout;
    bool timed_out;
    struct pollfd pipes[PIPE_COUNT]; /* closed ones are -1, which poll skips */
    char *name, *activity;
    text_buffer errors;
};

static void close_once(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* Returns an errno value. */
static int start_on_pipes(struct process *process, struct child_setup setup)
{
    int *writing_ends = &setup.streams[STDOUT_FILENO], failure = 0;

    setup.streams[STDIN_FILENO] = CHILD_NULL_STREAM;
    for (int i = 0; i < PIPE_COUNT; i++) {
        int ends[2] = {-1, -1};

        if (pipe2(ends, O_CLOEXEC) != 0)
            failure = errno;
        process->pipes[i] = (struct pollfd){.fd = ends[0], .events = POLLIN};
        writing_ends[i] = ends[1];
    }
    if (!failure)
        failure = child_start(&process->child, &setup);
    for (int i = 0; i < PIPE_COUNT; i++)
        close_once(&writing_ends[i]);
    return failure;
}

bool process_start_with(const char *const *arguments, const struct process_options *options,
                        struct process **out, struct error *err)
{
    struct process_options given = options ? *options : (struct process_options){0};
    /* Opened here, or a missing folder would pass for a missing program. */
    int folder = given.folder ? open(given.folder, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;

    if (given.folder && folder < 0)
        return error_set(err, "cannot run %s in %s: %s", arguments[0], given.folder, strerror(errno));

    struct process *process = xcalloc(1, sizeof *process);

    process->child = (struct child){.place = given.in_our_group ? CHILD_OUR_GROUP : CHILD_OWN_GROUP,
                                    .stop_signal = given.stop_signal ? given.stop_signal : SIGTERM,
                                    .grace = given.grace};
    process->timeout = given.timeout;
    process->deadline = given.timeout > 0 ? progress_clock() + given.timeout : HUGE_VAL;
    process->name = xstrdup(arguments[0]);
    process->activity = xformat("Running %s", arguments[0]);

    int failure = start_on_pipes(process, (struct child_setup){.arguments = arguments,
                                                               .environment = given.environment,
                                                               .folder = given.folder ? &folder : NULL});

    close_once(&folder);
    if (failure) {
        process->phase = ALL_READ;
        process_free(process);
        return failure == ENOENT ? error_set(err, "%s is not installed", arguments[0])
                                 : error_set(err, "cannot run %s: %s", arguments[0], strerror(failure));
    }
    *out = process;
    return true;
}

bool process_start(const char *const *arguments, struct process **out, struct error *err)
{
    return process_start_with(arguments, NULL, out, err);
}

void process_stop(struct process *process)
{
    if (process->phase != RUNNING)
        return;
    child_ask_to_stop(&process->child);
    process->phase = STOPPING;
    process->deadline = progress_clock() + process->child.grace;
}

static bool is_drained(const struct process *process)
{
    return process->pipes[OUTPUT].fd < 0 && process->pipes[ERRORS].fd < 0;
}

static void update_phase(struct process *process)
{
    if (process->phase == RUNNING) {
        bool has_ended = is_drained(process) && child_reap(&process->child, false);

        process->timed_out = !has_ended && progress_clock() >= process->deadline;
        if (has_ended || process->timed_out)
            process_stop(process);
    }
    if (process->phase == STOPPING &&
        (child_is_gone(&process->child) || progress_clock() >= process->deadline)) {
        child_end(&process->child);
        process->phase = GONE;
    }
}

static size_t read_ready(struct pollfd *end, void *into, size_t size)
{
    if (!end->revents)
        return 0;

    ssize_t count = read(end->fd, into, size);

    if (count == 0 || (count < 0 && errno != EINTR))
        close_once(&end->fd);
    return (size_t)MAX(count, 0);
}

static void keep_errors(struct process *process)
{
    char said[CHUNK];
    size_t length = read_ready(&process->pipes[ERRORS], said, sizeof said);

    if (!length || process->errors.count > PROCESS_ERRORS_LIMIT)
        return;

    size_t room = PROCESS_ERRORS_LIMIT - process->errors.count;

    text_append(&process->errors, said, MIN(length, room));
    if (length > room)
        text_add(&process->errors, "\n(the rest is left out)\n");
}

/* Waits a moment at most, and returns how much output came. */
static size_t advance(struct process *process, void *into, size_t size)
{
    update_phase(process);

    /* Once it is gone, a pipe is held open only by what has left the group, which we do not wait for. */
    int patience = process->phase == GONE ? 0 : is_drained(process) ? 1 : POLL_MILLISECONDS;
    int ready = poll(process->pipes, PIPE_COUNT, patience);

    if (ready == 0 && process->phase == GONE)
        process->phase = ALL_READ;
    if (ready <= 0)
        return 0;
    keep_errors(process);
    return read_ready(&process->pipes[OUTPUT], into, size);
}

const char *process_errors(struct process *process)
{
    return text_of(&process->errors);
}

int process_exit_status(const struct process *process)
{
    return !process->timed_out && WIFEXITED(process->child.status) ? WEXITSTATUS(process->child.status) : -1;
}

static bool check_status(struct process *process, struct error *err)
{
    const char *said = process_errors(process);
    int status = process->child.status;

    if (process_exit_status(process) == 0)
        return true;
    if (process->timed_out)
        return error_set(err, "%s did not finish within %gs", process->name, process->timeout);
    said += strspn(said, " \t\r\n");
    return error_set(err, "%s %s %d%s%.*s", process->name,
                     WIFEXITED(status) ? "exited with status" : "was ended by signal",
                     WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), *said ? ": " : "",
                     (int)strcspn(said, "\r\n"), said);
}

bool process_read(struct process *process, void *into, size_t size, size_t *got,
                  const struct progress *progress, struct error *err)
{
    for (*got = 0; !*got && process->phase != ALL_READ; *got = advance(process, into, size))
        if (!progress_report(progress, process->activity, -1, err))
            return false;
    return *got || check_status(process, err);
}

bool process_read_all(struct process *process, text_buffer *output, const struct progress *progress,
                      struct error *err)
{
    char chunk[CHUNK];

    for (size_t got; process_read(process, chunk, sizeof chunk, &got, progress, err);
         text_append(output, chunk, got))
        if (!got)
            return true;
    return false;
}

void process_free(struct process *process)
{
    char unwanted[CHUNK];

    /* A full or closed pipe would keep it from ending in good order. */
    for (process_stop(process); process->phase == STOPPING;)
        advance(process, unwanted, sizeof unwanted);
    for (int i = 0; i < PIPE_COUNT; i++)
        close_once(&process->pipes[i].fd);
    free(process->name);
    free(process->activity);
    array_free(&process->errors);
    free(process);
}

bool process_run_on_terminal(const char *const *arguments, int input, struct error *err)
{
    struct child child = {.place = CHILD_OUR_GROUP, .stop_signal = SIGTERM, .grace = TERMINAL_GRACE};
    struct child_setup setup = {.arguments = arguments,
                                .streams = {input, CHILD_OUR_STREAM, CHILD_OUR_STREAM}};
    int failure = child_start(&child, &setup);

    if (failure)
        return error_set(err, "%s: %s", arguments[0], strerror(failure));
    child_reap(&child, true);
    child_end(&child);
    return child.status == 0 || error_set(err, "%s failed", arguments[0]);
}

bool process_detach(const char *const *arguments, struct error *err)
{
    struct child_setup setup = {.arguments = arguments,
                                .streams = {CHILD_NULL_STREAM, CHILD_NULL_STREAM, CHILD_NULL_STREAM}};
    int failure = child_start(&(struct child){.place = CHILD_OWN_SESSION}, &setup);

    return !failure || error_set(err, "cannot run %s: %s", arguments[0], strerror(failure));
}
