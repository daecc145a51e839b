/* The threads and processes of a capture: whose line each is, who started whom, and what each ran. */
#ifndef FORMAT_STRACE_TASKS_H
#define FORMAT_STRACE_TASKS_H

#include "format/strace/line.h"

enum task_state { TASK_RUNNING, TASK_EXITING, TASK_GONE };

/* What tells of a task's parent, weakest first. */
enum task_origin { ORIGIN_UNKNOWN, ORIGIN_SIGCHLD, ORIGIN_FORK, ORIGIN_THREAD };

/* One life of a thread id. */
struct task {
    uint32_t pid; /* 0 while unknown */
    enum task_state state;
    enum task_origin origin;
    uint32_t parent; /* the stage that started it, or NONE */
    uint32_t first_stage, stage;
    uint32_t command; /* a string, from -Y */
    bool announced;   /* by "strace: Process N attached" */

    /* Indices of calls, or NONE. */
    uint32_t last_call, open_call;
    uint32_t tasks_before_call; /* how many there were when the open call began */
    uint32_t successor;         /* the thread whose execve is about to return here, or NONE */
};

/* A task from its start or an execve up to the next. */
struct stage {
    uint32_t task;
    uint32_t program; /* a string: the path given to execve */
    uint32_t next;    /* or NONE */
    bool has_children;
};

struct tasks {
    ARRAY(struct task) all;
    ARRAY(struct stage) stages;
    struct interner pids;
    index_list latest;          /* for each pid, its task */
    uint32_t part;              /* the task of the current file of -ff, or NONE */
    uint32_t unnamed;           /* the first process, until its pid turns up; or NONE */
    uint32_t oldest[TASK_GONE]; /* no task before this one is in that state or an earlier one */
    uint32_t attached,
        attach_count; /* the last process that -p took "with N threads", and how many it took */
    size_t open_forks;
    bool announces;
};

void tasks_init(struct tasks *tasks);
void tasks_free(struct tasks *tasks);

/* These give the index of a task, which they add if need be. */
uint32_t tasks_of_line(struct tasks *tasks, const struct strace_line *line);
uint32_t tasks_of_pid(struct tasks *tasks, uint32_t pid);

/* Gives the first process its pid, if it has none. */
void tasks_name_first(struct tasks *tasks, uint32_t pid);
void tasks_announce(struct tasks *tasks, uint32_t pid, bool with_threads);
void tasks_add_child(struct tasks *tasks, uint32_t parent, uint32_t pid, enum task_origin origin);
/* Returns the new stage. */
uint32_t tasks_exec(struct tasks *tasks, uint32_t task, uint32_t program);
/* After the last line. */
void tasks_finish(struct tasks *tasks);

#endif
