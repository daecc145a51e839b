/* tagfocus, tagignore, tagshow and taghide, each run once for each distinct label set. */
#ifndef QUERY_LABEL_FILTER_H
#define QUERY_LABEL_FILTER_H

#include "query/result.h"

/* Sets `rejected`, which has a place for each label set, and the result's hidden keys. */
bool label_filter_run(struct result *result, bool *rejected, struct error *err);

#endif
