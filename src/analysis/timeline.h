/* A capture prepared for looking at over time: what each sample counts for, under the filters of a query. */
#ifndef ANALYSIS_TIMELINE_H
#define ANALYSIS_TIMELINE_H

#include "query/result.h"

struct timeline_row {
    uint32_t name;             /* see timeline_name */
    uint32_t node;             /* in the timeline's result, or NONE */
    const struct label *label; /* or NULL */
    bool is_foreign;           /* libraries or a runtime, in a program that has code of the user's */
    double quantum;            /* the value of one sample */
};

/* Samples with the same stack and labels are of one kind. */
struct grouping {
    ARRAY(struct timeline_row) rows;
    uint32_t *row_of_kind; /* NONE for what the filters drop */
};

typedef ARRAY(struct interval) interval_list;

struct timeline {
    const struct profile *profile; /* `loaded`, or the course that a server gave with it */
    struct query query;            /* see timeline_query */
    const struct profile *loaded;
    struct axis axis;
    uint32_t type;
    bool has_times;    /* some samples have their own */
    bool of_snapshots; /* its inputs are instants, and their values do not add up */
    /* The finest parts that can be told apart, in order: snapshots, files, or equal parts of the axis. */
    interval_list slots;
    int64_t usual_step; /* from one slot to the next */
    int64_t least_step;
    int64_t longest_wait; /* how far a sample reaches from its own time */
    double quantum;       /* the value of one sample; 0 if it is unknown */

    struct profile *kinds; /* with one sample for each */
    struct result *result; /* of that */
    uint32_t *kind_of_sample;
    struct grouping functions, labels;
    const char *by; /* the key of those labels, or "" */
    struct interner names;
};

/* Whether there is a course of time to show, as there is not in one round of replicas. */
bool timeline_applies(const struct profile *profile, const struct query *query);
/* The name of the type that shows what ran, if that is not the default one; else NULL. */
const char *timeline_running_type(const struct profile *profile);
/* What matters of a query: no range, no base, and cpu if the capture has it and no type was chosen. */
struct query timeline_query(const struct profile *profile, const struct query *query);
/* Of the whole new side. If it `is_live`, one input is enough. Free `timeline` in either case. */
bool timeline_open(struct timeline *timeline, const struct profile *profile, const struct query *query,
                   bool is_live, const struct progress *progress, struct error *err);
/* Rows are to be the values of this label, or functions for "". Borrows `by`. */
bool timeline_group(struct timeline *timeline, const char *by, struct error *err);
void timeline_free(struct timeline *timeline);

/* The range of `time`, or for "", all of the axis. */
bool timeline_range(const struct timeline *timeline, const char *time, struct interval *range,
                    struct error *err);
/* With as few digits as still select the same. */
struct interval timeline_round(const struct timeline *timeline, struct interval range);
/* The least of 1, 2 or 5 times a power of ten that is no smaller. */
int64_t timeline_round_step(int64_t nanos);

/* A new grouping with one row: the kinds whose stacks have this label, or else this function. */
struct grouping timeline_through(const struct timeline *timeline, const char *label, const char *function);
void grouping_free(struct grouping *grouping);

/* Whether it has only a server's totals. */
static inline bool timeline_is_served(const struct timeline *timeline)
{
    return timeline->profile != timeline->loaded;
}

static inline const struct grouping *timeline_rows(const struct timeline *timeline)
{
    return *timeline->by ? &timeline->labels : &timeline->functions;
}

static inline const char *timeline_name(const struct timeline *timeline, const struct timeline_row *row)
{
    return intern_item(&timeline->names, row->name);
}

static inline int64_t interval_length(struct interval interval)
{
    return interval.to - interval.from;
}

static inline bool intervals_overlap(struct interval a, struct interval b)
{
    return a.from < b.to && b.from < a.to;
}

#endif
