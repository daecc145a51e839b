/* What the readers of text formats have in common. */
#ifndef FORMAT_TEXT_READING_H
#define FORMAT_TEXT_READING_H

#include "format/reader.h"
#include "stream/lines.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* These move `*at` past what they take, and past blanks before it. Numbers have no sign. */
bool take_text(const char **at, const char *word);
bool take_number(const char **at, int64_t *number);
bool take_address(const char **at, uint64_t *address);
/* Takes a decimal point or comma and all digits after it, if there is one, as billionths. */
int64_t take_fraction(const char **at);

/* A numeric label if the string is a plain number, which filters such as pid=12 need; else one of text. */
struct label label_from_string(struct builder *builder, const char *key, uint32_t string);

/* After the last line: warns of stray lines and of a cut. Fails if the lines did, or if most were strays. */
bool reading_finish_lines(const struct reading *reading, const struct lines *lines, struct error *err);
/* Its two warnings, for a format that shares its file with a program's output, of which there may be any
 * amount. */
void reading_warn_of_strays(const struct reading *reading, const struct lines *lines);
void reading_warn_of_cut(const struct reading *reading, size_t line /* or 0 */);

/* Gives the profile its period type and its one input. */
void reading_describe(const struct reading *reading, const char *period_type, const char *unit,
                      int64_t period);

#endif
