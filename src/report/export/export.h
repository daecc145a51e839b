/* What the reports that write other programs' formats have in common. */
#ifndef REPORT_EXPORT_EXPORT_H
#define REPORT_EXPORT_EXPORT_H

#include "report/report.h"

report_fn report_proto, report_topproto, report_raw, report_folded, report_callgrind;

/* For a format that has only integers: fails if the type has fractions that divide_by does not make whole. */
bool export_check_whole(const struct profile *profile, uint32_t type, const struct settings *settings,
                        struct error *err);
/* The filtered profile, for the caller to free. Unless `divides`, divide_by only serves to remove fractions.
 */
bool export_profile(const struct report *report, bool divides, struct profile **out, struct error *err);

/* The numbers of a format with a column for each side. */
struct export_columns {
    const struct result *result;
    const char *unit;  /* the profile's own, unless the settings name one */
    long double ratio; /* from a value of the result to that unit */
    size_t count;      /* two in a diff: the base, then the new side */
};

struct export_columns export_columns(const struct result *result, const struct settings *settings);
long double export_value(const struct export_columns *columns, struct pair value, size_t column);

#endif
