/* The last step of a query: each node's flat and cum. */
#ifndef QUERY_COSTS_H
#define QUERY_COSTS_H

#include "query/result.h"

/* Of the rows' values, or of their counts. The caller frees `out`, also after a failure. */
bool costs_add_up(const struct result *result, bool use_count, struct cost **out,
                  const struct progress *progress, struct error *err);

#endif
