#include "ui/widgets/change_columns.h"

#include <math.h>

#define RELATIVE_WIDTH 6
/* Narrower rows drop the relative change, and then the two sides. */
#define ROOM_FOR_RELATIVE 60
#define ROOM_FOR_SIDES 46

enum role change_role(struct change change)
{
    if (verdict_is_change(change.verdict))
        return change.verdict == VERDICT_UP ? ROLE_UP : ROLE_DOWN;
    return change.verdict == VERDICT_NOISE || change.delta == 0 ? ROLE_DIM : ROLE_TEXT;
}

const char *change_mark(enum verdict verdict)
{
    static const char *const marks[] = {
        [VERDICT_UNTESTED] = "?", [VERDICT_NOISE] = "~", [VERDICT_UP] = "▲", [VERDICT_DOWN] = "▼"};

    return marks[verdict];
}

const char *change_explain(enum verdict verdict)
{
    static const char *const words[] = {[VERDICT_UNTESTED] = "? untested",
                                        [VERDICT_NOISE] = "~ within noise",
                                        [VERDICT_UP] = "▲ up, beyond noise",
                                        [VERDICT_DOWN] = "▼ down, beyond noise"};

    return words[verdict];
}

void change_draw_side(struct pen *pen, const struct scene *scene, double value)
{
    columns_cell(pen, scene, ROLE_TEXT, value != 0 ? numbers_value(&scene->format, value).text : "");
}

void change_draw_delta(struct pen *pen, const struct scene *scene, struct change change)
{
    bool blank = change.base == 0 && change.new == 0;

    columns_cell(pen, scene, change_role(change),
                 blank ? "" : numbers_delta(&scene->format, change.delta).text);
    pen_format(pen, change_role(change), " %s", blank ? " " : change_mark(change.verdict));
}

static void draw_bar(struct pen *pen, struct change change, double largest, int width)
{
    int cells = largest != 0 ? (int)ceil(fmin(fabs(change.delta / largest), 1) * width - 0.3) : 0;
    int left = change.delta < 0 ? cells : 0;
    const char *fill = change.verdict == VERDICT_NOISE ? "▒" : "█";
    enum role role = change.verdict == VERDICT_NOISE ? ROLE_DIM : change.delta < 0 ? ROLE_DOWN : ROLE_UP;

    pen_repeat(pen, ROLE_TEXT, " ", 1 + width - left);
    pen_repeat(pen, role, change.verdict == VERDICT_UNTESTED ? "▒" : fill, left);
    pen_text(pen, ROLE_DIM, "│");
    pen_repeat(pen, role, change.verdict == VERDICT_UNTESTED ? "▒" : fill, cells - left);
    pen_repeat(pen, ROLE_TEXT, " ", width - (cells - left));
}

/* Whole percents throughout, as the decimals of a column are the same. */
static struct short_text whole_relative(struct change change)
{
    struct short_text text = changes_relative(change);

    if (strchr(text.text, '.')) {
        double percent = fabs(change.delta / change.base) * 100;

        snprintf(text.text, sizeof text.text, "%c%s%.0f%%", text.text[0], percent < 1 ? "<" : "",
                 fmax(percent, 1));
    }
    return text;
}

void change_draw(struct pen *pen, const struct scene *scene, struct change change, double largest,
                 int bar_width)
{
    int room = pen_room(pen);
    enum role role = change_role(change);

    for (int side = 0; side < SIDE_COUNT && room >= ROOM_FOR_SIDES; side++) {
        double value = side ? change.new : change.base;

        columns_cell(pen, scene, value != 0 ? ROLE_TEXT : ROLE_DIM,
                     value != 0 ? numbers_value(&scene->format, value).text : "·");
    }
    columns_cell(pen, scene, role, numbers_delta(&scene->format, change.delta).text);
    if (room >= ROOM_FOR_RELATIVE)
        pen_right(pen, role, whole_relative(change).text, RELATIVE_WIDTH);
    pen_format(pen, role, " %s", change_mark(change.verdict));
    if (bar_width)
        draw_bar(pen, change, largest, bar_width);
}

void change_titles(struct pen *pen, const struct scene *scene, int order, int bar_width)
{
    int room = pen_room(pen);

    if (room >= ROOM_FOR_SIDES) {
        columns_value_title(pen, scene, "base", order == ORDER_BASE);
        columns_value_title(pen, scene, "new", order == ORDER_NEW);
    }
    columns_value_title(pen, scene, "change", order == ORDER_CHANGE);
    if (room >= ROOM_FOR_RELATIVE)
        pen_right(pen, order == ORDER_RELATIVE ? ROLE_HEADING : ROLE_DIM,
                  order == ORDER_RELATIVE ? "%▾" : "%", RELATIVE_WIDTH);
    pen_repeat(pen, ROLE_TEXT, " ", bar_width ? 4 + 2 * bar_width : 2);
}
