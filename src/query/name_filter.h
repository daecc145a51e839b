/* The patterns that look at names: each meets each distinct string once, and the answer is a set of marks. */
#ifndef QUERY_NAME_FILTER_H
#define QUERY_NAME_FILTER_H

#include "base/pattern.h"
#include "profile/profile.h"
#include "query/query.h"

enum mark {
    MARK_FOCUS = 1, /* and the next bits, one for each term */
    MARK_IGNORE = 1 << MAX_FOCUS_TERMS,
    MARK_HIDE = MARK_IGNORE << 1,
    MARK_SHOW = MARK_IGNORE << 2,
    MARK_SHOW_FROM = MARK_IGNORE << 3,
    MARK_PRUNE = MARK_IGNORE << 4,
    MARK_DROP = MARK_IGNORE << 5,
    MARK_KEEP = MARK_IGNORE << 6,
    /* These are about a location, not a string. */
    MARK_DROP_CALLEES = MARK_IGNORE << 7, /* an inlined frame was dropped, and its caller stays */
    MARK_VISIBLE = MARK_IGNORE << 8,
    MARK_OWN = MARK_IGNORE << 9, /* one of its visible frames is the user's */
};

/* Marks that only the name of a function can earn. */
#define FUNCTION_MARKS (MARK_PRUNE | MARK_DROP | MARK_KEEP)

struct name_test {
    struct pattern *pattern;
    const char *option;
    uint32_t mark;
    bool sees_arguments; /* an exact name must match, though Go's (*T) looks like an argument list */
};

struct name_filter {
    const struct profile *profile;
    ARRAY(struct name_test) tests;
    uint32_t in_use;  /* the marks of all tests */
    uint32_t *memory; /* for each string: its marks, or NONE */
};

bool name_filter_init(struct name_filter *filter, const struct profile *profile, const struct query *query,
                      struct error *err);
uint32_t name_filter_text(struct name_filter *filter, const char *text);
uint32_t name_filter_string(struct name_filter *filter, uint32_t string);
/* Fails if a pattern gave up. */
bool name_filter_check(const struct name_filter *filter, struct error *err);
void name_filter_free(struct name_filter *filter);

#endif
