/* In the binary that was recorded, each caller's address is that of a call. */
#ifndef SYMBOL_NATIVE_CALL_SITES_H
#define SYMBOL_NATIVE_CALL_SITES_H

#include "symbol/native/placing.h"

/* After placing_find. Knows the calls of x86 and arm64, and walks all the stacks. */
enum fit call_sites_judge(const struct placing *placing);

#endif
