#include "format/go_text/syntax.h"

#include <ctype.h>
#include <stdlib.h>

static void add_utf8(text_buffer *text, uint32_t character)
{
    int more = (character > 0x7f) + (character > 0x7ff) + (character > 0xffff);
    char bytes[4] = {(char)((more ? 0xff80U >> more : 0) | character >> (6 * more))};

    for (int i = 1; i <= more; i++)
        bytes[i] = (char)(0x80 | (character >> (6 * (more - i)) & 0x3f));
    text_append(text, bytes, (size_t)more + 1);
}

/* What follows a backslash in a string that Go has quoted. */
static bool take_escape(const char **at, text_buffer *text)
{
    static const char letters[] = "abfnrtv\\\"", meanings[] = "\a\b\f\n\r\t\v\\\"";
    char kind = *(*at)++, digits[9] = "";
    const char *letter = kind ? strchr(letters, kind) : NULL;
    size_t length = kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0;

    if (letter) {
        text_append(text, &meanings[letter - letters], 1);
        return true;
    }
    if (!length || strspn(*at, "0123456789abcdefABCDEF") < length)
        return false;
    memcpy(digits, *at, length);
    *at += length;

    uint32_t character = (uint32_t)strtoul(digits, NULL, 16);

    if (kind == 'x')
        text_append(text, &(char){(char)character}, 1);
    else
        add_utf8(text, character);
    return character < TEXT_INVALID;
}

static bool take_string(const char **at, struct builder *builder, uint32_t *string)
{
    text_buffer text = {0};
    bool ok = take_text(at, "\"");

    while (ok) {
        size_t plain = strcspn(*at, "\\\"");

        text_append(&text, *at, plain);
        *at += plain;
        if (take_text(at, "\""))
            break;
        ok = take_text(at, "\\") && take_escape(at, &text);
    }
    *string = builder_bytes(builder, text_of(&text), text.count);
    array_free(&text);
    return ok;
}

/* Since 1.27, a dump quotes only what needs it. An empty string does not. */
static bool take_word(const char **at, struct builder *builder, uint32_t *string)
{
    *at += strspn(*at, BLANKS);
    if (**at == '"')
        return take_string(at, builder, string);

    size_t length = strcspn(*at, ":,}");

    *string = builder_bytes(builder, *at, length);
    *at += length;
    return true;
}

bool go_take_labels(const char **at, struct builder *builder, struct go_sample *sample)
{
    size_t before = sample->labels.count;
    bool ok = take_text(at, "{");

    while (ok && !take_text(at, "}")) {
        struct label label = {0};

        ok = take_word(at, builder, &label.key) && take_text(at, ":") && take_word(at, builder, &label.text);
        array_push(&sample->labels, label);
        take_text(at, ",");
    }
    if (!ok)
        sample->labels.count = before;
    return ok;
}

const char *go_find_line_number(const char *text, int32_t *number)
{
    const char *colon = strrchr(text, ':'), *at = colon ? colon + 1 : "";
    int64_t value;

    if (!isdigit((unsigned char)*at) || !take_number(&at, &value) || value > INT32_MAX || (*at && *at != ' '))
        return NULL;
    *number = (int32_t)value;
    return colon;
}

uint32_t go_function(struct builder *builder, uint32_t name, const char *file, const char *colon)
{
    file += strspn(file, BLANKS);
    return builder_function(
        builder, (struct function){name, name, builder_bytes(builder, file, (size_t)(colon - file)), 0});
}

struct sample go_sample_take(struct go_sample *sample, struct builder *builder)
{
    const struct go_frame *frames = sample->frames.items;

    for (size_t i = 0, first = 0; i < sample->frames.count; i++) {
        if (frames[i].line.function != NONE)
            array_push(&sample->lines, frames[i].line);
        if (frames[i].inlined && i + 1 < sample->frames.count)
            continue;
        array_push(&sample->locations, builder_location(builder, NONE, frames[first].address,
                                                        sample->lines.items, sample->lines.count));
        sample->lines.count = 0;
        first = i + 1;
    }

    uint32_t stack = builder_stack(builder, sample->locations.items, sample->locations.count);
    uint32_t labels = builder_labels(builder, sample->labels.items, sample->labels.count);

    sample->frames.count = sample->labels.count = sample->locations.count = 0;
    return (struct sample){stack, labels, 0};
}

void go_sample_free(struct go_sample *sample)
{
    array_free(&sample->frames);
    array_free(&sample->labels);
    array_free(&sample->lines);
    array_free(&sample->locations);
}
