/* Decides which function is to blame for which chains. doc/comparison.md gives the method. */
#ifndef COMPARE_BLAME_H
#define COMPARE_BLAME_H

#include "compare/inquiry.h"

/* Fills `inquiry->blamed`, and gives each node that is blamed its verdict. */
void blame_chains(struct inquiry *inquiry, uint8_t *verdicts);

#endif
