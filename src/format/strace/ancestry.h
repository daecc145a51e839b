/* Turns who started whom into chains of program names. */
#ifndef FORMAT_STRACE_ANCESTRY_H
#define FORMAT_STRACE_ANCESTRY_H

#include "format/strace/tasks.h"

/* A daemon that keeps forking itself anew would otherwise take the square of its forks in memory. */
#define MAX_ANCESTRY 128

/* A program, and the link of the process that started it, or NONE. */
struct ancestry_link {
    uint32_t name, parent, depth;
};

struct ancestry_place {
    uint32_t link;
    uint32_t pid; /* of the process, also for a thread */
};

struct ancestry {
    struct interner links;
    struct ancestry_place *places; /* for each stage */
    bool is_cut;                   /* some chain was longer than MAX_ANCESTRY */
};

struct ancestry ancestry_trace(const struct tasks *tasks, struct builder *builder);
void ancestry_free(struct ancestry *ancestry);

static inline struct ancestry_link ancestry_link(const struct ancestry *ancestry, uint32_t index)
{
    return *(const struct ancestry_link *)intern_item(&ancestry->links, index);
}

#endif
