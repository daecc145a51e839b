#include "report/graph/markup.h"

#include "symbol/names.h"

/* Graphviz reads entities in its strings, and unescapes a tooltip's backslashes twice. */
static const char *const replacements[][128] = {
    [MARKUP_XML] = {['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;"},
    [MARKUP_DOT_LABEL] = {['&'] = "&amp;", ['\\'] = "\\\\", ['"'] = "\\\""},
    [MARKUP_DOT_TOOLTIP] = {['&'] = "&amp;", ['\\'] = "\\\\\\\\", ['"'] = "\\\""},
};

struct glyph {
    char text[SPELLING_SIZE];
    size_t columns;
};

static struct glyph next_glyph(const char **at)
{
    struct glyph glyph = {0};
    uint32_t character;
    size_t length = text_decode(*at, &character);

    if (text_is_unsafe(character) || character == 0xfffe || character == 0xffff) { /* XML forbids those two */
        text_spell(*at, character, glyph.text);
        glyph.columns = strlen(glyph.text);
    } else {
        memcpy(glyph.text, *at, length);
        glyph.columns = character >= 0x2e80 ? 2 : 1; /* where the East Asian scripts begin */
    }
    *at += length;
    return glyph;
}

size_t markup_measure(const char *text)
{
    size_t columns = 0;

    while (*text)
        columns += next_glyph(&text).columns;
    return columns;
}

void markup_print(FILE *out, enum markup markup, const char *text, size_t columns)
{
    for (size_t used = 0; *text;) {
        struct glyph glyph = next_glyph(&text);

        used += glyph.columns;
        if (used + (*text != '\0') > columns) {
            fputs("…", out);
            return;
        }
        for (const char *at = glyph.text; *at; at++) {
            unsigned char byte = (unsigned char)*at;

            if (byte < COUNT_OF(replacements[0]) && replacements[markup][byte])
                fputs(replacements[markup][byte], out);
            else
                putc(byte, out);
        }
    }
}

char *markup_shorten(const char *name, size_t columns)
{
    char *text = xstrdup(name);

    for (enum shortening level = SHORTEN_PATH; level < SHORTEN_LEVELS && markup_measure(text) > columns;
         level++) {
        free(text);
        text = name_shorten(name, level);
    }
    return text;
}
