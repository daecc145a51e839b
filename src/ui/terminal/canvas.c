#include "ui/terminal/canvas.h"

#include <limits.h>
#include <stdarg.h>

/* What our own symbols become outside a UTF-8 locale, column for column. */
static const wchar_t symbols[] = L"●┌›·…▾▸▴│├└─┤█▉▊▋▌▍▎▏▒▲▼↑↓←→▁▂▃▄▅▆▇×";
static const char stand_ins[] = "*,>-~v>^||`-|#####|||:^v^v<>__--==#x";

void canvas_resize(struct canvas *canvas, int width, int height)
{
    size_t count = (size_t)width * (size_t)height;

    canvas->cells = xreallocarray(canvas->cells, count, sizeof *canvas->cells);
    canvas->width = width;
    canvas->height = height;
    canvas->cursor_x = canvas->cursor_y = -1;
    for (size_t i = 0; i < count; i++)
        canvas->cells[i] = (struct cell){.text = {L' '}};
}

struct canvas canvas_copy(const struct canvas *canvas)
{
    struct canvas copy = *canvas;
    size_t count = (size_t)canvas->width * (size_t)canvas->height;

    copy.cells = memcpy(xcalloc(count, sizeof *copy.cells), canvas->cells, count * sizeof *copy.cells);
    return copy;
}

void canvas_free(struct canvas *canvas)
{
    free(canvas->cells);
    canvas->cells = NULL;
}

struct area canvas_area(struct canvas *canvas)
{
    return (struct area){canvas, 0, 0, canvas->width, canvas->height};
}

char *canvas_text(const struct canvas *canvas)
{
    text_buffer out = {0};

    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++)
            text_addf(&out, "%ls", canvas->cells[y * canvas->width + x].text);
        while (out.count && array_last(&out) == ' ')
            out.count--;
        text_add(&out, "\n");
    }
    return text_take(&out);
}

struct area area_take_top(struct area *area, int rows)
{
    struct area piece = *area;

    piece.height = CLAMP(rows, 0, area->height);
    area->y += piece.height;
    area->height -= piece.height;
    return piece;
}

struct area area_take_bottom(struct area *area, int rows)
{
    struct area rest = area_take_top(area, area->height - rows), piece = *area;

    *area = rest;
    return piece;
}

struct area area_take_right(struct area *area, int columns)
{
    struct area piece = *area;

    piece.width = CLAMP(columns, 0, area->width);
    area->width -= piece.width;
    piece.x += area->width;
    return piece;
}

struct pen area_pen(struct area area, int row)
{
    return (struct pen){area.canvas, area.x, area.y + row,
                        row >= 0 && row < area.height ? area.x + area.width : area.x, 0};
}

/* Columns for a character; negative if it has to be spelled out. */
static int width_of(uint32_t character)
{
    if (character == '\t' || (character >= ' ' && character <= '~') ||
        (character > 0x7f && wcschr(symbols, (wchar_t)character)))
        return 1;
    return text_is_unsafe(character) ? -1 : wcwidth((wchar_t)character);
}

static void put(struct pen *pen, enum role role, wchar_t character, int width)
{
    if (pen->skip > 0) {
        pen->skip -= width;
        return;
    }
    if (pen->x + width > pen->end) {
        pen->x = MAX(pen->x, pen->end);
        return;
    }

    struct cell *row = &pen->canvas->cells[(size_t)pen->y * (size_t)pen->canvas->width], *cell = row + pen->x;

    if (width == 0) {
        cell -= pen->x > 1 && !cell[-1].text[0] ? 2 : 1;
        if (pen->x > 0 && wcslen(cell->text) < COUNT_OF(cell->text) - 1)
            cell->text[wcslen(cell->text)] = character;
        return;
    }
    /* Half of a wide character cannot stay behind. */
    if (!cell->text[0] && pen->x > 0)
        cell[-1] = (struct cell){{L' '}, cell[-1].role};
    if (pen->x + width < pen->canvas->width && !cell[width].text[0])
        cell[width].text[0] = L' ';
    cell[0] = (struct cell){{character}, role};
    if (width == 2)
        cell[1] = (struct cell){{0}, role};
    pen->x += width;
}

void pen_text(struct pen *pen, enum role role, const char *text)
{
    for (size_t length; *text && pen->x < pen->end; text += length) {
        uint32_t character;
        char spelling[SPELLING_SIZE];

        length = text_decode(text, &character);

        int width = width_of(character);
        const wchar_t *symbol =
            pen->canvas->ascii && character > 0x7f ? wcschr(symbols, (wchar_t)character) : NULL;

        if (width >= 0) {
            put(pen, role,
                symbol              ? stand_ins[symbol - symbols]
                : character == '\t' ? L' '
                                    : (wchar_t)character,
                width);
            continue;
        }
        text_spell(text, character, spelling);
        for (const char *at = spelling; *at; at++)
            put(pen, role, *at, 1);
    }
}

/* Steps over one character, and returns its columns. */
static int step(const char **text)
{
    const char *at = *text;
    uint32_t character;
    char spelling[SPELLING_SIZE];

    *text += text_decode(at, &character);

    int width = width_of(character);

    if (width >= 0)
        return width;
    text_spell(at, character, spelling);
    return (int)strlen(spelling);
}

int canvas_measure(const char *text)
{
    int width = 0;

    while (*text && width < INT_MAX / 2)
        width += step(&text);
    return width;
}

size_t canvas_head(const char *text, int width)
{
    const char *end = text;

    for (const char *next = text; *next && (width -= step(&next)) >= 0;)
        end = next;
    return (size_t)(end - text);
}

const char *canvas_tail(const char *text, int width)
{
    for (int excess = canvas_measure(text) - width; excess > 0 && *text;)
        excess -= step(&text);
    return text;
}

void pen_format(struct pen *pen, enum role role, const char *format, ...)
{
    char text[2048];
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    pen_text(pen, role, text);
}

void pen_repeat(struct pen *pen, enum role role, const char *text, int count)
{
    for (; count > 0 && pen->x < pen->end; count--)
        pen_text(pen, role, text);
}

void pen_right(struct pen *pen, enum role role, const char *text, int width)
{
    pen_repeat(pen, ROLE_TEXT, " ", width - canvas_measure(text));
    pen_text(pen, role, text);
}

void pen_clipped(struct pen *pen, enum role role, const char *text)
{
    bool fits = !text[canvas_head(text, pen_room(pen) + MAX(pen->skip, 0))];

    if (!pen_room(pen))
        return;
    pen->end -= !fits;
    pen_text(pen, role, text);
    pen->end += !fits;
    pen_text(pen, role, fits ? "" : "…");
}

void pen_trailer(struct pen *pen, enum role role, const char *text)
{
    struct pen trailer = *pen;
    int width = canvas_measure(text);

    if (width > pen_room(pen))
        return;
    trailer.x = pen->end - width;
    trailer.skip = 0;
    pen_text(&trailer, role, text);
    pen->end -= width;
}

int area_paragraph(struct area area, int row, enum role role, const char *text)
{
    int used = 0;

    for (; *text && row + used < area.height; used++) {
        size_t length = MIN(canvas_head(text, area.width), strcspn(text, "\n"));
        const char *space = text[length] && text[length] != '\n' ? memrchr(text, ' ', length + 1) : NULL;
        struct pen pen = area_pen(area, row + used);

        length = space && space > text ? (size_t)(space - text) : length;
        if (area.canvas)
            pen_format(&pen, role, "%.*s", (int)length, text);
        text += length + (text[length] == ' ' || text[length] == '\n');
    }
    return used;
}
