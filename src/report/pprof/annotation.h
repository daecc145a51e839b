/* What list and disasm print alike, in pprof's layout. */
#ifndef REPORT_PPROF_ANNOTATION_H
#define REPORT_PPROF_ANNOTATION_H

#include "report/values.h"

/* A routine's name and totals. `file` may be NULL. */
void annotation_print_heading(FILE *out, const struct value_format *format, const char *name,
                              const char *file, int64_t flat, int64_t cum);
/* The two columns before a line or an instruction. */
void annotation_print_costs(FILE *out, const struct value_format *format, int64_t flat, int64_t cum);

#endif
