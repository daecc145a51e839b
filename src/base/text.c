#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>

void text_append(text_buffer *buffer, const char *bytes, size_t length)
{
    array_reserve(buffer, length + 1);
    if (length)
        memcpy(buffer->items + buffer->count, bytes, length);
    buffer->count += length;
}

void text_add(text_buffer *buffer, const char *text)
{
    text_append(buffer, text, strlen(text));
}

void text_addf(text_buffer *buffer, const char *format, ...)
{
    char *text;
    va_list args;

    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0)
        memory_exhausted();
    text_append(buffer, text, (size_t)length);
    free(text);
}

void text_join(text_buffer *buffer, const char *separator, const char *text)
{
    if (buffer->count)
        text_add(buffer, separator);
    text_add(buffer, text);
}

const char *text_of(text_buffer *buffer)
{
    array_reserve(buffer, 1);
    buffer->items[buffer->count] = '\0';
    return buffer->items;
}

char *text_take(text_buffer *buffer)
{
    char *text = (char *)text_of(buffer);

    *buffer = (text_buffer){0};
    return text;
}

/* Not mbrtowc: a report must be the same in every locale. */
size_t text_decode(const char *text, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;

    if (bytes[0] == 0xc0 && text_starts_with(text, TEXT_NUL)) {
        *character = 0;
        return strlen(TEXT_NUL);
    }
    *character = bytes[0] < 0x80 ? bytes[0] : TEXT_INVALID;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 1;

    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t value = bytes[0] & (0x7fU >> length);

    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 1;
        value = value << 6 | (bytes[i] & 0x3f);
    }
    if (value < smallest[length] || value >= TEXT_INVALID || (value >= 0xd800 && value <= 0xdfff))
        return 1;
    *character = value;
    return length;
}

bool text_is_unsafe(uint32_t character)
{
    bool control = character < 0x20 || (character >= 0x7f && character < 0xa0);
    bool reorders =
        (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);

    return control || reorders || character == TEXT_INVALID;
}

void text_spell(const char *at, uint32_t character, char spelling[static SPELLING_SIZE])
{
    if (character < 0x80 || character == TEXT_INVALID)
        snprintf(spelling, SPELLING_SIZE, "\\x%02x", character < 0x80 ? character : (unsigned char)*at);
    else
        snprintf(spelling, SPELLING_SIZE, character > 0xffff ? "\\U%08x" : "\\u%04x", character);
}

static size_t safe_prefix(const char *text)
{
    for (const char *at = text;;) {
        uint32_t character;

        while (*at >= ' ' && *at <= '~')
            at++;

        size_t length = text_decode(at, &character);

        if (character != '\t' && text_is_unsafe(character))
            return (size_t)(at - text);
        at += length;
    }
}

char *text_escaped(const char *text)
{
    text_buffer out = {0};

    for (;;) {
        size_t length = safe_prefix(text);
        uint32_t character;
        char spelling[SPELLING_SIZE];

        text_append(&out, text, length);
        text += length;
        if (!*text)
            return text_take(&out);
        length = text_decode(text, &character);
        text_spell(text, character, spelling);
        text_add(&out, spelling);
        text += length;
    }
}

void text_print(FILE *out, const char *text)
{
    char *escaped = text[safe_prefix(text)] ? text_escaped(text) : NULL;

    fputs(escaped ? escaped : text, out);
    free(escaped);
}

size_t text_count_characters(const char *text)
{
    size_t count = 0;

    for (uint32_t character; *text; count++)
        text += text_decode(text, &character);
    return count;
}

void text_print_right(FILE *out, const char *text, size_t width)
{
    for (size_t used = text_count_characters(text); used < width; used++)
        putc(' ', out);
    text_print(out, text);
}

char *text_expand_tabs(const char *text, size_t stop)
{
    text_buffer out = {0};

    for (size_t column = 0; *text;) {
        uint32_t character;
        size_t length = text_decode(text, &character);
        size_t width = character == '\t' ? stop - column % stop : 1;

        if (character == '\t')
            text_addf(&out, "%*s", (int)width, "");
        else
            text_append(&out, text, length);
        column += width;
        text += length;
    }
    return text_take(&out);
}

char *text_trim(char *text)
{
    size_t length = strlen(text);

    while (length && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

char *text_line_content(char *line)
{
    size_t length = strlen(line);

    while (length && (line[length - 1] == '\n' || line[length - 1] == '\r'))
        line[--length] = '\0';
    return text_starts_with(line, "\xef\xbb\xbf") ? line + 3 : line;
}

string_list text_split(const char *text, const char *separators)
{
    string_list pieces = {0};

    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);

        array_push(&pieces, xstrndup(text, length));
        text += length;
    }
    return pieces;
}

char *text_for_shell(const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    text_buffer quoted = {0};

    if (*word && !word[strspn(word, plain)])
        return xstrdup(word);
    text_add(&quoted, "'");
    for (; *word; word++)
        text_addf(&quoted, *word == '\'' ? "'\\''" : "%c", *word);
    text_add(&quoted, "'");
    return text_take(&quoted);
}

size_t text_distance(const char *left, const char *right)
{
    enum { LONGEST = 32 };
    size_t rows = strlen(left), columns = strlen(right);
    size_t cost[LONGEST + 1][LONGEST + 1];

    if (rows > LONGEST || columns > LONGEST)
        return SIZE_MAX;
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;

            if (i && j)
                best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                           cost[i - 1][j - 1] + (left[i - 1] != right[j - 1]));
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}
