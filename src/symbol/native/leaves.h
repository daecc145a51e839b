/* In the binary that was recorded, each sample is at the start of an instruction. */
#ifndef SYMBOL_NATIVE_LEAVES_H
#define SYMBOL_NATIVE_LEAVES_H

#include "symbol/native/placing.h"

/*
 * After placing_find. Looks at the hottest function, which is the likeliest to have been edited. True also
 * if nothing can be said: without objdump, or where all instructions have one length.
 */
bool leaves_fit(const struct placing *placing, const char *path);

#endif
