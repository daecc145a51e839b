/* Keys that are typed while the first profile loads. They wait here until there is an app to take them. */
#ifndef UI_TERMINAL_TYPEAHEAD_H
#define UI_TERMINAL_TYPEAHEAD_H

#include "command/keys.h"
#include "ui/terminal/canvas.h"

struct typeahead {
    ARRAY(struct key) keys;
    size_t taken;
    string_list lines; /* what the keys spell, going by text, Backspace, Ctrl-U and Enter alone */
    text_buffer line;  /* the unfinished one */
};

/* False if the user wants to leave at once: by Ctrl-C, or by Ctrl-D or `quit` with no command before it. */
bool typeahead_add(struct typeahead *typeahead, struct key key);
/* The oldest key; false if none is left. */
bool typeahead_take(struct typeahead *typeahead, struct key *key);
void typeahead_draw(struct typeahead *typeahead, struct area area);
void typeahead_free(struct typeahead *typeahead);

#endif
