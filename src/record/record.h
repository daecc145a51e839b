/* Records both sides of a comparison, in turns, until the answer is clear. doc/recording.md gives the method.
 */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "report/settings.h"
#include "source/load.h"

/* What to record: benchmarks or commands. The strings are borrowed, and NULL unless given. */
struct record_plan {
    const char *bench, *against;
    string_list packages;
    const char *commands[SIDE_COUNT];
    const char *folder;
    double budget; /* seconds, or 0 for the default */
    size_t runs;   /* a side, or 0 for as many as it takes */
};

struct record_observer {
    /* Comes often, with the same step for as long as that lasts. Returning false cancels. */
    bool (*show)(void *context, const char *step, const char *detail);
    void (*note)(void *context, const char *text);
    void *context;
};

/* What is kept, even after a failure. It owns its strings, which are NULL where there is nothing. */
struct recording {
    char *folder;
    size_t runs[SIDE_COUNT];
    char *profiles[SIDE_COUNT]; /* the folders with the runs that have the wanted sample type */
    char *sources[SIDE_COUNT];  /* the folders with copies of the sampled files */
    char *checkout;             /* where the new side's files came from */
    text_buffer last_words;     /* of the program that failed */
};

/* The runs are judged as these sources' options and these settings would show them. */
bool record(const struct record_plan *plan, const struct sources *options, const struct settings *settings,
            const struct record_observer *observer, struct recording *out, struct error *err);
/* Makes the runs the sides of `sources`. */
void recording_name_sides(const struct recording *recording, struct sources *sources);
void recording_free(struct recording *recording);

static inline bool record_is_planned(const struct record_plan *plan)
{
    return plan->bench || plan->commands[SIDE_BASE] || plan->commands[SIDE_NEW];
}

#endif
