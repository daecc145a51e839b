/* Java's heapz and contentionz: a header, settings, "AMOUNT COUNT @ NUMBERS" lines, a table of methods. */
#include "format/heap_sampling.h"
#include "format/legacy/heap_counts.h"
#include "format/legacy/java_symbols.h"
#include "format/legacy/own_frames.h"

/* The agent samples at this rate, and does not say so. */
#define HEAP_PERIOD 524288
#define MAX_HEADER_LINES 8

enum { COUNT, AMOUNT };

struct parser {
    struct records records;
    bool is_heap;
};

static bool is_heap_header(const char *line)
{
    return text_starts_with(line, "--- heapz ");
}

static bool is_header(const char *line)
{
    return is_heap_header(line) || text_starts_with(line, "--- contentionz ");
}

/* The value of "NAME = VALUE", or NULL. */
static const char *setting_value(const char *at, const char *name)
{
    return take_text(&at, name) && take_text(&at, "=") ? at + strspn(at, " \t") : NULL;
}

static bool is_java_setting(const char *line)
{
    const char *format = setting_value(line, "format");

    return (format && text_equal(format, "java")) || setting_value(line, "resolution");
}

static bool read_setting(struct parser *parser, const char *line, struct error *err)
{
    struct builder *builder = parser->records.reading->builder;
    const char *unit = setting_value(line, "resolution");

    if (unit && !builder->profile->types.count) {
        builder_type(builder, parser->is_heap ? "inuse_objects" : "contentions", "count");
        builder_type(builder, parser->is_heap ? "inuse_space" : "delay", unit);
    }
    return is_java_setting(line) || legacy_take_timing(line, builder->profile) ||
           error_set(err, "unknown setting \"%.60s\"", line);
}

static bool read_record(struct parser *parser, const char *line, struct error *err)
{
    struct builder *builder = parser->records.reading->builder;
    struct record *record = records_start(&parser->records);
    int64_t *values = record->values, period = MAX(builder->profile->inputs.items[0].period, 1);
    const char *at = line;

    if (!take_number(&at, &values[AMOUNT]) || !take_number(&at, &values[COUNT]) ||
        !legacy_take_stack(at, &parser->records, 0))
        return lines_stray(err, "expected two values, \"@\" and addresses, not \"%.60s\"", line);
    if (!parser->is_heap)
        return (!__builtin_mul_overflow(values[COUNT], period, &values[COUNT]) &&
                !__builtin_mul_overflow(values[AMOUNT], period, &values[AMOUNT])) ||
               error_set(err, "a value overflows 64 bits when scaled");
    if (!values[COUNT])
        return error_set(err, "a record has no objects");
    record->labels = heap_size_label(builder, (struct amount){values[COUNT], values[AMOUNT]});
    return heap_unsample(&values[COUNT], &values[AMOUNT], HEAP_PERIOD, err);
}

static bool read_line(void *context, const char *line, struct error *err)
{
    struct parser *parser = context;

    if (!parser->records.list.count && strchr(line, '='))
        return read_setting(parser, line, err);
    return read_record(parser, line, err);
}

static bool read_lines(struct parser *parser, struct lines *lines, struct error *err)
{
    const struct reading *reading = parser->records.reading;
    struct builder *builder = reading->builder;
    char *line = legacy_next_line(lines, err);

    if (!line)
        return !lines->failed && error_set(err, "expected the header of a Java profile");
    parser->is_heap = is_heap_header(line);
    reading_describe(reading, parser->is_heap ? "" : "contentions", parser->is_heap ? "" : "count", 0);
    builder->profile->drop_frames = builder_string(builder, parser->is_heap ? ALLOCATOR_FRAMES : LOCK_FRAMES);
    builder->profile->keep_frames = builder_string(builder, parser->is_heap ? ALLOCATOR_FRAMES_KEPT : "");
    while ((line = legacy_next_line(lines, err)) && !text_starts_with(line, "0x") &&
           !text_starts_with(line, "---"))
        if (!legacy_read_line(&parser->records, lines, read_line, parser, line, err))
            return false;
    if (!lines->failed && !builder->profile->types.count)
        return error_set(err, "the header lacks \"resolution =\", which gives the unit");
    return java_symbols_read(&parser->records, line, lines, err);
}

static bool read_java(const struct reading *reading, struct error *err)
{
    struct parser parser = {.records.reading = reading};
    struct lines lines = {.stream = reading->stream};
    bool ok = read_lines(&parser, &lines, err);

    lines_free(&lines);
    records_free(&parser.records);
    return ok;
}

static enum claim detect_java(const char *head, size_t size)
{
    return claim_sure_if(legacy_head_has(head, size, 1, is_header) &&
                         legacy_head_has(head, size, MAX_HEADER_LINES, is_java_setting));
}

const struct reader java_reader = {"Java heapz and contentionz", detect_java, .read = read_java,
                                   .has_header = true};
