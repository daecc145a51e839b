/* The distinct stacks of a result, as they are after the filters and at its granularity. */
#ifndef ANALYSIS_PATHS_H
#define ANALYSIS_PATHS_H

#include "compare/comparison.h"

/* A value, with the count that its mean divides by, if the query asks for one. */
struct amount {
    struct pair value, count;
};

struct path {
    struct amount amount;
    uint32_t first_row;
};

struct paths {
    const struct result *result; /* must outlive the paths */
    struct interner stacks;      /* nodes, root first */
    ARRAY(struct path) items;    /* numbered like the stacks */
    uint32_t *next_row;          /* chains the rows of each path */
};

bool paths_gather(struct paths *paths, const struct result *result, const struct progress *progress,
                  struct error *err);
void paths_free(struct paths *paths);

/* Untested unless the result has a comparison. */
enum verdict paths_judge(const struct paths *paths, uint32_t path);

/* Names a place in a tree or a stack by its labels, so that the name outlives the result. The root is 0. */
uint64_t paths_extend_key(uint64_t key, const char *label);
/* The same for all nodes of a package, in every run of the program: something to pick a colour by. */
uint64_t node_package_hash(const struct result *result, uint32_t node);

static inline const uint32_t *paths_nodes(const struct paths *paths, uint32_t path)
{
    return intern_item(&paths->stacks, path);
}

static inline uint32_t paths_depth(const struct paths *paths, uint32_t path)
{
    return (uint32_t)(intern_size(&paths->stacks, path) / sizeof(uint32_t));
}

static inline void amount_add(struct amount *sum, struct amount more)
{
    pair_add(&sum->value, more.value);
    pair_add(&sum->count, more.count);
}

static inline struct amount row_amount(const struct result *result, const struct row *row)
{
    return (struct amount){row->value,
                           result->query.mean ? result_row_count(result, row) : (struct pair){{0}}};
}

/* As a report would show it. */
static inline int64_t amount_shown(const struct result *result, struct amount amount)
{
    return result_mean(result, amount.value, amount.count);
}

/* The cum or the flat of a node. */
static inline struct amount node_amount(const struct result *result, uint32_t node, bool cum)
{
    struct cost counts = result->counts ? result->counts[node] : (struct cost){0};

    return cum ? (struct amount){result->costs[node].cum, counts.cum}
               : (struct amount){result->costs[node].flat, counts.flat};
}

#endif
