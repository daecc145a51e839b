/* Offers the session's choices: a server's profiles, the kinds in a folder, or the captures in a bundle. */
#ifndef UI_PICKER_H
#define UI_PICKER_H

#include "source/choices.h"
#include "ui/widgets/list.h"

enum picker_outcome { PICKER_GOES_ON, PICKER_CHOSE, PICKER_GAVE_UP };

/* The choice is the list's cursor. */
struct picker {
    struct list list;
    char search[64]; /* with its slash, or "" */
    size_t number;   /* the digits typed in a row */
};

enum picker_outcome picker_key(struct picker *picker, const choice_list *choices, struct key key);
/* `message` may be NULL. */
void picker_draw(struct picker *picker, const choice_list *choices, const char *message, struct area area);

#endif
