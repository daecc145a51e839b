/* Sets two versions of a source file side by side. */
#ifndef SYMBOL_ALIGN_H
#define SYMBOL_ALIGN_H

#include "symbol/source.h"

/* Line numbers, or 0 where a side has no line. */
struct aligned_line {
    int32_t base, new;
};

typedef ARRAY(struct aligned_line) alignment;

/* Every line of both files, in order. Equal lines pair up, and so do the changed ones between them. */
alignment align_sources(const struct source_file *base, const struct source_file *new);

#endif
