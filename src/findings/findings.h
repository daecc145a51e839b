/* What an expert would say after a minute with the capture. doc/findings.md gives the rules. */
#ifndef FINDINGS_FINDINGS_H
#define FINDINGS_FINDINGS_H

#include "findings/finding.h"

/* What matters of a query: two that are equal after this have the same findings. */
struct query findings_query(const struct query *query);
/* The most important first. It obeys the query's filters, and leaves what the cache holds alone. */
bool findings_gather(finding_list *findings, const struct result_cache *cache, const struct query *query,
                     struct error *err);

#endif
