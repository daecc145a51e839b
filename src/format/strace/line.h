/* The syntax of one line of strace's output. Nothing here remembers another line. */
#ifndef FORMAT_STRACE_LINE_H
#define FORMAT_STRACE_LINE_H

#include "profile/events.h"

/* Linux gives out no higher one, which tells a pid from seconds since 1970. */
#define MAX_PID 4194304
#define NANOS_PER_SECOND INT64_C(1000000000)
/* Leaves room to add any two times. */
#define MAX_SECONDS INT64_C(4000000000)
#define NO_DURATION (-1)

/* A piece of the line. */
struct strace_text {
    const char *start;
    size_t length;
};

enum strace_kind {
    STRACE_CALL,       /* read(3, */
    STRACE_RESUMED,    /* <... read resumed> */
    STRACE_SIGNAL,     /* --- SIGCHLD {...} --- */
    STRACE_EXIT,       /* +++ exited with 0 +++ */
    STRACE_SUPERSEDED, /* +++ superseded by execve in pid 12 +++ */
};

enum strace_ending {
    STRACE_BROKEN_OFF, /* by other output, or by the end of the file */
    STRACE_UNFINISHED, /* <unfinished ...> */
    STRACE_NO_RETURN,  /* = ? */
    STRACE_RETURNED,
};

struct strace_line {
    uint32_t pid;               /* 0 if the line has none */
    struct strace_text command; /* from -Y */
    int64_t time;               /* or NO_TIME; with SINCE_START, it counts from the line before */
    enum sample_clock clock;
    bool has_fraction;
    enum strace_kind kind;
    uint32_t other_pid; /* the child of a SIGCHLD, the thread that supersedes, or a result that may be one */

    struct strace_text name, error;
    const char *arguments; /* runs to the end of the line */
    enum strace_ending ending;
    int64_t duration; /* or NO_DURATION */
};

/* A frame of -k. The function is empty if strace found none. */
struct strace_frame {
    struct strace_text object, function;
    uint64_t address;
};

bool strace_parse_line(const char *text, struct strace_line *line);
/* Takes the text for the rest of a call that was broken off, if it ends as a call does. */
bool strace_parse_rest(const char *text, struct strace_line *line);
bool strace_parse_frame(const char *text, struct strace_frame *frame);
/* Reads "123" or "123<name>"; 0 if there is no pid. */
uint32_t strace_take_pid(const char **at, struct strace_text *command);

/* Whether the text is among `words`, which has a space before and after each. */
bool strace_is_among(struct strace_text text, const char *words);

#endif
