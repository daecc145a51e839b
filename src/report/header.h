/* The lines above a report. */
#ifndef REPORT_HEADER_H
#define REPORT_HEADER_H

#include "report/values.h"

/* pprof's duration is the sum over all inputs, even simultaneous ones. Ours is the time that they cover. */
enum header_style { HEADER_PPROF, HEADER_OURS };

/* Adds the lines that describe the profile. */
void header_describe(text_buffer *lines, const struct report *report, const struct result *result,
                     const struct value_format *format, enum header_style style);
/* Adds those, unless the labels are compact, then the filters and what the ranking left out. */
void header_summarize(text_buffer *lines, const struct report *report, const struct result *result,
                      const struct value_format *format, const struct ranking *ranking,
                      enum header_style style);
void header_list_filters(text_buffer *lines, const struct result *result);
/* A new string, perhaps empty: how what is shown differs from the range of time. */
char *header_describe_cut(const struct result *result);
/* The base name of the main binary, or "". */
const char *header_program(const struct profile *profile, const char *given);

#endif
