/* A recording under way: what its parts share, and how they run programs. */
#ifndef RECORD_JOB_H
#define RECORD_JOB_H

#include "record/record.h"

struct job {
    const struct record_plan *plan;
    const struct record_observer *observer;
    struct recording *recording;
    const char *sample_index;
    double round_seconds; /* what one run of each side should take, where that can be chosen */
    char *scratch;        /* a folder that is removed at the end */
    char step[256], detail[256];
    struct progress progress; /* shows those two */
    void *state;              /* the recorder's */
};

/* A way to get profiles. */
struct recorder {
    /* Sets the recording's `profiles`. `end` comes even if this fails. */
    bool (*start)(struct job *job, struct error *err);
    /* Adds a run to each side, in this order. */
    bool (*round)(struct job *job, const enum side order[SIDE_COUNT], struct error *err);
    void (*end)(struct job *job);
};

extern const struct recorder bench_recorder, command_recorder;

/* "base" or "new". */
const char *job_side_name(enum side side);
void job_step(struct job *job, const char *format, ...) PRINTF_LIKE(2, 3);
void job_detail(struct job *job, const char *format, ...) PRINTF_LIKE(2, 3);
void job_note(const struct job *job, const char *format, ...) PRINTF_LIKE(2, 3);

struct job_program {
    const char *const *arguments, *const *environment; /* as in base/process.h */
    const char *folder;
};

/* Waits for the program. `output` may be NULL. After a failure, the recording has its last words. */
bool job_run(struct job *job, struct job_program program, text_buffer *output, struct error *err);

/* New strings: the kept folder of a side's runs, such as "new-heap", and the file in it for the next one.
 * The latter makes the folder. */
char *job_side_folder(const struct job *job, enum side side, const char *suffix);
char *job_next_file(const struct job *job, enum side side, const char *suffix, const char *extension);

#endif
