/* When to stop adding runs. Each look at the result is a chance of a false alarm, so they are few and fixed.
 */
#ifndef RECORD_STOPPING_H
#define RECORD_STOPPING_H

#include "compare/causes.h"

/* A side. The last look is the ordinary comparison, wherever the runs end. */
#define MOST_RUNS 20

enum stop { STOP_NOT_YET, STOP_CHANGED, STOP_UNCHANGED, STOP_UNTESTABLE };

/* Whether to look early at this many runs a side. */
bool stopping_looks_at(size_t runs);
/* `gate` is fail_above, or negative. */
enum stop stopping_judge(const struct causes *causes, double gate);
/* The share of the total under which a change is of no interest. */
double stopping_interest(double gate);

#endif
