/* tcmalloc's heap, growth and fragmentation profiles: a header, "COUNTS @ ADDRESSES" lines, a memory map. */
#include "format/heap_sampling.h"
#include "format/legacy/heap_counts.h"
#include "format/legacy/own_frames.h"

struct parser {
    struct records records;
    struct heap_kind kind;
    bool started;
};

static bool take_totals(const char **at, struct heap_counts *totals)
{
    return take_text(at, "heap profile:") && heap_counts_take(at, totals) && take_text(at, "@");
}

static bool differs(int64_t allocated, int64_t in_use)
{
    return allocated && allocated != in_use;
}

static bool parse_header(struct parser *parser, const char *at)
{
    struct heap_counts totals;

    if (!take_totals(&at, &totals))
        return false;
    parser->kind.period = 1;
    if (take_text(&at, "growth") || take_text(&at, "fragmentation"))
        return true;
    /* A sampling heap profiler repeats what is in use, or writes zeros, where the allocations would be. */
    parser->kind.with_allocated = differs(totals.allocated.objects, totals.in_use.objects) ||
                                  differs(totals.allocated.bytes, totals.in_use.bytes);
    if (take_text(&at, "heapprofile"))
        return true;

    bool second_version = take_text(&at, "heap_v2") || take_text(&at, "heapz_v2");

    parser->kind.period = 0;
    if ((!second_version && !take_text(&at, "heap")) ||
        (take_text(&at, "/") && !take_number(&at, &parser->kind.period)))
        return false;
    if (!second_version)
        parser->kind.period /= 2; /* it states the longest gap between samples, not the mean */
    return !*at;
}

static bool read_header(struct parser *parser, const char *line, struct error *err)
{
    if (!parse_header(parser, line))
        return error_set(err, "unknown kind of heap profile \"%.100s\"", line);
    parser->started = true;
    heap_describe(parser->records.reading, parser->kind, ALLOCATOR_FRAMES);
    return true;
}

static bool unsample(struct amount *amount, int64_t period, struct error *err)
{
    if (!amount->objects && amount->bytes)
        return error_set(err, "there are bytes but no objects");
    return period <= 1 || heap_unsample(&amount->objects, &amount->bytes, period, err);
}

static bool read_line(void *context, const char *line, struct error *err)
{
    struct parser *parser = context;
    struct heap_counts counts;
    const char *at = line;

    if (!parser->started)
        return read_header(parser, line, err);
    records_start(&parser->records);
    if (!heap_counts_take(&at, &counts) || !legacy_take_stack(at, &parser->records, 1))
        return lines_stray(err, "expected counts, \"@\" and addresses, not \"%.60s\"", line);
    if (!parser->kind.with_allocated)
        counts.allocated = (struct amount){0};
    return heap_counts_store(&parser->records, parser->kind, counts, err);
}

static bool read_tcmalloc(const struct reading *reading, struct error *err)
{
    struct parser parser = {.records.reading = reading,
                            .kind = {.unsample = unsample, .plain_type_names = true}};

    return legacy_read_native(&parser.records, read_line, &parser, err);
}

static bool is_header(const char *line)
{
    return take_totals(&line, &(struct heap_counts){0});
}

static enum claim detect_tcmalloc(const char *head, size_t size)
{
    return claim_sure_if(legacy_head_has(head, size, 1, is_header));
}

const struct reader tcmalloc_reader = {"tcmalloc heap", detect_tcmalloc, .read = read_tcmalloc,
                                       .has_header = true};
