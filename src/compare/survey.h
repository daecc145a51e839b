/* What each function costs in each of many inputs, and how much load each input was under. */
#ifndef COMPARE_SURVEY_H
#define COMPARE_SURVEY_H

#include "compare/chains.h"

struct survey_cell {
    uint32_t input;
    double value;
};

/* One function of the chains: all that passes through it, or only what ends in it. */
struct survey_column {
    ARRAY(struct survey_cell) cells; /* those that are not 0 */
    double sum, partner;             /* the latter in the result's count type */
};

struct survey {
    const struct result *result;
    struct runs runs;
    size_t count;                        /* of inputs */
    double *lengths;                     /* of each, in units of the median one */
    double quantum;                      /* the median */
    ARRAY(struct survey_column) columns; /* for each node, through it and then ending in it */
};

/* The load of an input, as a multiple of the usual. */
struct load {
    double factor;
    double variance; /* relative */
};

bool survey_take(struct survey *survey, const struct result *result, const double *lengths,
                 const struct progress *progress, struct error *err);
void survey_free(struct survey *survey);

/* Fills `rates` with the column's value in each input, divided by its length. */
void survey_rates(const struct survey *survey, const struct survey_column *column, double *rates);
/* A new array, with one for each input. */
struct load *survey_loads(const struct survey *survey);

/* Of an even number, the lower of the middle two: a fault more often adds cost than saves it. */
double survey_median(const double *values, size_t count);
/* In standard errors, for noise that is partly that of counting and partly a `spread` relative to the value.
 */
double survey_deviation(double value, double expected, double quantum, double spread);

static inline uint32_t survey_node(const struct survey *survey, const struct survey_column *column)
{
    return (uint32_t)(column - survey->columns.items) / 2;
}

static inline bool survey_is_ending(const struct survey *survey, const struct survey_column *column)
{
    return (column - survey->columns.items) % 2;
}

static inline bool survey_is_own(const struct survey *survey, const struct survey_column *column)
{
    return survey->result->nodes.items[survey_node(survey, column)].is_own;
}

#endif
