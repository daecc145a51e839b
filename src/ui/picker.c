#include "ui/picker.h"

#include "base/units.h"
#include "ui/widgets/label.h"

enum { SIZE_COLUMNS = 9, LONG_LIST = 10 };

static bool has_words(const struct choice *choice, const string_list *words)
{
    array_each (word, words)
        if (!strcasestr(choice->name, *word) && !(choice->detail && strcasestr(choice->detail, *word)) &&
            !(choice->kind && strcasestr(choice->kind, *word)))
            return false;
    return true;
}

/* The first choice with all the words that were typed, or the count. */
static size_t find_match(const struct picker *picker, const choice_list *choices)
{
    string_list words = text_split(picker->search + 1, " ");
    size_t row = 0;

    while (row < choices->count && !has_words(&choices->items[row], &words))
        row++;
    string_list_free(&words);
    return row;
}

/* Returns whether the search has taken the key. Any key that is not text ends it. */
static bool search(struct picker *picker, const choice_list *choices, int code)
{
    size_t length = strlen(picker->search);
    bool is_text = code >= ' ' && code < KEY_CODE_UP;

    if (!length && code != '/')
        return false;
    if (code == KEY_CODE_ENTER && find_match(picker, choices) == choices->count)
        return true;
    if (!is_text) {
        *picker->search = '\0';
        return code == KEY_CODE_ESCAPE;
    }
    if (code == KEY_CODE_BACKSPACE)
        picker->search[length - 1] = '\0';
    else if (length + 1 < sizeof picker->search)
        memcpy(picker->search + length, (char[]){(char)code, '\0'}, 2);

    size_t row = strlen(picker->search) > 1 ? find_match(picker, choices) : choices->count;

    if (row < choices->count) {
        picker->list.cursor = row;
        picker->list.recenter = true;
    }
    return true;
}

/* In a long list, whoever types 12 does not mean the first, so digits only move the cursor. */
static void follow_number(struct picker *picker, int code)
{
    bool is_digit = code >= '0' && code <= '9';
    size_t digit = is_digit ? (size_t)(code - '0') : 0, longer = picker->number * 10 + digit;

    picker->number = is_digit && longer <= picker->list.count ? longer : digit;
    if (picker->number && picker->number <= picker->list.count) {
        picker->list.cursor = picker->number - 1;
        picker->list.recenter = true;
    }
}

enum picker_outcome picker_key(struct picker *picker, const choice_list *choices, struct key key)
{
    if (search(picker, choices, key.code))
        return PICKER_GOES_ON;

    struct list *list = &picker->list;
    const struct binding *binding = binding_find(key.code);
    bool is_shortcut = key.code >= '1' && key.code <= '9' && list->count < LONG_LIST;
    size_t row = key.code == KEY_CODE_CLICK ? list_row_at(list, key.x, key.y)
                 : is_shortcut              ? (size_t)(key.code - '1')
                                            : list->count;

    if (list->count >= LONG_LIST)
        follow_number(picker, key.code);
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

struct widths {
    int number, name, kind;
};

static struct widths measure(const choice_list *choices, int room)
{
    struct widths widths = {.number = MAX(2, snprintf(NULL, 0, "%zu", choices->count))};

    array_each (choice, choices) {
        widths.name = MAX(widths.name, canvas_measure(choice->name));
        widths.kind = MAX(widths.kind, choice->kind ? MIN(canvas_measure(choice->kind), room / 4) : 0);
    }
    /* The cursor's mark and the gaps take six columns. */
    room = widths.kind ? room - widths.number - widths.kind - SIZE_COLUMNS - 6 : room * 2 / 3;
    widths.name = MIN(widths.name, MAX(room, 8));
    return widths;
}

static void draw_cell(struct pen *pen, enum role role, char *text, int width)
{
    pen_text(pen, role, text);
    pen_repeat(pen, ROLE_TEXT, " ", width - canvas_measure(text));
    free(text);
}

static void draw_row(const struct list *list, size_t row, const struct choice *choice, struct widths widths)
{
    struct pen pen = list_pen(list, row);
    bool is_group = choice->kind && choice->sources.count > 1;

    pen_format(&pen, ROLE_DIM, "%*zu ", widths.number, row + 1);
    if (choice->kind) {
        draw_cell(&pen, choice->is_faulty ? ROLE_ERROR : ROLE_TEXT, label_fit_path(choice->kind, widths.kind),
                  widths.kind + 1);
        pen_right(&pen, ROLE_DIM, units_format((double)choice->size, "B", "auto").text, SIZE_COLUMNS);
        pen_text(&pen, ROLE_TEXT, "  ");
    }
    draw_cell(&pen,
              row == list->cursor ? ROLE_SELECTED
              : is_group          ? ROLE_STRONG
                                  : ROLE_TEXT,
              label_fit_path(choice->name, widths.name), widths.name + 2);
    if (!choice->kind)
        pen_clipped(&pen, ROLE_DIM, choice->detail);
}

/* What the row had no room for. */
static void draw_footnote(struct area area, const struct choice *choice, struct widths widths)
{
    if (choice->is_faulty)
        area_paragraph(area, 0, ROLE_ERROR, choice->detail);
    else if (canvas_measure(choice->name) > widths.name)
        area_paragraph(area, 0, ROLE_DIM, choice->name);
}

static void draw_hints(struct pen *pen, const struct picker *picker, const choice_list *choices)
{
    if (!*picker->search) {
        pen_format(pen, ROLE_DIM, " ↑↓ move  Enter open%s  Esc leave  :pick comes back",
                   choices->count >= LONG_LIST ? "  / search" : "");
        return;
    }
    pen_format(pen, ROLE_TEXT, " %s", picker->search);
    if (find_match(picker, choices) == choices->count)
        pen_text(pen, ROLE_ERROR, "  no match");
}

void picker_draw(struct picker *picker, const choice_list *choices, const char *message, struct area area)
{
    struct list *list = &picker->list;
    struct area top = area_take_top(&area, area.height > 5 ? 2 + (choices->summary != NULL) : 0);
    struct pen title = area_pen(top, 0), hints = area_pen(area_take_bottom(&area, area.height > 3), 0);
    struct area footnote = area_take_bottom(&area, area.height <= 5   ? 0
                                                   : message          ? 3
                                                   : choices->summary ? 2
                                                                      : 0);
    struct widths widths = measure(choices, area.width);

    pen_text(&title, ROLE_STRONG, " Which profile?");
    if (choices->summary) {
        struct pen summary = area_pen(top, 1);

        pen_text(&summary, ROLE_DIM, " ");
        pen_clipped(&summary, ROLE_DIM, choices->summary);
    }
    draw_hints(&hints, picker, choices);
    if (choices->count > (size_t)area.height)
        pen_format(&hints, ROLE_DIM, "  %zu of %zu", list->cursor + 1, choices->count);
    if (message)
        area_paragraph(footnote, 0, ROLE_ERROR, message);
    else if (list->cursor < choices->count)
        draw_footnote(footnote, &choices->items[list->cursor], widths);
    list->count = choices->count;
    for (size_t end = list_layout(list, area), row = list->top; row < end; row++)
        draw_row(list, row, &choices->items[row], widths);
}
