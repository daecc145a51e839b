/* Sorts the waiters of a dump by mutex, and weighs the evidence of who holds each. */
#ifndef ANALYSIS_LOCKS_MUTEXES_H
#define ANALYSIS_LOCKS_MUTEXES_H

#include "analysis/locks/dump.h"

/* How far into its owner a mutex may lie. */
#define LARGEST_OWNER 4096

/* Why a goroutine may hold a mutex. */
struct claim {
    enum lock_evidence evidence;
    uint32_t routine;
    size_t depth;
    int32_t locked_at;
    bool is_bound;  /* its arguments name this mutex, not just one of the kind */
    bool is_shared; /* the source shows a read lock, which others may have too */
};

struct mutex {
    uint64_t address, owner; /* the second is the value that it is a field of; each 0 if unknown */
    index_list waiters;      /* the blocked ones */
    index_list sites;        /* one waiter for each line that calls Lock */
    uint32_t writer;         /* that waits for its readers to leave, or NONE */
    bool is_moving;          /* a waiter is awake, so it was free a moment ago */
    bool is_blurred;         /* the waiters may be those of several mutexes */
    bool is_judged;
    struct claim holder;
    size_t rivals;
};

typedef ARRAY(struct mutex) mutex_list;

/* Also tells each routine its mutex. */
mutex_list mutexes_gather(struct dump *dump);
void mutexes_find_holders(mutex_list *mutexes, const struct dump *dump);
void mutexes_free(mutex_list *mutexes);

#endif
