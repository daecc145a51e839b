#include "ui/terminal/typeahead.h"

#include "command/commands.h"
#include "ui/terminal/editor.h"

bool typeahead_add(struct typeahead *typeahead, struct key key)
{
    text_buffer *line = &typeahead->line;
    bool is_first = !typeahead->lines.count;

    if (key.code == CONTROL('c') || (is_first && key.code == CONTROL('d') && !line->count) ||
        (is_first && key.code == KEY_CODE_ENTER && command_find(text_of(line)) == command_find("quit")))
        return false;
    if (key.code == KEY_CODE_CLICK) /* it was aimed at a screen that will be gone */
        return true;
    array_push(&typeahead->keys, key);
    if (key.code != KEY_CODE_ENTER)
        key_edit(key, line);
    else if (line->count)
        array_push(&typeahead->lines, text_take(line));
    return true;
}

bool typeahead_take(struct typeahead *typeahead, struct key *key)
{
    if (typeahead->taken == typeahead->keys.count)
        return false;
    *key = typeahead->keys.items[typeahead->taken++];
    return true;
}

void typeahead_draw(struct typeahead *typeahead, struct area area)
{
    struct pen pen = area_pen(area_take_bottom(&area, 1), 0);

    pen_text(&pen, ROLE_ACCENT, " " PROMPT);
    pen_text(&pen, ROLE_TEXT, canvas_tail(text_of(&typeahead->line), pen_room(&pen)));
    for (size_t i = typeahead->lines.count; i-- > 0 && area.height;) {
        pen = area_pen(area_take_bottom(&area, 1), 0);
        pen_text(&pen, ROLE_DIM, " waiting ");
        pen_clipped(&pen, ROLE_TEXT, typeahead->lines.items[i]);
    }
}

void typeahead_free(struct typeahead *typeahead)
{
    array_free(&typeahead->keys);
    string_list_free(&typeahead->lines);
    array_free(&typeahead->line);
}
