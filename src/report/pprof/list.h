/* What `list` has to say beyond pprof's text. */
#ifndef REPORT_PPROF_LIST_H
#define REPORT_PPROF_LIST_H

#include "report/report.h"

/* A new string: where the first missing file of that listing was sought, and what to set. NULL if none is. */
char *list_explain_missing(const struct report *report);

#endif
