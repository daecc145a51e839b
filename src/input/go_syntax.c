#include "input/go_syntax.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

bool go_take(const char **at, const char *word)
{
    const char *start = skip_blanks(*at);

    if (!text_starts_with(start, word))
        return false;
    *at = start + strlen(word);
    return true;
}

bool go_take_number(const char **at, int64_t *number)
{
    const char *start = skip_blanks(*at);
    char *end;

    if (!isdigit((unsigned char)*start))
        return false;
    errno = 0;
    *number = strtoll(start, &end, 10);
    if (errno)
        return false;
    *at = end;
    return true;
}

bool go_take_address(const char **at, uint64_t *address)
{
    const char *start = skip_blanks(*at);
    char *end;

    if (!text_starts_with(start, "0x") || !isxdigit((unsigned char)start[2]))
        return false;
    errno = 0;
    *address = strtoull(start, &end, 16);
    if (errno)
        return false;
    *at = end;
    return true;
}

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
    bool ok = go_take(at, "\"");

    while (ok) {
        size_t plain = strcspn(*at, "\\\"");

        text_append(&text, *at, plain);
        *at += plain;
        if (go_take(at, "\""))
            break;
        ok = go_take(at, "\\") && take_escape(at, &text);
    }
    *string = builder_bytes(builder, text_of(&text), text.count);
    array_free(&text);
    return ok;
}

bool go_take_labels(const char **at, struct builder *builder, struct go_sample *sample)
{
    if (!go_take(at, "{"))
        return false;
    while (!go_take(at, "}")) {
        struct label label = {0};

        if (!take_string(at, builder, &label.key) || !go_take(at, ":") ||
            !take_string(at, builder, &label.text))
            return false;
        array_push(&sample->labels, label);
        go_take(at, ",");
    }
    return true;
}

const char *go_find_line_number(const char *text, int32_t *number)
{
    const char *colon = strrchr(text, ':'), *at = colon ? colon + 1 : "";
    int64_t value;

    if (!isdigit((unsigned char)*at) || !go_take_number(&at, &value) || value > INT32_MAX ||
        (*at && *at != ' '))
        return NULL;
    *number = (int32_t)value;
    return colon;
}

uint32_t go_function(struct builder *builder, uint32_t name, const char *file, const char *colon)
{
    file = skip_blanks(file);
    return builder_function(
        builder, (struct function){name, name, builder_bytes(builder, file, (size_t)(colon - file)), 0});
}

void go_describe(const struct reading *reading, const char *period_type, const char *unit, int64_t period)
{
    struct builder *builder = reading->builder;

    builder->profile->period_type.name = builder_string(builder, period_type);
    builder->profile->period_type.unit = builder_string(builder, unit);
    builder_input(builder, (struct input){.name = builder_string(builder, reading->name), .period = period});
}

void go_sample_add(struct go_sample *sample, struct builder *builder, const int64_t *values)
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

    builder_sample(builder, (struct sample){stack, labels, 0}, values);
    sample->frames.count = sample->labels.count = sample->locations.count = 0;
}

void go_sample_free(struct go_sample *sample)
{
    array_free(&sample->frames);
    array_free(&sample->labels);
    array_free(&sample->lines);
    array_free(&sample->locations);
}
