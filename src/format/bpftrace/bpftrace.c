/* bpftrace's maps: "@name[", fields that are scalars or stacks with a line for each frame, and "]: VALUE". */
#include <ctype.h>

#include "format/bpftrace/maps.h"
#include "format/text_reading.h"

/* BPF's stack has no room for more. */
#define MAX_FIELDS 512

enum place { OUTSIDE, IN_STACK, AFTER_KEY };

struct parser {
    struct bpftrace_maps maps;
    struct lines lines;
    enum place place;
    enum bpftrace_gap gap;
    bool is_double_spaced;

    /* The entry being read. */
    size_t first_line, first_filled, first_entry;
    text_buffer name;
    ARRAY(struct bpftrace_field) fields;
    uint32_t position;
    bool has_stack;
    index_list frames;
    int64_t events; /* in its buckets so far */
};

/* Past "@name", or NULL. */
static const char *skip_name(const char *line)
{
    if (*line != '@')
        return NULL;
    while (isalnum((unsigned char)*++line) || *line == '_')
        ;
    return line;
}

static bool opens_key(const char *line)
{
    const char *rest = skip_name(line);

    return rest && *rest == '[';
}

static bool follows_stack(const char *line)
{
    return *line && strchr(",])", *line);
}

/* Of a trimmed line within a key. */
static bool precedes_stack(const char *line)
{
    return *line && strchr("[,(", line[strlen(line) - 1]);
}

/* "[4, 8)   12 |@@@   |" */
static bool parse_bucket(const char *line, size_t *length, int64_t *count)
{
    const char *at = strpbrk(line, "])");

    if ((*line != '[' && *line != '(') || !at)
        return false;
    *length = (size_t)(++at - line);
    return take_number(&at, count) && take_text(&at, "|");
}

static bool is_banner(const char *line)
{
    int64_t count;

    return (take_text(&line, "Attaching") || take_text(&line, "Attached")) && take_number(&line, &count) &&
           take_text(&line, "probe");
}

static enum claim detect_bpftrace(const char *head, size_t size)
{
    if (!memchr(head, '@', size) && !head_mentions(head, size, " probe"))
        return CLAIM_NO;

    char *copy = xstrndup(head, size), *rest = copy;
    size_t lines = 0, own_lines = 0, length;
    bool has_banner = false, is_open = false, has_stack = false;
    int64_t count;

    for (char *line; !has_stack && (line = strsep(&rest, "\n"));) {
        line = text_trim(text_line_content(line));

        const char *after_name = skip_name(line);

        if (!*line)
            continue;
        lines++;
        has_banner |= is_banner(line);
        has_stack = is_open && follows_stack(line) && strstr(line, "]:");
        if (after_name)
            is_open = opens_key(line) && precedes_stack(line);
        own_lines += is_open || parse_bucket(line, &length, &count) ||
                     (after_name && (*after_name == ':' || (*after_name == '[' && strstr(line, "]:"))));
    }
    free(copy);
    return has_stack ? CLAIM_SURE : has_banner || own_lines * 2 > lines ? CLAIM_MAYBE : CLAIM_NO;
}

/* Scalars are not quoted, and one that names a C++ function has commas between its brackets. */
static void add_scalars(struct parser *parser, char *text)
{
    size_t depth = 0;

    for (char *at = text;; at++) {
        if (*at && strchr("<([{", *at))
            depth++;
        else if (*at && strchr(">)]}", *at))
            depth -= depth > 0;
        if (*at && (*at != ',' || depth))
            continue;

        bool is_last = !*at;

        *at = '\0';
        if (*(text = text_trim(text)) && !text_equal(text, "(") && !text_equal(text, ")"))
            array_push(&parser->fields,
                       (struct bpftrace_field){parser->position,
                                               builder_string(parser->maps.frames.builder, text), NONE});
        if (is_last)
            return;
        parser->position++;
        text = at + 1;
    }
}

