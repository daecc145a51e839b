/* The latest captures of a watched source, and how each node's value went through them. */
#ifndef ANALYSIS_TREND_H
#define ANALYSIS_TREND_H

#include "query/ranking.h"

#define MAX_CAPTURES 60
/* Old captures also go when all together take more memory than this. */
#define MAX_CAPTURE_BYTES ((size_t)256 << 20)

struct capture {
    struct profile *profile;
    bool is_summed;
    struct interner labels;
    ARRAY(int64_t) values; /* for each label, its flat and its cum */
};

struct trend {
    ARRAY(struct capture) captures; /* the oldest first */
    struct query query;             /* of the sums */
};

/* Takes the profile. */
void trend_add(struct trend *trend, struct profile *profile);
/* Runs the query on each capture that has not seen it. */
bool trend_prepare(struct trend *trend, const struct query *query, const struct progress *progress,
                   struct error *err);
int64_t trend_value(const struct trend *trend, size_t capture, const char *label, enum sort_key measure);
/* From the oldest capture to the latest. */
int64_t trend_growth(const struct trend *trend, const char *label, enum sort_key measure);
void trend_free(struct trend *trend);

#endif
