/* Ranges of addresses that may nest, each with a number. */
#ifndef SYMBOL_NATIVE_SPANS_H
#define SYMBOL_NATIVE_SPANS_H

#include "base/memory.h"

struct span {
    uint64_t start, end;
    uint32_t number;
    uint32_t outer; /* set by spans_index */
};

typedef ARRAY(struct span) span_list;

/* Once all are added. */
void spans_index(span_list *spans);
/* The highest number among the spans that hold the address, or NONE. */
uint32_t spans_find(const span_list *spans, uint64_t address);

#endif