static void add_entry(struct parser *parser, enum bpftrace_shape shape, struct bpftrace_entry entry)
{
    struct bpftrace_maps *maps = &parser->maps;

    if (maps->entries.count > parser->first_entry) {
        entry.map = array_last(&maps->entries).map;
        entry.key = array_last(&maps->entries).key;
    } else {
        array_reserve(&parser->fields, 1);
        array_reserve(&maps->keys.bytes, 1);
        entry.map = bpftrace_maps_find(maps, text_of(&parser->name), shape);
        entry.key =
            intern(&maps->keys, parser->fields.items, parser->fields.count * sizeof(struct bpftrace_field));
    }
    maps->all.items[entry.map].has_stacks |= parser->has_stack;
    array_push(&maps->entries, entry);
}

static void end_entry(struct parser *parser, int64_t rank)
{
    bpftrace_maps_place(&parser->maps, parser->first_entry, rank, parser->gap);
    parser->place = OUTSIDE;
    parser->gap = GAP_NONE;
}

/* Skips the entry's lines so far, but for the last `spared`. */
static void drop_entry(struct parser *parser, size_t spared, const char *reason)
{
    lines_skip(&parser->lines, parser->lines.filled + 1 - parser->first_filled - spared, parser->first_line,
               reason);
    parser->place = OUTSIDE;
}

static bool take_value(const char **at, int64_t *value)
{
    bool is_negative = take_text(at, "-");

    if (!take_number(at, value))
        return false;
    *value = is_negative ? -*value : *value;
    return true;
}

/* "count 2, average 3, total 6", or "{ .count = 2, .average = 3, .total = 6 }". */
static bool find_statistic(const char *text, const char *name, int64_t *value)
{
    const char *at = strstr(text, name);

    if (!at)
        return false;
    at += strlen(name);
    take_text(&at, "=");
    return take_value(&at, value);
}

static bool read_value(struct parser *parser, const char *text, struct error *err)
{
    struct bpftrace_entry entry = {0};
    const char *at = text;
    int64_t average;

    if (take_value(&at, &entry.value) && !*at) {
        add_entry(parser, SHAPE_NUMBER, entry);
        end_entry(parser, entry.value);
    } else if (find_statistic(text, "count", &entry.count) && find_statistic(text, "average", &average) &&
               find_statistic(text, "total", &entry.value)) {
        add_entry(parser, SHAPE_STATS, entry);
        end_entry(parser, average);
    } else if (parser->has_stack && !text[strspn(text, DIGITS)]) {
        return error_set(err, "the value is too large");
    } else if (!parser->lines.is_unended) {
        drop_entry(parser, 0, "a map whose values are no numbers");
    }
    return true;
}

/* A trimmed line of a key that is no frame. */
static bool read_fields(struct parser *parser, char *text, bool is_open, struct error *err)
{
    char *end = NULL;

    for (char *at = text; !is_open && (at = strstr(at, "]:")); at++)
        end = at;
    parser->place = end ? AFTER_KEY : IN_STACK;
    parser->frames.count = 0;
    if (end)
        *end = '\0';
    add_scalars(parser, text);
    if (parser->position > MAX_FIELDS)
        return error_set(err, "a key has more than %d fields", MAX_FIELDS);
    if (end)
        return !end[2] || read_value(parser, text_trim(end + 2), err);
    if (!is_open && !parser->lines.is_unended)
        drop_entry(parser, 0, "a key that does not end");
    return true;
}

static bool start_entry(struct parser *parser, char *line, struct error *err)
{
    size_t length = (size_t)(skip_name(line) - line);

    parser->first_line = parser->lines.number;
    parser->first_filled = parser->lines.filled;
    parser->first_entry = parser->maps.entries.count;
    parser->name.count = parser->fields.count = 0;
    parser->position = 1;
    parser->has_stack = false;
    parser->events = 0;
    text_append(&parser->name, line, length);
    if (line[length] == '[')
        return read_fields(parser, line + length + 1, precedes_stack(line), err);
    parser->place = AFTER_KEY;
    return !line[length + 1] || read_value(parser, text_trim(line + length + 1), err);
}

