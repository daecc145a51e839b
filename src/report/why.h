/* The words for one cause, shared by the printed report and the view. Each is a new string, perhaps empty. */
#ifndef REPORT_WHY_H
#define REPORT_WHY_H

#include "report/changes.h"

/* "+1200 objects (10 to 1210)" beside bytes, or the reverse. */
char *why_describe_partner(const struct causes *causes, const struct cause *cause);
/* "main.go:88 (+0.61s)" */
char *why_describe_line(const struct causes *causes, const struct cause *cause,
                        const struct value_format *format);
/* "+0.11s of it in the garbage collector" */
char *why_describe_collector(const struct cause *cause, const struct value_format *format);
/* "0.18s to 0.67s, up", with what that is of if it is not the function's cum. */
char *why_describe_sides(const struct cause *cause, const struct value_format *format);

/* Borrowed. */
const char *why_name_callee(const struct causes *causes, const struct cause *cause, uint32_t node);

#endif
