/* Joins the lines of a capture into calls. They wait here, since a later line may tell whose they were. */
#ifndef FORMAT_STRACE_CALLS_H
#define FORMAT_STRACE_CALLS_H

#include "format/strace/tasks.h"

enum call_role { ROLE_PLAIN, ROLE_FORK, ROLE_THREAD, ROLE_EXEC, ROLE_EXIT, ROLE_OWN_PID };

struct call {
    int64_t time, duration;              /* or NO_TIME and NO_DURATION */
    uint32_t name, path, error, program; /* strings */
    uint32_t stage;                      /* NONE once another call stands for this one */
    uint32_t frames;                     /* in frame_lists */
    enum call_role role;
    bool returned;
    bool lacks_start;
};

/* An execve that began in a thread and returned in the first thread of its process. */
struct handover {
    uint32_t thread, call;
};

struct calls {
    struct builder *builder;
    struct tasks tasks;
    ARRAY(struct call) all;
    ARRAY(struct handover) handovers;
    struct interner frame_lists; /* of locations, leaf first; the first is empty */
    text_buffer scratch;

    uint32_t last_task;   /* of the last line */
    uint32_t framed_call; /* the one that frames after the last line belong to, or NONE */
    index_list frames;

    enum sample_clock clock;
    int64_t now, first_time; /* or NO_TIME */
    bool has_durations, has_fine_times;
};

void calls_init(struct calls *calls, struct builder *builder);
void calls_free(struct calls *calls);

void calls_start_part(struct calls *calls, uint32_t pid);
void calls_add_line(struct calls *calls, const struct strace_line *line);
/* The rest of the last line, which was broken off. */
void calls_add_rest(struct calls *calls, const struct strace_line *rest);
void calls_add_frame(struct calls *calls, uint32_t location);
/* After the last line. */
void calls_finish(struct calls *calls);

static inline bool call_is_unfinished(const struct call *call)
{
    return !call->returned && call->role != ROLE_EXIT;
}

#endif
