/* What a user means by the text given to a filter, to peek or to list. */
#ifndef QUERY_SUBJECT_H
#define QUERY_SUBJECT_H

#include "base/pattern.h"
#include "query/result.h"

/*
 * The exact name of a function is literal text, so that Go's (*T).Method needs no escapes. So is text that is
 * no valid pattern, provided that the profile has it somewhere.
 */
bool subject_compile(const struct profile *profile, const char *text, struct pattern **out,
                     struct error *err);

/* A new array: for each node with a cost, whether its label or else just its function matches. Fails if none
 * does. */
bool subject_match(const struct result *result, const char *text, bool by_label, bool **matches,
                   struct error *err);

/* The functions that match: one with exactly that name first, then the heaviest. */
bool subject_rank(const struct result *result, const char *text, string_list *functions, struct error *err);

/* New strings: the pattern for just this function or node. NULL if it has no name to match. */
char *subject_of_function(const char *function);
char *subject_of_node(const struct result *result, uint32_t node);

#endif
