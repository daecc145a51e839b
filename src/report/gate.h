/* fail_above: the check that lets a comparison fail a job. */
#ifndef REPORT_GATE_H
#define REPORT_GATE_H

#include "report/report.h"

/* Whether something rose by more than `fail_above`; `finding` says what, or why nothing could. */
bool gate_check(const struct report *report, bool *tripped, struct error *finding);

#endif
