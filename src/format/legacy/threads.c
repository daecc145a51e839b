/* The threads of a C++ program: for each a heading, then addresses among free text; then a memory map. */
#include "format/legacy/own_frames.h"
#include "format/legacy/syntax.h"

struct parser {
    struct records records;
    bool in_thread;
    bool has_frames; /* the thread has, and so has a record of its own */
};

static bool is_thread_heading(const char *line)
{
    return text_starts_with(line, "--- Thread ") && text_ends_with(line, "stack: ---");
}

static bool is_header(const char *line)
{
    return text_starts_with(line, "--- threadz ") || is_thread_heading(line);
}

/* A thread counts as "[same as previous thread]" until it shows a frame. */
static void count_as_previous(struct records *records, int change)
{
    if (records->list.count)
        array_last(&records->list).values[0] += change;
}

static void add_frame(struct parser *parser, uint64_t address)
{
    struct records *records = &parser->records;

    if (!parser->has_frames) {
        count_as_previous(records, -1);
        records_start(records)->values[0] = 1;
    }
    /* Callers are return addresses, so the call is just before each. */
    records_add_frame(records, address - parser->has_frames);
    parser->has_frames = true;
}

static bool read_line(void *context, const char *line, struct error *err)
{
    struct parser *parser = context;

    if (text_starts_with(line, "---")) {
        parser->in_thread = is_thread_heading(line);
        parser->has_frames = false;
        count_as_previous(&parser->records, parser->in_thread);
        return is_header(line) || text_starts_with(line, "---- no stack trace for") ||
               error_set(err, "expected the heading of a thread, not \"%.60s\"", line);
    }
    /* A stray line must add nothing, so the first round only checks. */
    for (int adds = 0; parser->in_thread && adds <= 1; adds++) {
        for (const char *at = line; (at = strstr(at, "0x"));) {
            uint64_t address;

            if (!take_address(&at, &address))
                return lines_stray(err, "expected an address, not \"%.60s\"", at);
            if (adds)
                add_frame(parser, address);
        }
    }
    return true;
}

static bool read_threads(const struct reading *reading, struct error *err)
{
    struct parser parser = {.records = {.reading = reading, .leaves_may_repeat = true}};
    struct builder *builder = reading->builder;

    builder_type(builder, "thread", "count");
    reading_describe(reading, "thread", "count", 1);
    builder->profile->drop_frames = builder_string(builder, SIGNAL_FRAMES);
    return legacy_read_native(&parser.records, read_line, &parser, err);
}

static enum claim detect_threads(const char *head, size_t size)
{
    return claim_sure_if(legacy_head_has(head, size, 1, is_header));
}

const struct reader cpp_threads_reader = {"C++ threads", detect_threads, .read = read_threads,
                                          .has_header = true};
