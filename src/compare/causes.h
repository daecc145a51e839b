/* The few functions that explain a change, each the deepest of the user's own that holds its part. */
#ifndef COMPARE_CAUSES_H
#define COMPARE_CAUSES_H

#include "compare/comparison.h"
#include "query/cache.h"

struct cause {
    uint32_t node;
    struct change change;  /* of the samples that no deeper cause explains */
    struct change partner; /* the same in the result's count type: objects beside bytes */
    index_list path;       /* the nodes from the root to it, along which most of the change came */
    uint32_t line;         /* its most changed line, in `lines`; or NONE */
};

struct causes {
    struct result *result, *lines;
    ARRAY(struct cause) list; /* largest first */
    double explained;         /* of all change, from 0 to 1 */
    bool has_partner;
};

/* The query must be a comparing one. Its granularity is set aside. */
bool causes_find(struct causes *causes, struct result_cache *cache, const struct query *query,
                 struct error *err);
void causes_free(struct causes *causes);

#endif
