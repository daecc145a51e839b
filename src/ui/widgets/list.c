#include "ui/widgets/list.h"

enum { WHEEL_ROWS = 3, SHIFT_COLUMNS = 12, MAX_SHIFT = 4096 };

void list_reset(struct list *list, size_t count, size_t cursor)
{
    list->count = count;
    list->cursor = count ? MIN(cursor, count - 1) : 0;
    list->recenter = true;
}

static size_t moved(size_t from, int by, size_t last)
{
    return by < 0 ? from - MIN(from, (size_t)-by) : MIN(from + (size_t)by, last);
}

static void move(struct list *list, int rows, bool scroll)
{
    size_t last = list->count ? list->count - 1 : 0;

    list->cursor = moved(list->cursor, rows, last);
    if (scroll || list->cursorless)
        list->top = moved(list->top, rows, last);
}

bool list_act(struct list *list, enum action action)
{
    int page = MAX(list->area.height - 1, 1);

    switch (action) {
    case ACTION_UP:
    case ACTION_DOWN:
        move(list, action == ACTION_UP ? -1 : 1, false);
        return true;
    case ACTION_PAGE_UP:
    case ACTION_PAGE_DOWN:
        move(list, action == ACTION_PAGE_UP ? -page : page, true);
        return true;
    case ACTION_SCROLL_UP:
    case ACTION_SCROLL_DOWN:
        move(list, action == ACTION_SCROLL_UP ? -WHEEL_ROWS : WHEEL_ROWS, true);
        return true;
    case ACTION_FIRST:
    case ACTION_LAST:
        move(list, action == ACTION_FIRST ? -INT32_MAX : INT32_MAX, true);
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        list->shift =
            CLAMP(list->shift + (action == ACTION_LEFT ? -SHIFT_COLUMNS : SHIFT_COLUMNS), 0, MAX_SHIFT);
        return true;
    default:
        return false;
    }
}

size_t list_row_at(const struct list *list, int x, int y)
{
    struct area area = list->area;

    if (x < area.x || x >= area.x + area.width || y < area.y || y >= area.y + area.height)
        return list->count;
    return MIN(list->top + (size_t)(y - area.y), list->count);
}

size_t list_layout(struct list *list, struct area area)
{
    size_t height = (size_t)MAX(area.height, 1);

    list->area = area;
    list->top = MIN(list->top, list->count - MIN(list->count, height));
    if (list->cursorless) {
        list->cursor = list->top;
    } else if (list->cursor < list->top || list->cursor >= list->top + height) {
        size_t above = list->recenter ? height / 2 : list->cursor < list->top ? 0 : height - 1;

        list->top = MIN(list->cursor - MIN(list->cursor, above), list->count - MIN(list->count, height));
    }
    list->recenter = false;
    return MIN(list->top + (size_t)area.height, list->count);
}

struct pen list_pen(const struct list *list, size_t row)
{
    struct pen pen = area_pen(list->area, (int)(row - list->top));

    pen_text(&pen, ROLE_TEXT, row == list->cursor && !list->cursorless ? "›" : " ");
    return pen;
}
