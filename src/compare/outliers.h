/* Which inputs have another shape than most, whatever their load. doc/replicas.md gives the method. */
#ifndef COMPARE_OUTLIERS_H
#define COMPARE_OUTLIERS_H

#include "query/result.h"

/* A function that stands out in one input. */
struct oddity {
    uint32_t input, node;
    bool is_own_work; /* of it and its library calls, rather than of all beneath it */
    double excess;    /* over what its load explains; negative for a lack */
    double deviation; /* in standard errors, unsigned */
};

typedef ARRAY(struct oddity) oddity_list;

/* How much an input has in all. */
struct level {
    double total;
    double ratio; /* to the median; NaN if that is 0 */
    int trend;    /* 1 or -1 if it is clearly more or less */
};

struct outliers {
    struct level *levels; /* for each input */
    oddity_list oddities; /* input by input, the likeliest cause first */
    double median;        /* of the totals, each divided by its length */
};

/*
 * Both results keep the rows of their inputs apart, and have no base. The loads come from `unfiltered`, which
 * may be the same result. `lengths` is what each input's values are divided by.
 */
bool outliers_find(struct outliers *outliers, const struct result *result, const struct result *unfiltered,
                   const double *lengths, const struct progress *progress, struct error *err);
void outliers_free(struct outliers *outliers);

#endif
