/* Keys and what they do. One row for each; help, the hint line and `bind` all read these rows. */
#ifndef UI_KEYS_H
#define UI_KEYS_H

#include "base/text.h"
#include "command/key_names.h"

struct key {
    int code;
    bool more_follows; /* Esc came in one burst with the next key, so it may be Alt */
    int x, y;          /* of a click */
    char sequence[16];
};

enum action {
    ACTION_NONE,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_SCROLL_UP,
    ACTION_SCROLL_DOWN,
    ACTION_ENTER,
    ACTION_BACK,
    ACTION_NEXT_HOT,
    ACTION_PREVIOUS_MATCH,
    ACTION_NEXT_MATCH,
    ACTION_UNFOLD_ALL,
    ACTION_HOT_PATH,
    ACTION_SEARCH,
    ACTION_SEARCH_NEXT,
    ACTION_SEARCH_PREVIOUS,
    ACTION_FOCUS,
    ACTION_IGNORE,
    ACTION_HIDE,
    ACTION_ROOT,
    ACTION_CYCLE,   /* the option that the row names, to its next value */
    ACTION_COMMAND, /* the command that the row names */
    ACTION_SAMPLE_TYPE,
    ACTION_GRANULARITY,
    ACTION_FULL_NAMES,
    ACTION_SIDE_PANE,
    ACTION_DIFFERENTIAL,
    ACTION_EDIT,
    ACTION_COPY,
    ACTION_PROMPT,
    ACTION_CANCEL,
    ACTION_HELP,
};

struct binding {
    const char *keys; /* their names, separated by spaces */
    enum action action;
    const char *help;
    const char *argument;
    const char *group; /* set in the first row of each group */
};

struct binding_table {
    const struct binding *items;
    size_t count;
};

extern const struct binding_table bindings;

const struct binding *binding_find(int code);
/* The bytes that a terminal sends for the key, as readline expects them. */
const char *key_bytes(struct key *key);

#endif
