/* One row for each option. Flags, the prompt, completion and help all read these rows. */
#ifndef COMMAND_OPTIONS_H
#define COMMAND_OPTIONS_H

#include "query/option.h"
#include "report/report.h"

enum theme { THEME_AUTO, THEME_DARK, THEME_LIGHT, THEME_MONO };

#define MAX_OPTIONS 64

/* The query's and the rest. It is filled before main, and never changes. */
extern struct option_table options;

const struct option *option_find(const char *name);
/* The option that a word such as "cum" or "lines" is a choice of. */
const struct option *option_of_choice(const char *word);
bool option_has_choice(const struct option *option, const char *word);
bool option_takes_terms(const struct option *option);

/* Settings borrow their strings from a pool, which only grows. */
const char *pool_keep(string_list *pool, const char *text);

/* `add` is for +=. A failure leaves the settings alone. */
bool option_set(const struct option *option, struct settings *settings, const char *value, bool add,
                string_list *pool, struct error *err);
/* A new string that option_set would take. The terms of a filter keep their separators. */
char *option_get(const struct option *option, const struct settings *settings);
/* Whether it differs from its default at a prompt. */
bool option_was_changed(const struct option *option, const struct settings *settings);
bool option_parse_bool(const char *text, bool *value, struct error *err);
bool settings_equal(const struct settings *left, const struct settings *right);

#endif
