/* The few functions that explain a change, each with what a reader needs to find it in the code. */
#ifndef COMPARE_CAUSES_H
#define COMPARE_CAUSES_H

#include "compare/renames.h"
#include "query/cache.h"

/* Which samples a cause's figures are of. */
enum scope {
    SCOPE_CUM,         /* all through it */
    SCOPE_PART,        /* those of them that changed: its own work, or some of its calls */
    SCOPE_WITH_CALLER, /* it took work over, so also those that did that work in the base */
};

struct callee_change {
    uint32_t node; /* the cause itself, for work on its own lines */
    double delta;
};

struct cause {
    uint32_t node;
    enum scope scope;
    struct change change;
    struct change partner; /* the same in the result's count type: objects beside bytes */
    double collector;      /* the part of `change` that the garbage collector spent on its allocations */
    index_list path;       /* the nodes from the root to it, along which most of the change came */
    uint32_t line;         /* its most changed line, in `lines`; or NONE */
    double line_delta;
    ARRAY(struct callee_change) beneath; /* the calls that rose and fell most, from the largest rise */
};

struct causes {
    struct result *result, *lines;
    ARRAY(struct cause) list; /* largest first */
    rename_list renames;
    double explained; /* of all change, from 0 to 1 */
    double doubt;     /* the chance of such evidence for the total or any cause, had nothing changed */
    bool has_partner;
};

/* The query must be a comparing one. Its granularity is set aside. */
bool causes_find(struct causes *causes, struct result_cache *cache, const struct query *query,
                 struct error *err);
void causes_free(struct causes *causes);

#endif
