/* The second step of a query: from the profile's samples to the rows that the filters keep, and the total. */
#ifndef QUERY_ROWS_H
#define QUERY_ROWS_H

#include "query/frames.h"

bool rows_select(struct result *result, const struct progress *progress, struct error *err);

#endif
