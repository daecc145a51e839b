/* Runs other programs, with no shell, from any thread. `arguments` ends with NULL; the first is found in
 * PATH. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/progress.h"
#include "base/text.h"

/* How much of a program's standard error is kept. */
#define PROCESS_ERRORS_LIMIT ((size_t)256 << 10)

/* All zeros will do, and so will NULL. Nothing here is needed once the program has started. */
struct process_options {
    const char *const *environment; /* changes to ours, up to a NULL: "NAME=value" sets and "NAME" unsets */
    const char *folder;             /* to work in, and where a relative path to the program begins */
    double timeout;                 /* seconds until it is stopped and has failed, or 0 for no limit */
    int stop_signal;                /* or 0 for SIGTERM */
    double grace;                   /* seconds from that signal to SIGKILL */
    /*
     * A program leads a process group, so that a stop reaches all that it started. Only in our group can it
     * ask for a password on the terminal, but there a stop reaches it alone.
     */
    bool in_our_group;
    /*
     * Or it keeps its group, and is lent the terminal when it reaches for it. From then on it has no timeout,
     * and its standard error is shown. While a screen is drawn it is stopped instead, and in the background
     * it has no terminal. It has ended once its output has, whatever holds its standard error.
     */
    bool may_ask;
    bool has_no_terminal;
    const char *activity;        /* for progress, in place of "Running PROGRAM" */
    bool timeout_is_for_silence; /* any output starts it anew */
    const int *input, *output;   /* descriptors in place of no input, and of the output that we read */
};

struct process;

/* The program is stopped if we end suddenly, and what it leaves running is when it ends. */
bool process_start(const char *const *arguments, struct process **out, struct error *err);
bool process_start_with(const char *const *arguments, const struct process_options *options,
                        struct process **out, struct error *err);
/*
 * Gives up to `size` bytes, or none once the program has ended well. If it ended badly, the error has its
 * status and the first line of its standard error.
 */
bool process_read(struct process *process, void *into, size_t size, size_t *got,
                  const struct progress *progress, struct error *err);
/* Reads to the end. What came before a failure is in `output` too. */
bool process_read_all(struct process *process, text_buffer *output, const struct progress *progress,
                      struct error *err);
/* For a program whose output is not wanted: whether it still runs. This waits a moment at most. */
bool process_runs(struct process *process, int milliseconds);
/* Whether it has reached for the terminal. */
bool process_has_asked(const struct process *process);
/* Lets it run on with no timeout, and no more questions. */
void process_settle(struct process *process);
/* Passes on what is new in its standard error, if ours is a terminal. */
void process_show_errors(struct process *process);
void process_forget_errors(struct process *process);
/* A new string with the end of its standard error, on one line. */
char *process_last_words(struct process *process);
bool process_timed_out(const struct process *process);
/* Sends the stop signal. Reading goes on until the program ends or its grace does. */
void process_stop(struct process *process);
/* Its standard error so far, with a last line that says so if some was left out. Valid until the next call.
 */
const char *process_errors(struct process *process);
/* Once all is read: the status that it exited with, or -1 after a signal or a timeout. */
int process_exit_status(const struct process *process);
/* Stops the program if it still runs, and waits for that. */
void process_free(struct process *process);

/* Waits for a program that reads from `input` and has our terminal, such as an editor. */
bool process_run_on_terminal(const char *const *arguments, int input, struct error *err);
/* Starts a program that outlives us and cannot reach the terminal, such as a browser. */
bool process_detach(const char *const *arguments, struct error *err);

#endif
