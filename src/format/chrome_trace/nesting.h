/* Gives each span the stack of those around it, and the time in which none runs within it. */
#ifndef FORMAT_CHROME_TRACE_NESTING_H
#define FORMAT_CHROME_TRACE_NESTING_H

#include "format/chrome_trace/spans.h"

/* The spans must be settled. */
bool chrome_nest(const struct chrome_spans *spans, struct chrome_stretches *stretches,
                 const struct reading *reading, struct error *err);

#endif
