/* Turns the values of a result into text, in the unit that the settings and the rows call for. */
#ifndef REPORT_VALUES_H
#define REPORT_VALUES_H

#include "base/units.h"
#include "report/sheet.h"

struct value_format {
    const char *from, *to;
    double ratio; /* undoes the sample type's divisor, and applies divide_by */
    int64_t total;
    int decimals; /* of fractional counts; otherwise 0 */
    /* How fine the values are, each 0 if unknown: all are multiples of the first, and sampled at the second.
     */
    double grain, period;
};

/* Unless the settings name a unit, each value picks its own. */
struct value_format values_each(const struct result *result, const struct settings *settings);
/* Unless the settings name a unit, one that suits all these nodes. */
struct value_format values_common(const struct result *result, const struct settings *settings,
                                  const index_list *nodes);

/* The value times the ratio. Whole counts stay whole, as in pprof. */
long double values_divided(const struct value_format *format, int64_t value);
/* A divided value as text. Fractional counts keep all their decimals. */
struct short_text values_spell(const struct value_format *format, double divided);
struct short_text values_text(const struct value_format *format, int64_t value);
struct short_text values_percent(const struct value_format *format, int64_t value);

/* The facts that a script needs to read the values: their type, unit and total. */
void values_describe(struct sheet *sheet, const struct result *result, const struct value_format *format);
/* Fills two columns: the value, and its share for readers. */
void values_put(struct sheet *sheet, const struct value_format *format, int64_t value);

#endif
