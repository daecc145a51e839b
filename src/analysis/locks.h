/*
 * The mutexes that the goroutines of a dump wait for, their likely holders, and the cycles among those.
 * A dump does not record holders, so each comes with its evidence. Holders are sought in the whole dump; the
 * filters choose which waiters count. Each input is a process of its own.
 */
#ifndef ANALYSIS_LOCKS_H
#define ANALYSIS_LOCKS_H

#include "query/result.h"

/* Its strings are the profile's, and never NULL. */
struct lock_place {
    const char *function, *file;
    int32_t line;
};

struct lock_goroutine {
    int64_t id;
    uint32_t sample; /* of the result's profile */
    const char *state;
    int64_t minutes;
    bool has_address;        /* the dump says which mutex it wants */
    struct lock_place place; /* its innermost own frame; without one, the innermost outside the runtime */
};

/* Weakest first. */
enum lock_evidence {
    EVIDENCE_NONE,
    EVIDENCE_TYPE,     /* in a method of the type whose methods wait; the dump does not say of which value */
    EVIDENCE_RECEIVER, /* the very value is its receiver, or its first argument */
    EVIDENCE_FURTHER,  /* further on in a function where others wait */
    EVIDENCE_SOURCE,   /* past a Lock, and not past its Unlock */
    EVIDENCE_QUEUE,    /* in a cycle only: a writer that waits for readers, and so keeps new ones out */
};

struct lock_holder {
    enum lock_evidence evidence; /* with none, the rest is zero */
    struct lock_goroutine goroutine;
    struct lock_place held_in; /* the frame that has the mutex, at the line that it has come to */
    int32_t locked_at;         /* the line of that frame's Lock, or 0 */
};

struct lock {
    uint64_t address; /* 0 if the dump does not give it, as is usual for an RWMutex */
    uint32_t input;
    ARRAY(struct lock_goroutine) waiters; /* the commonest place first; filters may leave a cycle none */
    int64_t minutes;                      /* the longest wait */
    bool is_judged; /* not if its waiters cannot be told from those of others, or there are too many */
    struct lock_holder holder;
    size_t rivals;   /* without a holder: how many goroutines the evidence fits, if doubtfully */
    size_t stuck;    /* its waiters, those of the mutexes that they likely hold, and so on */
    uint32_t cycle;  /* that it is part of, or NONE */
    uint32_t behind; /* the cycle that it is part of or that its holder is stuck behind, or NONE */
};

struct lock_cycle {
    ARRAY(struct lock_holder) members; /* each waits for the next, and the last for the first */
    uint32_t input;
    size_t stuck;      /* goroutines behind it, without its members */
    bool is_in_source; /* the source bears out every holder; without it, an Unlock may have gone unseen */
};

struct locks {
    ARRAY(struct lock) items;        /* cycle by cycle, then the most waiters first */
    ARRAY(struct lock_cycle) cycles; /* the most stuck first */
};

/* Empty for what is no dump. It reads source files, and borrows from the result. Fails only if cancelled. */
bool locks_gather(struct locks *locks, const struct result *result, const struct progress *progress,
                  struct error *err);
void locks_free(struct locks *locks);

#endif
