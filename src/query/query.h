/* A question to put to a profile. It is a plain value, and borrows its strings, which are never NULL. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "base/text.h"

enum granularity { BY_FUNCTIONS, BY_FILEFUNCTIONS, BY_FILES, BY_LINES, BY_ADDRESSES, BY_PACKAGES };

enum scale { SCALE_AUTO, SCALE_RAW, SCALE_SECOND, SCALE_SHARE, SCALE_ROBUST };
enum match { MATCH_BUILDS, MATCH_EXACT };

extern const char *const scale_names[]; /* ends with NULL */

/* In the order that a report lists them. */
enum filter {
    FILTER_FOCUS,
    FILTER_IGNORE,
    FILTER_HIDE,
    FILTER_SHOW,
    FILTER_SHOW_FROM,
    FILTER_TAGFOCUS,
    FILTER_TAGIGNORE,
    FILTER_TAGSHOW,
    FILTER_TAGHIDE,
    FILTER_PRUNE_FROM,
    FILTER_COUNT
};

/* A filter is a list of terms, one for each +=. All terms of a focus must match, and any of the others. */
#define TERM_SEPARATOR "\n"
#define MAX_FOCUS_TERMS 20

/* Each field has a row in query/option.c. */
struct query {
    const char *sample_index;
    const char *filters[FILTER_COUNT];
    const char *time, *base_time, *input, *base_input; /* see cut.h */
    bool last_snapshot;                                /* of the new side, keep only the latest */
    bool whole_events;                                 /* a range of time clips no event */
    bool unpacks;                                      /* each single of a packed profile is to be a row */
    bool only_sums;                                    /* a cut of one need not keep its singles */
    const char *tagroot, *tagleaf;
    const char *unit; /* numeric labels become frames and rows in this unit */
    const char *source_path, *trim_path;
    int granularity;
    bool noinlines, showcolumns;
    bool mean, normalize, relative_percentages;
    bool mine, collapse_recursion, merge_generics;
    const char *mine_pattern;
    bool keeps_lines; /* the result is to have frame_lines */
    bool shows_parts; /* as views do: <not my code> opens into parts, and samples with no stack get a frame */

    bool split;   /* of two merged files, the first is the base */
    bool swapped; /* the base is the new side, and the other way round */
    /* Keeps each run's samples apart, and judges the differences. Only then do `scale` and `match` apply. */
    bool comparing;
    int scale, match;
};

struct query query_default(void);
bool query_equal(const struct query *left, const struct query *right);
/* The same at another granularity. */
struct query query_at(const struct query *query, enum granularity granularity);
/* The same as a comparison, which has no use for a mean or for normalizing. */
struct query query_comparing(const struct query *query);
/* What is left of a comparison without any filter: the query that its scale comes from. */
struct query query_unfiltered(const struct query *query);

const char *filter_name(enum filter filter);
string_list query_terms(const struct query *query, enum filter filter);
/* A new string: the terms joined by |. */
char *query_alternatives(const struct query *query, enum filter filter);

static inline bool query_has(const struct query *query, enum filter filter)
{
    return *query->filters[filter];
}

#endif
