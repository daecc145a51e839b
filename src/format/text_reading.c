#include "format/text_reading.h"

#include <ctype.h>
#include <errno.h>

#include "base/text.h"

static const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

bool take_text(const char **at, const char *word)
{
    const char *start = skip_blanks(*at);

    if (!text_starts_with(start, word))
        return false;
    *at = start + strlen(word);
    return true;
}

bool take_number(const char **at, int64_t *number)
{
    const char *start = skip_blanks(*at), *end = start;
    int64_t value = 0;

    for (; *end >= '0' && *end <= '9'; end++)
        if (__builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, *end - '0', &value))
            return false;
    if (end == start)
        return false;
    *number = value;
    *at = end;
    return true;
}

int64_t take_fraction(const char **at)
{
    int64_t fraction = 0, weight = 1000000000;

    if (**at == '.' || **at == ',')
        while (isdigit((unsigned char)*++*at))
            fraction += (**at - '0') * (weight /= 10);
    return fraction;
}

bool take_address(const char **at, uint64_t *address)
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

struct label label_from_string(struct builder *builder, const char *key, uint32_t string)
{
    uint32_t name = builder_string(builder, key);
    const char *at = profile_string(builder->profile, string);
    int64_t number;

    if ((*at != '0' || !at[1]) && take_number(&at, &number) && !*at)
        return (struct label){.key = name, .text = NONE, .number = number};
    return (struct label){.key = name, .text = string};
}

void reading_warn_of_strays(const struct reading *reading, const struct lines *lines)
{
    const char *first = lines->first_stray.message;

    if (lines->strays == 1)
        reading_warn(reading, "skipped 1 line that cannot be read, %s", first);
    else if (lines->strays)
        reading_warn(reading, "skipped %zu lines that cannot be read; the first is %s", lines->strays, first);
}

void reading_warn_of_cut(const struct reading *reading, size_t line)
{
    if (line)
        reading_warn(reading, "cut off in line %zu; showing what came before it", line);
}

bool reading_finish_lines(const struct reading *reading, const struct lines *lines, struct error *err)
{
    const char *first = lines->first_stray.message;

    if (lines->failed)
        return false;
    if (lines->strays * 2 > lines->filled)
        return error_set(err, "%zu of its %zu lines cannot be read; the first is %s", lines->strays,
                         lines->filled, first);
    reading_warn_of_strays(reading, lines);
    reading_warn_of_cut(reading, lines->cut_at);
    return true;
}

void reading_describe(const struct reading *reading, const char *period_type, const char *unit,
                      int64_t period)
{
    struct builder *builder = reading->builder;

    builder->profile->period_type.name = builder_string(builder, period_type);
    builder->profile->period_type.unit = builder_string(builder, unit);
    builder_input(builder, (struct input){.name = builder_string(builder, reading->name), .period = period});
}
