#include "format/legacy/syntax.h"

#define NANOS_PER_MILLI 1000000

bool legacy_head_has(const char *head, size_t size, size_t count, bool (*test)(const char *line))
{
    char *copy = xstrndup(head, size), *rest = copy;
    bool found = false;

    while (rest && count && !found) {
        const char *line = text_trim(text_line_content(strsep(&rest, "\n")));

        if (*line && *line != '#') {
            found = test(line);
            count--;
        }
    }
    free(copy);
    return found;
}

char *legacy_next_line(struct lines *lines, struct error *err)
{
    for (char *line; (line = lines_next(lines, err));) {
        line = text_trim(line);
        if (*line && *line != '#')
            return line;
    }
    return NULL;
}

static void read_map(struct records *records, struct lines *lines, struct error *err)
{
    for (const char *line; (line = legacy_next_line(lines, err));) {
        if (!text_starts_with(line, "---") &&
            !memory_map_read_line(&records->map, records->reading->builder, line)) {
            (void)lines_stray(err, "expected a range of addresses and a file, not \"%.60s\"", line);
            lines_forgive(lines, err);
        }
    }
}

bool legacy_read_line(struct records *records, struct lines *lines, legacy_line_fn *read_line, void *parser,
                      const char *line, struct error *err)
{
    size_t whole = records->list.count;

    if (read_line(parser, line, err))
        return true;
    records->list.count = whole;
    return lines_forgive(lines, err);
}

bool legacy_read_native(struct records *records, legacy_line_fn *read_line, void *parser, struct error *err)
{
    struct lines lines = {.stream = records->reading->stream};
    const char *line = NULL;
    bool ok = true;

    while (ok && (line = legacy_next_line(&lines, err)) && !memory_map_is_heading(line))
        ok = legacy_read_line(records, &lines, read_line, parser, line, err);
    if (ok && line)
        read_map(records, &lines, err);
    ok = ok && reading_finish_lines(records->reading, &lines, err);
    if (ok && !line && !lines.cut_at)
        reading_warn(records->reading, "may be cut off: it does not end with a memory map");
    if (ok)
        records_add_mapped(records);
    lines_free(&lines);
    records_free(records);
    return ok;
}

bool legacy_take_stack(const char *at, struct records *records, uint64_t back)
{
    if (!take_text(&at, "@"))
        return false;
    for (uint64_t address; take_address(&at, &address);)
        records_add_frame(records, address - back);
    return !*at;
}

bool legacy_take_setting(const char *line, const char *name, int64_t *number)
{
    return take_text(&line, name) && take_text(&line, "=") && take_number(&line, number) && !*line;
}

bool legacy_take_timing(const char *line, struct profile *profile)
{
    struct input *input = &profile->inputs.items[0];
    int64_t millis;

    if (legacy_take_setting(line, "ms since reset", &millis) && millis <= INT64_MAX / NANOS_PER_MILLI) {
        profile->duration_nanos = input->duration_nanos = millis * NANOS_PER_MILLI;
        return true;
    }
    return legacy_take_setting(line, "sampling period", &input->period);
}
