/* From work that changed, up to the caller that made it change. */
#ifndef COMPARE_CLIMB_H
#define COMPARE_CLIMB_H

#include "compare/inquiry.h"

/*
 * The suspect chains all pass through `function`. Returns it, or a caller if there is evidence against that
 * one. The suspects are then that caller's part.
 */
uint32_t climb_to_cause(struct inquiry *inquiry, uint32_t function);

#endif
