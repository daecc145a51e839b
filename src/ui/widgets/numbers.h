/* Numbers for the screen. Those of one format share their unit and decimals, so that they line up. */
#ifndef UI_WIDGETS_NUMBERS_H
#define UI_WIDGETS_NUMBERS_H

#include "report/values.h"

/* "4.00s"; "<0.01s" for what is too small to show; "0" for nothing at all. */
struct short_text numbers_value(const struct value_format *format, long double value);
/* With its sign. */
struct short_text numbers_delta(const struct value_format *format, double delta);
/* Unsigned: "51.9%", "<0.1%" or "0%". A hundred samples or fewer get no decimal. */
struct short_text numbers_share(const struct value_format *format, int64_t part, int64_t whole);

/* The sizes in a column of figures that are no part of a total, such as latencies. All zeros to begin with.
 */
struct number_span {
    double least, most;
};

void numbers_widen(struct number_span *span, double value);
/* In up to five digits, which suit both ends of the span as far as they can. `to` may be "auto". */
struct short_text numbers_in_span(struct number_span span, double value, const char *from, const char *to);

#endif
