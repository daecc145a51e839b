/* The little statistics that a comparison needs. */
#ifndef BASE_STATISTICS_H
#define BASE_STATISTICS_H

#include "base/memory.h"

/* Two-sided p-values. */
double statistics_normal_p(double z);
double statistics_student_p(double t, double degrees_of_freedom);

/*
 * Benjamini-Hochberg: the largest p-value that counts as a discovery at this false discovery rate. With none,
 * what a single one would have needed. Sorts the values.
 */
double statistics_discovery_threshold(double *p_values, size_t count, double rate);

struct weighted {
    double value, weight;
};

/* Sorts the items, of which there must be some. */
double statistics_weighted_median(struct weighted *items, size_t count);

#endif
