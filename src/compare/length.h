/* Whether one side ran longer because it was captured for longer, or because its work took longer. */
#ifndef COMPARE_LENGTH_H
#define COMPARE_LENGTH_H

#include "compare/runs.h"

#define SLIGHTLY_LONGER 1.05
#define MUCH_LONGER 1.4

struct lengths {
    double mean[SIDE_COUNT]; /* of a run, in nanoseconds; both 0 unless every run has one */
    bool differ;             /* by so much that the reader must be told what was made of it */
    bool were_set;           /* they differ, and seem chosen by whoever captured */
};

/* From a result without filters. */
struct lengths lengths_judge(const struct result *result, const struct runs *runs);
/* False if either is unknown. */
bool lengths_differ_by(const double of_side[SIDE_COUNT], double ratio);

#endif
