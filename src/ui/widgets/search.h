/* The text after "/": found in any case, literally or as a pattern. */
#ifndef UI_WIDGETS_SEARCH_H
#define UI_WIDGETS_SEARCH_H

#include "base/pattern.h"
#include "query/result.h"

struct view_search {
    text_buffer text;
    struct pattern *pattern; /* NULL while the text is no valid pattern */
    bool *nodes;             /* for each node of the result; NULL without a search */
    size_t node_count;       /* of those that match */
    bool has_value;
    struct pair value; /* see search_value */
};

/* Call when the text or the result has changed. The result may be NULL. */
void search_update(struct view_search *search, const struct result *result);
bool search_matches(const struct view_search *search, const char *text);
/* The matching node with the largest cum, or NONE. */
uint32_t search_heaviest(const struct view_search *search, const struct result *result);
/* Of the samples that pass through a match. It takes a pass over them all, so keys that come in a burst share
 * one. */
struct pair search_value(struct view_search *search, const struct result *result);
void search_free(struct view_search *search);

#endif
