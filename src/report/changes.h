/* A comparison in words and numbers, for the printed reports and the screen alike. */
#ifndef REPORT_CHANGES_H
#define REPORT_CHANGES_H

#include "compare/causes.h"
#include "report/sheet.h"
#include "report/values.h"

/* In a unit that suits the totals of the two sides. */
struct value_format changes_format(const struct result *result, const struct settings *settings);

struct short_text changes_value(const struct value_format *format, double value);
/* With its sign. */
struct short_text changes_delta(const struct value_format *format, double delta);
/* "+91%", "new" or "gone". */
struct short_text changes_relative(struct change change);

/* New strings, each a phrase for a header. */
char *changes_describe_files(const struct result *result, enum side side);
char *changes_describe_size(const struct result *result, const struct value_format *format, enum side side);
char *changes_describe_total(const struct result *result);
char *changes_describe_scale(const struct result *result);
/* What was made of runs that differ in length, and how to change it; "" if they do not. */
char *changes_describe_lengths(const struct result *result);
/* What the verdicts cannot tell, or NULL. */
const char *changes_caveat(const struct result *result);
/* For a comparison in which nothing could be tested. */
const char *changes_why_untested(const struct result *result);
char *changes_describe_causes(const struct causes *causes);

/* Adds a line of a header, and frees `text`. */
void changes_add_line(text_buffer *lines, const char *title, char *text);
/* The lines on the total, the scale and what to beware of. */
void changes_add_outcome(text_buffer *lines, const struct result *result);
/* All that, above the rows of a sheet. */
void changes_print_header(const struct result *result, const rename_list *renames,
                          const struct value_format *format, struct sheet *sheet);

#endif
