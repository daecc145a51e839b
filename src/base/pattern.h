/* Regular expressions, through PCRE2. A pattern is used by one thread at a time. */
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include "base/error.h"

struct pattern;

bool pattern_compile(const char *source, struct pattern **out, struct error *err);
bool pattern_is_valid(const char *source);
/* For a pattern from a file: it also gives up if it stays just within the match limit on many texts. */
void pattern_distrust(struct pattern *pattern);
void pattern_free(struct pattern *pattern);

/* Searches anywhere in the text. Once a search has hit the match limit, all answer false. */
bool pattern_matches(struct pattern *pattern, const char *text);
/* Call after a run of searches: fails if one of them gave up. NULL passes. */
bool pattern_check(const struct pattern *pattern, struct error *err);

/* A new string: the pattern that matches this text literally. */
char *pattern_quote(const char *text);
/* A new string: such a pattern without spaces and quotation marks, so that it is one word wherever it stands.
 */
char *pattern_as_word(const char *quoted);
/* The reverse, for display; NULL unless the pattern is one literal text between ^ and $. */
char *pattern_exact_text(const char *source);

#endif
