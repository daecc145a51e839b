/* What a query keeps, as a profile of its own: the form in which it is exported. */
#ifndef ANALYSIS_EXTRACT_H
#define ANALYSIS_EXTRACT_H

#include "profile/builder.h"
#include "query/result.h"

/* The query whose result extract_profile takes. */
struct query extract_query(const struct query *query);
/*
 * Fills the builder with a sample for each row, in every type, and with only the frames and labels that the
 * filters left. As in a pprof file, there is one input, and the base has negated values.
 */
bool extract_profile(const struct result *result, const struct progress *progress, struct builder *builder,
                     struct error *err);
/* Copies the time, the duration and the period into the builder's one input. */
void extract_timing(const struct profile *profile, struct builder *builder);
/* A new array with, for each node, a location of the profile that it stands for, or NONE. */
uint32_t *extract_node_locations(const struct result *result);

#endif
