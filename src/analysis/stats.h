/* How long single events took, for each leaf of their stacks or each value of a label. */
#ifndef ANALYSIS_STATS_H
#define ANALYSIS_STATS_H

#include "query/cache.h"

/* In the order of the columns. */
enum figure {
    FIGURE_COUNT,
    FIGURE_RATE,
    FIGURE_TOTAL,
    FIGURE_MEDIAN,
    FIGURE_P95,
    FIGURE_P99,
    FIGURE_MAX,
    FIGURE_FAILED, /* as a share */
    FIGURES
};

extern const char *const figure_names[]; /* ends with NULL */

struct timed_event {
    int64_t duration;
    uint32_t row; /* of the result */
    uint32_t single;
};

struct event_run {
    uint32_t *items; /* see stats_event; slowest first, then in the order of the capture */
    size_t count;
    size_t untimed; /* those that never ended; they count as 0 in the total, and in no percentile */
    int64_t total, failed;
};

struct stats_group {
    uint32_t name;             /* see stats_name */
    uint32_t node;             /* the leaf, or NONE */
    const struct label *label; /* or NULL; with neither, the group is of the events that lack it */
    struct event_run sides[SIDE_COUNT];
};

struct stats {
    struct result *result;
    const char *by; /* the key of the label, or "" */
    ARRAY(struct stats_group) groups;
    struct event_run all[SIDE_COUNT];
    double seconds[SIDE_COUNT]; /* that the captures lasted; 0 if one does not say */
    struct interner names;
    uint32_t *by_side, *by_group; /* the storage of the runs */
    uint32_t *row_of_sample;      /* if the profile is packed. A run then lists singles, and otherwise rows */
};

/* Fails, and says why, unless the profile is of single events. Borrows `by`. Free `stats` in either case. */
bool stats_gather(struct stats *stats, struct result_cache *cache, const struct query *query, const char *by,
                  struct error *err);
/* Largest first; with a base, by the size of the change. The events that lack the label stay last. */
void stats_sort(struct stats *stats, enum figure figure);
void stats_free(struct stats *stats);

/* Whether the capture can tell the figure at all. */
bool stats_knows(const struct stats *stats, enum figure figure);
/* Times are in nanoseconds. NAN if it is unknown, or if the side has no event to take it from. */
long double stats_figure(const struct stats *stats, const struct stats_group *group, enum side side,
                         enum figure figure);
/* New over base. */
long double stats_ratio(const struct stats *stats, const struct stats_group *group, enum figure figure);

struct timed_event stats_event(const struct stats *stats, const struct event_run *run, size_t rank);
/* The node at the end of the event's stack, or NONE. */
uint32_t stats_leaf(const struct stats *stats, uint32_t row);
bool stats_has_failed(const struct stats *stats, uint32_t row);
/* NAN if the event never ended, and the capture cannot tell how long it lasted. */
long double stats_duration(const struct stats *stats, const struct timed_event *event);
/* When it happened, as `time` counts. */
bool stats_find_range(const struct stats *stats, const struct timed_event *event, struct interval *range,
                      struct error *err);
/* Fails, and lists the keys, unless `by` is one of them or "". */
bool stats_check_key(const struct profile *profile, const char *by, struct error *err);
/* By name, but ids last, since they say least about a group and take most room. */
int stats_order_keys(const char *left, const char *right);
/* The keys of the profile's labels, in that order. */
string_list stats_list_keys(const struct profile *profile);

static inline const char *stats_name(const struct stats *stats, const struct stats_group *group)
{
    return intern_item(&stats->names, group->name);
}

static inline bool stats_has_base(const struct stats *stats)
{
    return stats->result->query.comparing;
}

#endif
