/* Lock contention in C++: a header, settings, "CYCLES COUNT @ ADDRESSES" lines, a memory map. */
#include "format/legacy/own_frames.h"
#include "format/legacy/syntax.h"

enum { CONTENTIONS, DELAY };

struct parser {
    struct records records;
    bool started;
    int64_t cycles_per_second;
};

static bool scale(const struct parser *parser, int64_t *values, struct error *err)
{
    int64_t period = parser->records.reading->builder->profile->inputs.items[0].period;

    if (!period)
        return true;

    double gigahertz = (double)parser->cycles_per_second / 1e9;
    double delay = parser->cycles_per_second ? (double)values[DELAY] * (double)period / gigahertz : 0;

    if (delay >= 0x1p63 || __builtin_mul_overflow(values[CONTENTIONS], period, &values[CONTENTIONS]))
        return error_set(err, "a value overflows 64 bits when scaled");
    if (parser->cycles_per_second)
        values[DELAY] = (int64_t)delay;
    return true;
}

static bool read_line(void *context, const char *line, struct error *err)
{
    struct parser *parser = context;
    const char *at = line;

    if (!parser->started) {
        parser->started = true;
        return true;
    }
    if (!parser->records.list.count &&
        (legacy_take_timing(line, parser->records.reading->builder->profile) ||
         legacy_take_setting(line, "cycles/second", &parser->cycles_per_second) ||
         legacy_take_setting(line, "discarded samples", &(int64_t){0})))
        return true;

    /* A setting scales every value, so one that is not understood cannot be skipped. */
    if (!parser->records.list.count && strchr(line, '='))
        return error_set(err, "unknown setting \"%.60s\"", line);

    int64_t *values = records_start(&parser->records)->values;

    if (!take_number(&at, &values[DELAY]) || !take_number(&at, &values[CONTENTIONS]) ||
        !legacy_take_stack(at, &parser->records, 1))
        return lines_stray(err, "expected cycles, a count, \"@\" and addresses, not \"%.60s\"", line);
    return scale(parser, values, err);
}

static bool read_contention(const struct reading *reading, struct error *err)
{
    struct parser parser = {.records.reading = reading};
    struct builder *builder = reading->builder;

    builder_type(builder, "contentions", "count");
    builder_type(builder, "delay", "nanoseconds");
    reading_describe(reading, "contentions", "count", 1);
    builder->profile->drop_frames = builder_string(builder, LOCK_FRAMES);
    return legacy_read_native(&parser.records, read_line, &parser, err);
}

static bool is_header(const char *line)
{
    return text_starts_with(line, "--- contentionz ");
}

static bool is_header_shared_with_go(const char *line)
{
    return text_equal(line, "--- contention:") || text_equal(line, "--- mutex:");
}

static enum claim detect_contention(const char *head, size_t size)
{
    return claim_sure_if(legacy_head_has(head, size, 1, is_header) ||
                         (legacy_head_has(head, size, 1, is_header_shared_with_go) &&
                          legacy_head_has(head, size, SIZE_MAX, memory_map_is_heading)));
}

const struct reader cpp_contention_reader = {"C++ contention", detect_contention, .read = read_contention,
                                             .has_header = true};
