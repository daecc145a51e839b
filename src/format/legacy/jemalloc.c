/*
 * jemalloc's "heap_v2/PERIOD": the totals, then each stack as an "@" line with its counts below it,
 * first for all threads ("t*:") and then for each ("t7:"); then a memory map.
 */
#include <math.h>

#include "format/legacy/heap_counts.h"
#include "format/legacy/own_frames.h"

enum expecting { HEADER, TOTALS, STACK_COUNTS, ANYTHING };

struct parser {
    struct records records;
    enum expecting expecting;
    struct heap_kind kind;
};

static bool parse_header(const char *at, int64_t *period)
{
    return take_text(&at, "heap_v2/") && take_number(&at, period) && !*at;
}

/* jeprof keeps the fractions that pprof cuts off, so this rounds to stay close to its sums. */
static bool unsample(struct amount *amount, int64_t period, struct error *err)
{
    if (!amount->objects || !amount->bytes || !period)
        return true;

    double seen = 1 - exp(-(double)amount->bytes / (double)amount->objects / (double)period);
    double objects = round((double)amount->objects / seen), bytes = round((double)amount->bytes / seen);

    if (!(fabs(objects) < 0x1p63 && fabs(bytes) < 0x1p63))
        return error_set(err, "a value overflows 64 bits when scaled");
    *amount = (struct amount){(int64_t)objects, (int64_t)bytes};
    return true;
}

static bool read_sum(struct parser *parser, const char *line, struct error *err)
{
    struct heap_counts counts;
    const char *at = line;
    bool is_total = parser->expecting == TOTALS;

    /* To skip the next stack would give its counts to this one. */
    if (!take_text(&at, "t*:") || !heap_counts_take(&at, &counts) || *at)
        return error_set_kind(err, *line == '@' ? ERROR_FAULT : ERROR_FOREIGN,
                              "expected \"t*:\" and counts, not \"%.60s\"", line);
    parser->expecting = ANYTHING;
    if (!is_total)
        return heap_counts_store(&parser->records, parser->kind, counts, err);
    parser->kind.with_allocated = counts.allocated.objects != 0; /* only with prof_accum:true */
    heap_describe(parser->records.reading, parser->kind, JEMALLOC_FRAMES "|" ALLOCATOR_FRAMES);
    return true;
}

/* The thread's name may follow its counts. */
static bool is_thread_line(const char *at)
{
    return take_text(&at, "t") && take_number(&at, &(int64_t){0}) && take_text(&at, ":") &&
           heap_counts_take(&at, &(struct heap_counts){0});
}

static bool read_line(void *context, const char *line, struct error *err)
{
    struct parser *parser = context;

    if (parser->expecting == HEADER) {
        parser->expecting = TOTALS;
        return parse_header(line, &parser->kind.period) ||
               error_set(err, "expected \"heap_v2/\" and a number");
    }
    if (parser->expecting != ANYTHING)
        return read_sum(parser, line, err);
    if (is_thread_line(line))
        return true;

    struct record *record = records_start(&parser->records);

    if (!legacy_take_stack(line, &parser->records, 1))
        return lines_stray(err, "expected \"@\" and addresses, or a thread's counts, not \"%.60s\"", line);
    parser->expecting = STACK_COUNTS;
    if (record->depth)
        parser->records.addresses.items[record->first]++; /* jeprof takes the leaf as it stands */
    return true;
}

static bool read_jemalloc(const struct reading *reading, struct error *err)
{
    struct parser parser = {.records.reading = reading, .kind.unsample = unsample};

    return legacy_read_native(&parser.records, read_line, &parser, err) &&
           (parser.expecting > TOTALS || error_set(err, "cut off before its totals"));
}

static bool is_header(const char *line)
{
    return parse_header(line, &(int64_t){0});
}

static enum claim detect_jemalloc(const char *head, size_t size)
{
    return claim_sure_if(legacy_head_has(head, size, 1, is_header));
}

const struct reader jemalloc_reader = {"jemalloc heap", detect_jemalloc, .read = read_jemalloc,
                                       .has_header = true};
