#include "ui/picker.h"

#include "ui/label.h"

enum picker_outcome picker_key(struct list *list, struct key key)
{
    const struct binding *binding = binding_find(key.code);
    size_t row = key.code == KEY_CODE_CLICK           ? list_row_at(list, key.x, key.y)
                 : key.code >= '1' && key.code <= '9' ? (size_t)(key.code - '1')
                                                      : list->count;

    if (row < list->count)
        list->cursor = row;
    if (row < list->count || key.code == KEY_CODE_ENTER)
        return PICKER_CHOSE;
    if (key.code == KEY_CODE_ESCAPE || key.code == 'q' || key.code == CONTROL('c') ||
        key.code == CONTROL('d'))
        return PICKER_GAVE_UP;
    if (binding)
        list_act(list, binding->action);
    return PICKER_GOES_ON;
}

void picker_draw(struct list *list, const choice_list *choices, const char *message, struct area area)
{
    struct pen title = area_pen(area_take_top(&area, area.height > 5 ? 2 : 0), 0);
    struct pen hints = area_pen(area_take_bottom(&area, area.height > 3), 0);
    int width = 0;

    pen_text(&title, ROLE_STRONG, " Which profile?");
    pen_text(&hints, ROLE_DIM, " ↑↓ move  Enter open  Esc leave");
    if (message)
        area_paragraph(area_take_bottom(&area, area.height > 5 ? 3 : 0), 0, ROLE_ERROR, message);
    array_each (choice, choices)
        width = MAX(width, MIN(canvas_measure(choice->name), area.width * 2 / 3));
    list->count = choices->count;
    for (size_t end = list_layout(list, area), row = list->top; row < end; row++) {
        struct pen pen = list_pen(list, row);
        char *name = label_fit_path(choices->items[row].name, width);

        pen_format(&pen, ROLE_DIM, "%2zu ", row + 1);
        pen_text(&pen, row == list->cursor ? ROLE_SELECTED : ROLE_TEXT, name);
        pen_repeat(&pen, ROLE_TEXT, " ", width - canvas_measure(name) + 2);
        pen_clipped(&pen, ROLE_DIM, choices->items[row].detail);
        free(name);
    }
}
