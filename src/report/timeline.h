/* The words of a timeline, shared by the printed report and the view. */
#ifndef REPORT_TIMELINE_H
#define REPORT_TIMELINE_H

#include "analysis/bursts.h"
#include "analysis/chart.h"
#include "report/values.h"

struct short_text timeline_spell(const struct value_format *format, double value);
/* "growing +10.6MB/min", or the shape alone. */
struct short_text timeline_spell_shape(const struct value_format *format, struct shape shape);
/* As `time` takes it. */
struct short_text timeline_spell_range(const struct timeline *timeline, struct interval range);
/* The same for a reader: a server's dates are too long, so it has times of day. */
struct short_text timeline_show_range(const struct timeline *timeline, struct interval range);
/* "21:11:44", or "" if the capture has no clock. */
struct short_text timeline_spell_clock(const struct timeline *timeline, int64_t time);
/* A new string: "12s..14s (21:11:44): 2.01s, usually 0.2s". */
char *timeline_describe_burst(const struct timeline *timeline, const struct value_format *format,
                              const struct burst *burst);
/* What a reader must know about the sample type, or NULL. `asked` is the query that was given. */
const char *timeline_caveat(const struct timeline *timeline, const struct query *asked);

/* The heights that a line is drawn between. */
struct extent {
    double low, high;
};

/* Sums share one scale, so that they compare. Each reading has its own, so that a small leak shows. */
struct extent timeline_extent(const struct chart *chart, const struct chart_line *line);
/* From 1 to `levels` for any value, and 0 for none. */
int timeline_level(const struct chart *chart, const struct chart_line *line, struct extent extent,
                   size_t column, int levels);

struct tick {
    size_t column;
    struct short_text text;
};

typedef ARRAY(struct tick) tick_list;

/* Labels for the chart's columns, far enough apart to be written from there on. */
tick_list timeline_ticks(const struct timeline *timeline, const struct chart *chart);

#endif
