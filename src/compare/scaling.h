/* Makes runs comparable, so that unchanged code looks unchanged. */
#ifndef COMPARE_SCALING_H
#define COMPARE_SCALING_H

#include "compare/length.h"

/* Of a function between real runs of one program: beyond counting, and then with the machine's speed too. */
#define SPREAD_WHEN_SCALED 0.08
#define SPREAD_AS_MEASURED 0.15

struct scaling {
    struct runs runs;
    enum scale scale;   /* never SCALE_AUTO */
    const char *reason; /* why auto chose it; "" if the user did */
    double factor;      /* for the mean of the new runs */
    struct lengths lengths;
    bool per_second; /* even the total */
};

/* From a result without filters, since what is scaled away must not depend on what is looked at. */
bool scaling_choose(struct scaling *scaling, const struct result *unfiltered, const struct progress *progress,
                    struct error *err);
struct scaling scaling_copy(const struct scaling *scaling);
void scaling_free(struct scaling *scaling);

/* Sets the factors that make the same `measures` of all runs equal, and returns that of the new side. */
double scaling_equalize(struct runs *runs, const double *measures);

#endif
