/* What the benchmarks behind a recorded comparison reported, side against side. */
#ifndef REPORT_BENCHMARKS_H
#define REPORT_BENCHMARKS_H

#include "report/sheet.h"

/* A line for each, with the largest changes that are beyond noise first. None for other comparisons. */
string_list benchmarks_describe(const struct result *result);
/* The same as lines of a header, or as a table before the sheet's own. CSV has no place for it. */
void benchmarks_print(const struct result *result, struct sheet *sheet);

#endif
