/* One row for each option. Flags, the prompt, completion and help all read these rows. */
#ifndef COMMAND_OPTIONS_H
#define COMMAND_OPTIONS_H

#include "report/report.h"

enum theme { THEME_AUTO, THEME_DARK, THEME_LIGHT, THEME_MONO };

enum option_kind {
    OPTION_BOOL,
    OPTION_COUNT,
    OPTION_FRACTION, /* zero or more */
    OPTION_DIVISOR,  /* more than zero */
    OPTION_PERCENT,  /* kept as a fraction; negative when unset */
    OPTION_DURATION, /* kept in seconds */
    OPTION_CHOICE,
    OPTION_TEXT,
    OPTION_PATH,
    OPTION_SAMPLE_TYPE,
    OPTION_LABEL_KEYS,
    OPTION_NAME_PATTERN,
    OPTION_LABEL_PATTERN,
};

struct option {
    const char *name;
    enum option_kind kind;
    size_t offset; /* in struct settings */
    const char *help;
    const char *const *choices; /* ends with NULL */
    bool bare_choices;          /* each choice is also a flag and a command */
};

struct option_table {
    const struct option *items;
    size_t count;
};

extern const struct option_table options;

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
