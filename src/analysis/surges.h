/* Where one line of sums over time stands out from its own noise. */
#ifndef ANALYSIS_SURGES_H
#define ANALYSIS_SURGES_H

#include "base/memory.h"

/* Slots in the order of time, none of them empty. */
struct signal {
    const double *values, *lengths;
    size_t count;
    double quantum;    /* the value of one sample; 0 if it is unknown */
    double least_rise; /* of the rate, for it to matter */
};

struct surge {
    size_t from, to; /* slots */
    double evidence;
    size_t peers; /* how many are of its size or more, itself included */
};

typedef ARRAY(struct surge) surge_list;

/* Adds to the list. */
void surges_find(struct signal signal, surge_list *surges);

#endif
