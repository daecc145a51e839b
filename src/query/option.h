/* How a field of the query, or of the settings around it, is described. All that treats fields alike reads
 * these rows. */
#ifndef QUERY_OPTION_H
#define QUERY_OPTION_H

#include "query/query.h"

enum option_kind {
    OPTION_BOOL,
    OPTION_COUNT,
    OPTION_FRACTION, /* zero or more */
    OPTION_DIVISOR,  /* more than zero */
    OPTION_PERCENT,  /* kept as a fraction; negative when unset */
    OPTION_DURATION, /* kept in seconds */
    OPTION_CHOICE,
    OPTION_TEXT, /* this and the rest are strings */
    OPTION_PATH,
    OPTION_SAMPLE_TYPE,
    OPTION_LABEL_KEYS,
    OPTION_NAME_PATTERN,
    OPTION_LABEL_PATTERN,
};

struct option {
    const char *name; /* NULL for a field that no user sets */
    enum option_kind kind;
    size_t offset; /* in the query, and so in the settings, which begin with it */
    const char *help;
    const char *const *choices; /* ends with NULL */
    bool bare_choices;          /* each choice is also a flag and a command */
    bool is_cleared;            /* by the command ":" */
    bool decides_scale;         /* of a comparison, so query_unfiltered keeps it */
    bool cuts;                  /* it chooses what the sides are; see cut.h */
    bool only_comparing;        /* other queries are equal whatever it is */
};

struct option_table {
    const struct option *items;
    size_t count;
};

/* Every field of a query, in the order that help lists them. */
extern const struct option_table query_options;

size_t option_size(const struct option *option);
/* These two take queries or settings. */
bool option_equal(const struct option *option, const void *left, const void *right);
void option_copy(const struct option *option, void *to, const void *from);

static inline const char *option_text(const struct option *option, const void *values)
{
    return *(const char *const *)((const char *)values + option->offset);
}

static inline bool option_is_text(const struct option *option)
{
    return option->kind >= OPTION_TEXT;
}

#endif
