/* Keys and what they do. One row for each; help, the hint line and `bind` all read these rows. */
#ifndef COMMAND_KEYS_H
#define COMMAND_KEYS_H

#include "base/text.h"

/* A key is a byte, or one of these. */
enum key_code {
    KEY_CODE_TAB = '\t',
    KEY_CODE_ENTER = '\r',
    KEY_CODE_ESCAPE = 0x1b,
    KEY_CODE_BACKSPACE = 0x7f,
    KEY_CODE_UP = 0x100,
    KEY_CODE_DOWN,
    KEY_CODE_LEFT,
    KEY_CODE_RIGHT,
    KEY_CODE_HOME,
    KEY_CODE_END,
    KEY_CODE_PAGE_UP,
    KEY_CODE_PAGE_DOWN,
    KEY_CODE_DELETE,
    KEY_CODE_BACK_TAB,
    KEY_CODE_WHEEL_UP,
    KEY_CODE_WHEEL_DOWN,
    KEY_CODE_CLICK,
    KEY_CODE_SEQUENCE, /* any other escape sequence, which only the editor may know */
    KEY_CODE_F1,       /* to F12 */
};

#define CONTROL(letter) ((letter)&0x1f)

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
    ACTION_WHY,
    ACTION_SHORTER,
    ACTION_LONGER,
    ACTION_MEANWHILE,
    ACTION_SORT,
    ACTION_SAMPLE_TYPE,
    ACTION_GRANULARITY,
    ACTION_FULL_NAMES,
    ACTION_SIDE_PANE,
    ACTION_DIFFERENTIAL,
    ACTION_INSTRUCTIONS,
    ACTION_EDIT,
    ACTION_COPY,
    ACTION_COPY_TICKET,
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
/* "x", "Enter", "C-r", "F5"... Negative for an unknown name. */
int key_parse(const char *name);
/* The bytes that a terminal sends for the key, as readline expects them. */
const char *key_bytes(struct key *key);
/* The least of line editing: text is added, Backspace erases a character and Ctrl-U all. */
void key_edit(struct key key, text_buffer *text);

#endif
