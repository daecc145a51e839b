/* The rows of a timeline, added up in columns of time. */
#ifndef ANALYSIS_CHART_H
#define ANALYSIS_CHART_H

#include "analysis/shape.h"
#include "analysis/timeline.h"

struct chart_line {
    const struct timeline_row *row; /* NULL for the total */
    double *values;                 /* for each column: a sum, or the reading of one snapshot */
    double amount;                  /* the sum over the range, or its last reading */
    double quantum;                 /* the value of one sample; 0 if it is unknown */
    struct shape shape;             /* of snapshots */
};

struct chart {
    struct interval range;
    interval_list columns;
    /* For each column, 0 in a gap: how long any input covers it, and how long all do together. */
    double *covered, *watched;
    struct chart_line total;
    ARRAY(struct chart_line) lines; /* growing ones first, then the heaviest */
    size_t left_out;                /* rows with a value, but no line */
    size_t snapshots;               /* in the range */
};

struct chart_plan {
    const struct grouping *grouping;
    struct interval range;
    size_t most_lines;
    /* Equal columns, by their number or else by their length. With neither, they are the timeline's slots. */
    size_t columns;
    int64_t step;
};

/* Waits and files without times inside are spread over their stretch. Such files count whole, or not at all.
 */
struct chart chart_make(const struct timeline *timeline, struct chart_plan plan);
void chart_free(struct chart *chart);

/* The stretch that the columns of a chart of this range are spread over. */
struct interval chart_span(const struct timeline *timeline, struct interval range);
/* The column at that time, or the nearest. */
size_t chart_column_at(const struct chart *chart, int64_t time);

/* What to draw: a reading, or the sum per nanosecond that is covered. */
static inline double chart_height(const struct chart *chart, const struct chart_line *line, size_t column)
{
    return chart->covered[column] > 0 ? line->values[column] / chart->covered[column] : 0;
}

#endif
