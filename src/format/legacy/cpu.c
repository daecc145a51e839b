/*
 * The binary CPU profile of gperftools and of early Go, in the words of the machine that wrote it:
 * a header "0 3 0 PERIOD 0", records "COUNT DEPTH ADDRESS...", a trailer "0 1 0", then a memory map as text.
 * Java's agent writes version 1, with a table of methods in place of the map.
 */
#include <inttypes.h>

#include "format/legacy/java_symbols.h"
#include "format/legacy/own_frames.h"
#include "format/legacy/syntax.h"

enum { HEADER_COUNT, HEADER_DEPTH, HEADER_VERSION, HEADER_PERIOD, HEADER_PADDING, HEADER_WORDS };
enum { VERSION_NATIVE, VERSION_JAVA };

/* The handler, and the trampoline that returns from it. */
#define MAX_SIGNAL_FRAMES 2

struct layout {
    size_t word_size;
    bool big_endian;
};

struct header {
    struct layout layout;
    uint64_t words[HEADER_WORDS];
};

static uint64_t decode_word(struct layout layout, const uint8_t *bytes)
{
    uint64_t word = 0;

    for (size_t i = 0; i < layout.word_size; i++)
        word = word << 8 | bytes[layout.big_endian ? i : layout.word_size - 1 - i];
    return word;
}

/* The first two words tell the layout. Words that the input is too short for are zero. */
static bool find_header(const uint8_t *bytes, size_t size, struct header *header)
{
    static const struct layout layouts[] = {{8, false}, {8, true}, {4, false}, {4, true}};

    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        *header = (struct header){.layout = layouts[i]};
        for (size_t word = 0; word < MIN(HEADER_WORDS, size / layouts[i].word_size); word++)
            header->words[word] = decode_word(layouts[i], bytes + word * layouts[i].word_size);
        if (!header->words[HEADER_COUNT] && header->words[HEADER_DEPTH] == HEADER_WORDS - 2 &&
            header->words[HEADER_VERSION] <= VERSION_JAVA && !header->words[HEADER_PADDING])
            return true;
    }
    return false;
}

static bool read_word(struct stream *stream, struct layout layout, uint64_t *word, struct error *err)
{
    if (!stream_want(stream, layout.word_size, err))
        return false;
    if (stream_available(stream) < layout.word_size)
        return error_set(err, "cut off: the CPU profile lacks its end marker, which is written when "
                              "the program exits or stops the profiler");
    *word = decode_word(layout, stream->at);
    stream->at += layout.word_size;
    return true;
}

static bool read_records(struct records *records, const struct header *header, int64_t period,
                         struct error *err)
{
    struct stream *stream = records->reading->stream;

    for (uint64_t count, depth, address = 0;;) {
        if (!read_word(stream, header->layout, &count, err) ||
            !read_word(stream, header->layout, &depth, err))
            return false;

        struct record *record = records_start(records);

        for (uint64_t i = 0; i < depth; i++) {
            if (!read_word(stream, header->layout, &address, err))
                return false;
            /* Callers are return addresses, so the call is just before each. */
            records_add_frame(records, address - (i > 0 && header->words[HEADER_VERSION] == VERSION_NATIVE));
        }
        if (!count && depth == 1 && !address) {
            records->list.count--;
            return true;
        }
        if (count > INT64_MAX || __builtin_mul_overflow((int64_t)count, period, &record->values[1]))
            return error_set(err, "record %zu: its time overflows 64 bits", records->list.count);
        record->values[0] = (int64_t)count;
    }
}

static bool has_second_frame(const struct records *records, const struct record *record, uint64_t address)
{
    return record->depth > 1 && records->addresses.items[record->first + 1] == address;
}

/* pprof takes a second frame that all but 1 in 32 of the records share for the signal handler's. */
static void drop_signal_frame(struct records *records)
{
    uint64_t commonest = 0;
    size_t lead = 0, sharing = 0;

    /* A vote in one pass, which finds whatever has a majority. */
    array_each (record, &records->list) {
        if (record->depth < 2)
            continue;
        if (!lead)
            commonest = records->addresses.items[record->first + 1];
        lead = has_second_frame(records, record, commonest) ? lead + 1 : lead - 1;
    }
    array_each (record, &records->list)
        sharing += has_second_frame(records, record, commonest);
    if (sharing < records->list.count - records->list.count / 32)
        return;
    array_each (record, &records->list)
        if (has_second_frame(records, record, commonest))
            records_drop_second_frame(records, record);
}

static bool finish_native(struct records *records, struct lines *lines, struct error *err)
{
    for (int i = 0; i < MAX_SIGNAL_FRAMES; i++)
        drop_signal_frame(records);
    /* The samples are whole by now, so a line that is no mapping does not spoil them. */
    for (const char *line; (line = legacy_next_line(lines, err));)
        memory_map_read_line(&records->map, records->reading->builder, line);
    if (!reading_finish_lines(records->reading, lines, err))
        return false;
    records_add_mapped(records);
    return true;
}

static bool read_cpu(const struct reading *reading, struct error *err)
{
    struct builder *builder = reading->builder;
    struct records records = {.reading = reading, .leaves_may_repeat = true};
    struct lines lines = {.stream = reading->stream};
    struct header header;
    int64_t period;

    if (!find_header(reading->stream->at, stream_available(reading->stream), &header))
        return error_set(err, "expected the header of a gperftools CPU profile");
    for (int i = 0; i < HEADER_WORDS; i++)
        if (!read_word(reading->stream, header.layout, &header.words[i], err))
            return false;
    if (__builtin_mul_overflow(header.words[HEADER_PERIOD], 1000, &period) || !period)
        return error_set(err, "damaged: a sampling period of %" PRIu64 " microseconds",
                         header.words[HEADER_PERIOD]);
    builder_type(builder, "samples", "count");
    builder_type(builder, "cpu", "nanoseconds");
    reading_describe(reading, "cpu", "nanoseconds", period);
    builder->profile->drop_frames = builder_string(builder, SIGNAL_FRAMES);

    bool ok = read_records(&records, &header, period, err) &&
              (header.words[HEADER_VERSION] == VERSION_JAVA
                   ? java_symbols_read(&records, legacy_next_line(&lines, err), &lines, err)
                   : finish_native(&records, &lines, err));

    lines_free(&lines);
    records_free(&records);
    return ok;
}

static enum claim detect_cpu(const char *head, size_t size)
{
    struct header header;

    return claim_sure_if(find_header((const uint8_t *)head, size, &header));
}

const struct reader legacy_cpu_reader = {"gperftools CPU", detect_cpu, .read = read_cpu,
                                         .preview = PREVIEW_WHOLE};
