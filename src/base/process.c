#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/foreground.h"

#define POLL_MILLISECONDS 100
#define CHUNK (1 << 14)
/* Seconds for an editor to save its work and give the terminal back. */
#define TERMINAL_GRACE 5
#define LAST_WORDS 600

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
    bool timed_out, timeout_is_for_silence;
    bool may_ask, has_asked, is_settled, was_interrupted;
    struct pollfd pipes[PIPE_COUNT]; /* closed ones are -1, which poll skips */
    char *name, *activity;
    text_buffer errors;
    size_t errors_shown;
};

static void close_once(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* Returns an errno value. */
static int start_on_pipes(struct process *process, struct child_setup setup, const int *output)
{
    int *writing_ends = &setup.streams[STDOUT_FILENO], failure = 0;

    for (int i = 0; i < PIPE_COUNT; i++) {
        int ends[2] = {-1, -1};

        if (child_pipe(ends) != 0)
            failure = errno;
        process->pipes[i] = (struct pollfd){.fd = ends[0], .events = POLLIN};
        writing_ends[i] = ends[1];
    }

    struct child_setup chosen = setup;

    if (output)
        chosen.streams[STDOUT_FILENO] = *output;
    if (!failure)
        failure = child_start(&process->child, &chosen);
    for (int i = 0; i < PIPE_COUNT; i++)
        close_once(&writing_ends[i]);
    return failure;
}

static enum child_place choose_place(const struct process_options *options)
{
    if (options->has_no_terminal || (options->may_ask && !foreground_is_here()))
        return CHILD_NO_TERMINAL;
    return options->in_our_group ? CHILD_OUR_GROUP : CHILD_OWN_GROUP;
}

bool process_start_with(const char *const *arguments, const struct process_options *options,
                        struct process **out, struct error *err)
{
    struct process_options given = options ? *options : (struct process_options){0};
    /* Opened here, or a missing folder would pass for a missing program. */
    int folder = given.folder ? open(given.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;

    if (given.folder && folder < 0)
        return error_set(err, "cannot run %s in %s: %s", arguments[0], given.folder, strerror(errno));

    struct process *process = xcalloc(1, sizeof *process);

    process->child = (struct child){.place = choose_place(&given),
                                    .stop_signal = given.stop_signal ? given.stop_signal : SIGTERM,
                                    .grace = given.grace};
    process->timeout = given.timeout;
    process->timeout_is_for_silence = given.timeout_is_for_silence;
    process->may_ask = given.may_ask;
    process->deadline = given.timeout > 0 ? progress_clock() + given.timeout : HUGE_VAL;
    process->name = xstrdup(arguments[0]);
    process->activity = given.activity ? xstrdup(given.activity) : xformat("Running %s", arguments[0]);

    int failure =
        start_on_pipes(process,
                       (struct child_setup){.arguments = arguments,
                                            .environment = given.environment,
                                            .folder = given.folder ? &folder : NULL,
                                            .streams = {given.input ? *given.input : CHILD_NULL_STREAM}},
                       given.output);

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

static void answer_suspension(struct process *process)
{
    process->has_asked = true;
    if (foreground_has_screen()) { /* it has taken the screen's modes for the terminal's */
        process_stop(process);
        return;
    }
    process->deadline = HUGE_VAL;
    process_show_errors(process);
    child_lend_terminal(&process->child);
}

static void finish(struct process *process)
{
    bool had_terminal = process->child.has_terminal;

    child_end(&process->child);
    process->phase = GONE;
    process->was_interrupted =
        had_terminal && WIFSIGNALED(process->child.status) && WTERMSIG(process->child.status) == SIGINT;
    if (process->was_interrupted) /* that Ctrl-C was meant for us too */
        raise(SIGINT);
}

static void update_phase(struct process *process)
{
    if (process->phase == RUNNING && process->may_ask && !process->is_settled &&
        process->child.place == CHILD_OWN_GROUP && child_was_suspended(&process->child))
        answer_suspension(process);
    if (process->phase == RUNNING) {
        bool has_ended = (process->may_ask ? process->pipes[OUTPUT].fd < 0 : is_drained(process)) &&
                         child_reap(&process->child, false);

        process->timed_out = !has_ended && progress_clock() >= process->deadline;
        if (has_ended || process->timed_out)
            process_stop(process);
    }
    if (process->phase == STOPPING &&
        (child_is_gone(&process->child) || progress_clock() >= process->deadline))
        finish(process);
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
static size_t advance(struct process *process, void *into, size_t size, int milliseconds)
{
    update_phase(process);

    /* Once it is gone, a pipe is held open only by what has left the group, which we do not wait for. */
    int patience = process->phase == GONE ? 0 : is_drained(process) ? MIN(1, milliseconds) : milliseconds;
    int ready = poll(process->pipes, PIPE_COUNT, patience);

    if (ready == 0 && process->phase == GONE)
        process->phase = ALL_READ;
    if (ready <= 0)
        return 0;
    keep_errors(process);
    if (process->child.has_terminal)
        process_show_errors(process);

    size_t got = read_ready(&process->pipes[OUTPUT], into, size);

    if (got && process->timeout_is_for_silence && process->phase == RUNNING)
        process->deadline = progress_clock() + process->timeout;
    return got;
}

bool process_runs(struct process *process, int milliseconds)
{
    char unwanted[CHUNK];

    advance(process, unwanted, sizeof unwanted, milliseconds);
    while (process->phase != ALL_READ && (process->phase != RUNNING || child_reap(&process->child, false))) {
        process_stop(process);
        advance(process, unwanted, sizeof unwanted, 1);
    }
    return process->phase == RUNNING;
}

bool process_has_asked(const struct process *process)
{
    return process->has_asked;
}

bool process_timed_out(const struct process *process)
{
    return process->timed_out;
}

void process_settle(struct process *process)
{
    child_take_terminal(&process->child);
    process->deadline = HUGE_VAL;
    process->is_settled = true;
}

void process_show_errors(struct process *process)
{
    char *news = xstrdup(process_errors(process) + process->errors_shown), *rest = news;

    process->errors_shown = process->errors.count;
    while (rest && isatty(STDERR_FILENO)) {
        char *line = strsep(&rest, "\n");

        text_print(stderr, text_line_content(line));
        fputs(rest ? "\n" : "", stderr);
    }
    free(news);
}

void process_forget_errors(struct process *process)
{
    array_free(&process->errors);
    process->errors_shown = 0;
}

char *process_last_words(struct process *process)
{
    string_list lines = text_split(process_errors(process), "\r\n");
    text_buffer words = {0};
    size_t first = lines.count;

    for (size_t length = 0; first && (length += strlen(lines.items[first - 1]) + 1) <= LAST_WORDS;)
        first--;
    for (size_t i = first - (first && first == lines.count); i < lines.count; i++)
        text_join(&words, " ", text_trim(lines.items[i]));
    string_list_free(&lines);
    return text_take(&words);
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
    if (process->was_interrupted)
        return error_cancel(err);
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
    for (*got = 0; !*got && process->phase != ALL_READ;
         *got = advance(process, into, size, POLL_MILLISECONDS))
        if (!process->child.has_terminal && !progress_report(progress, process->activity, -1, err))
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
        advance(process, unwanted, sizeof unwanted, POLL_MILLISECONDS);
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
