/* For process.c: starts, signals and reaps programs, and stops those that run when we end suddenly. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include <stdbool.h>
#include <sys/types.h>
#include <termios.h>

enum child_place {
    CHILD_OWN_GROUP,
    CHILD_OUR_GROUP,
    CHILD_NO_TERMINAL, /* a group in a session of its own */
    CHILD_OWN_SESSION, /* and on its own from then on */
};

enum { CHILD_NULL_STREAM = -1, CHILD_OUR_STREAM = -2 };

struct child_setup {
    const char *const *arguments;
    const char *const *environment; /* changes to ours, or NULL */
    const int *folder;              /* a descriptor, or NULL */
    int streams[3];                 /* what become its standard input, output and error */
};

/* The caller fills in the first group. It must not move between child_start and child_end. */
struct child {
    enum child_place place;
    int stop_signal;
    double grace;

    pid_t pid;
    bool is_reaped;
    int status; /* from waitpid */
    bool has_terminal;
    int terminal;         /* while it has that */
    struct termios modes; /* as it got them */
    struct child *next;
};

/* Like pipe and accept, but no program inherits the results, even if another thread is starting one.
 * The listener must not block. */
int child_pipe(int ends[2]);
int child_accept(int listener);

/* Returns an errno value. */
int child_start(struct child *child, const struct child_setup *setup);
/* Whether the program itself has ended, which sets its status. */
bool child_reap(struct child *child, bool wait);
/* Whether the rest of its group has too. */
bool child_is_gone(struct child *child);
/* Whether the system has just suspended it, as it does when a group of its own reaches for the terminal. */
bool child_was_suspended(const struct child *child);
/* Makes its group the one that the terminal serves, until it ends or this is undone, and lets it go on. */
void child_lend_terminal(struct child *child);
void child_take_terminal(struct child *child);
void child_ask_to_stop(struct child *child);
/* Kills whatever is left. */
void child_end(struct child *child);

#endif