static bool end_stack(struct parser *parser, char *line, struct error *err)
{
    uint32_t stack = parser->frames.count ? intern(&parser->maps.stacks, parser->frames.items,
                                                   parser->frames.count * sizeof(uint32_t))
                                          : NONE;

    if (stack != NONE)
        array_push(&parser->fields, (struct bpftrace_field){parser->position, NONE, stack});
    parser->has_stack = true;
    return read_fields(parser, line, precedes_stack(line), err);
}

static bool read_bucket(struct parser *parser, const char *line)
{
    struct bpftrace_entry entry = {0};
    size_t length;

    if (!parse_bucket(line, &length, &entry.value))
        return false;
    entry.bucket = builder_bytes(parser->maps.frames.builder, line, length);
    if (entry.value)
        add_entry(parser, SHAPE_HISTOGRAM, entry);
    parser->events += MIN(entry.value, INT64_MAX - parser->events);
    return true;
}

static bool read_line(struct parser *parser, char *line, struct error *err)
{
    bool is_frame = parser->place == IN_STACK && bpftrace_is_frame(line);
    const char *after_name = skip_name(line = text_trim(line));
    bool starts_entry = after_name && (*after_name == '[' || *after_name == ':');

    if (!*line) {
        parser->is_double_spaced |= parser->place == IN_STACK;
        if (parser->place == OUTSIDE && !parser->is_double_spaced)
            parser->gap = MAX(parser->gap, GAP_BLANK);
        return true;
    }
    if (parser->place == AFTER_KEY) {
        if (read_bucket(parser, line))
            return true;
        if (parser->events)
            end_entry(parser, parser->events);
        else if (isdigit((unsigned char)line[*line == '-']) || text_starts_with(line, "{ .count"))
            return read_value(parser, line, err);
        else
            drop_entry(parser, 1, "a map whose values are no numbers");
    }
    if (parser->place == IN_STACK && starts_entry)
        drop_entry(parser, 1, "a key that does not end");
    if (starts_entry)
        return start_entry(parser, line, err);
    if (parser->place == IN_STACK && follows_stack(line))
        return end_stack(parser, line, err);
    if (is_frame) {
        array_push(&parser->frames, intern_string(&parser->maps.frames.lines, line));
        return true;
    }
    parser->gap = parser->place == OUTSIDE ? GAP_TEXT : parser->gap;
    return is_banner(line) || text_equal(line, "^C") ||
           lines_stray(err, "\"%.60s\" is no part of a map", line);
}

static bool read_bpftrace(const struct reading *reading, struct error *err)
{
    struct parser parser = {.maps.frames.builder = reading->builder, .lines.stream = reading->stream};
    struct lines *lines = &parser.lines;
    bool ok = true;

    for (char *line; ok && (line = lines_next(lines, err));)
        ok = read_line(&parser, line, err) || lines_forgive(lines, err);
    if (parser.place == AFTER_KEY && parser.events)
        end_entry(&parser, parser.events);
    if (parser.place != OUTSIDE && !lines->cut_at)
        lines->cut_at = lines->number;
    if (ok && !lines->failed && parser.place != OUTSIDE && !parser.maps.entries.count)
        ok = error_set(err, "cut off in line %zu, within bpftrace's first entry", lines->cut_at);
    ok = ok && !lines->failed && bpftrace_maps_finish(&parser.maps, reading, err);
    if (ok) {
        reading_warn_of_strays(reading, lines);
        reading_warn_of_cut(reading, lines->cut_at);
    }
    bpftrace_maps_free(&parser.maps);
    lines_free(lines);
    array_free(&parser.name);
    array_free(&parser.fields);
    array_free(&parser.frames);
    return ok;
}

const struct reader bpftrace_reader = {"bpftrace", detect_bpftrace, .read = read_bpftrace};
