/* Go's ?debug=1 profiles: records of values and addresses, each followed by its symbols in # lines. */
#include <inttypes.h>

#include "format/go_text/syntax.h"
#include "format/heap_sampling.h"
#include "stream/lines.h"

enum kind { KIND_UNKNOWN, KIND_COUNT, KIND_HEAP, KIND_CONTENTION };

/* In the order of the sample types. */
enum { ALLOC_OBJECTS, ALLOC_BYTES, INUSE_OBJECTS, INUSE_BYTES, MAX_VALUES };
enum { CONTENTIONS, DELAY };

#define COUNT_HEADER " profile: total "

struct header {
    enum kind kind;
    int64_t totals[MAX_VALUES]; /* a contention profile states none */
    int64_t period, cycles_per_second;
};

struct parser {
    const struct reading *reading;
    struct lines lines;
    struct header header;
    size_t strays; /* as many as there were at the last record or symbol */
    int64_t sums[MAX_VALUES];
    bool in_record, after_blank;
    bool has_odd_count; /* one that is no multiple of the period */
    int64_t values[MAX_VALUES];
    ARRAY(uint64_t) addresses;
    ARRAY(uint64_t) entries; /* for each frame, where the machine code around it starts */
    struct go_sample sample;
    int64_t system_bytes;
};

static bool take_heap_values(const char **at, int64_t *values)
{
    return take_number(at, &values[INUSE_OBJECTS]) && take_text(at, ":") &&
           take_number(at, &values[INUSE_BYTES]) && take_text(at, "[") &&
           take_number(at, &values[ALLOC_OBJECTS]) && take_text(at, ":") &&
           take_number(at, &values[ALLOC_BYTES]) && take_text(at, "]");
}

static struct header parse_header(const char *line)
{
    struct header header = {.period = 1};
    const char *at = line, *total = strstr(line, COUNT_HEADER);

    if (text_equal(line, "--- contention:") || text_equal(line, "--- mutex:")) {
        header.kind = KIND_CONTENTION;
    } else if (total) {
        at = total + strlen(COUNT_HEADER);
        if (take_number(&at, &header.totals[0]) && !*at)
            header.kind = KIND_COUNT;
    } else if (take_text(&at, "heap profile:") && take_heap_values(&at, header.totals) &&
               take_text(&at, "@ heap/") && take_number(&at, &header.period) && !*at) {
        header.kind = KIND_HEAP;
        header.period /= 2; /* Go prints twice its rate */
    }
    return header;
}

static bool start_profile(struct parser *parser, char *line, struct error *err)
{
    struct builder *builder = parser->reading->builder;

    parser->header = parse_header(line);
    switch (parser->header.kind) {
    case KIND_HEAP:
        builder_type(builder, "alloc_objects", "count");
        builder_type(builder, "alloc_space", "bytes");
        builder_type(builder, "inuse_objects", "count");
        builder_type(builder, "inuse_space", "bytes");
        reading_describe(parser->reading, "space", "bytes", parser->header.period);
        return true;
    case KIND_CONTENTION:
        builder_type(builder, "contentions", "count");
        builder_type(builder, "delay", "nanoseconds");
        reading_describe(parser->reading, "contentions", "count", 1);
        return true;
    case KIND_COUNT:
        *strstr(line, COUNT_HEADER) = '\0';
        builder_type(builder, line, "count");
        reading_describe(parser->reading, line, "count", 1);
        return true;
    case KIND_UNKNOWN:
        break;
    }
    return lines_stray(err, "expected the header of a Go profile");
}

/*
 * Go measures each frame's offset from the function that holds its code. So neighbours with one entry are in
 * one function, the outermost of them, and those of another name were inlined into it.
 */
static void mark_inlined(struct parser *parser)
{
    const struct profile *profile = parser->reading->builder->profile;
    uint64_t entry = 0;
    uint32_t holder = NONE;

    for (size_t i = parser->entries.count; i--;) {
        struct go_frame *frame = &parser->sample.frames.items[i];
        uint32_t function = frame->line.function;
        uint32_t name = function == NONE ? NONE : profile_function(profile, function)->name;

        if (name == NONE || holder == NONE || parser->entries.items[i] != entry)
            holder = name;
        frame->inlined = name != holder;
        entry = parser->entries.items[i];
    }
}

static void end_record(struct parser *parser)
{
    if (!parser->in_record)
        return;
    mark_inlined(parser);
    /* These are return addresses, so the call is just before each. */
    for (size_t i = 0; !parser->entries.count && i < parser->addresses.count; i++)
        array_push(&parser->sample.frames,
                   (struct go_frame){.address = parser->addresses.items[i] - 1, .line.function = NONE});
    builder_sample(parser->reading->builder, go_sample_take(&parser->sample, parser->reading->builder),
                   parser->values);
    parser->addresses.count = parser->entries.count = 0;
    parser->in_record = false;
}

static bool scale_heap(struct parser *parser, struct error *err)
{
    int64_t *values = parser->values;
    int from = values[INUSE_OBJECTS] ? INUSE_OBJECTS : ALLOC_OBJECTS;

    if (values[from])
        array_push(&parser->sample.labels,
                   (struct label){.key = builder_string(parser->reading->builder, "bytes"),
                                  .text = NONE,
                                  .number = values[from + 1] / values[from]});
    return heap_unsample(&values[ALLOC_OBJECTS], &values[ALLOC_BYTES], parser->header.period, err) &&
           heap_unsample(&values[INUSE_OBJECTS], &values[INUSE_BYTES], parser->header.period, err);
}

static bool scale_contention(struct parser *parser, struct error *err)
{
    int64_t *values = parser->values, period = MAX(parser->header.period, 1);

    if (!parser->header.cycles_per_second)
        return error_set(err, "a record comes before \"cycles/second=\"");

    double delay = (double)values[DELAY] * (double)period / ((double)parser->header.cycles_per_second / 1e9);

    parser->has_odd_count |= values[CONTENTIONS] % period != 0;
    if (delay >= 0x1p63 || __builtin_mul_overflow(values[CONTENTIONS], period, &values[CONTENTIONS]))
        return error_set(err, "a value overflows 64 bits when scaled");
    values[DELAY] = (int64_t)delay;
    return true;
}

/* Gives what follows the values, or NULL unless that is addresses and nothing else. */
static const char *take_values(const char *at, enum kind kind, int64_t *values)
{
    bool ok = kind == KIND_HEAP ? take_heap_values(&at, values)
              : kind == KIND_COUNT
                  ? take_number(&at, &values[0])
                  : take_number(&at, &values[DELAY]) && take_number(&at, &values[CONTENTIONS]);

    return ok && take_text(&at, "@") && !at[strspn(at, BLANKS HEX_DIGITS "x")] ? at : NULL;
}

static bool read_record(struct parser *parser, const char *line, struct error *err)
{
    enum kind kind = parser->header.kind;
    int64_t values[MAX_VALUES] = {0};
    const char *at = take_values(line, kind, values);

    if (at) {
        end_record(parser);
        for (uint64_t address; take_address(&at, &address);)
            if (address)
                array_push(&parser->addresses, address);
        parser->in_record = !*at;
        if (*at)
            parser->addresses.count = 0;
    }
    if (!at || *at)
        return lines_stray(err, "expected values, \"@\" and addresses, not \"%.60s\"", line);
    parser->strays = parser->lines.strays;
    memcpy(parser->values, values, sizeof values);
    for (int i = 0; i < MAX_VALUES; i++)
        if (__builtin_add_overflow(parser->sums[i], values[i], &parser->sums[i]))
            return error_set(err, "the total overflows 64 bits");
    return kind == KIND_COUNT ||
           (kind == KIND_HEAP ? scale_heap(parser, err) : scale_contention(parser, err));
}

/* Whether the record has this address, and no earlier than that of its last symbol so far. */
static bool continues_record(const struct parser *parser, uint64_t address)
{
    size_t frames = parser->sample.frames.count;
    bool is_reached = !frames;

    array_each (listed, &parser->addresses) {
        is_reached = is_reached || *listed - parser->sample.frames.items[frames - 1].address <= 1;
        if (is_reached && *listed - address <= 1)
            return true;
    }
    return false;
}

/* "0x4b5d1a  main.awaitReply+0x1a  main.go:9", or the address alone. */
static bool read_symbol(struct parser *parser, const char *at)
{
    struct builder *builder = parser->reading->builder;
    struct go_frame frame = {.line.function = NONE};
    uint64_t offset = 0;

    if (!take_address(&at, &frame.address) || (!*at && frame.address && parser->lines.is_unended))
        return false;
    /* The stray line may have been a record, whose symbols these are. */
    if (parser->strays != parser->lines.strays && !continues_record(parser, frame.address)) {
        end_record(parser);
        return true;
    }
    parser->strays = parser->lines.strays;
    if (*at) {
        const char *name = at + strspn(at, " \t"), *plus = strstr(name, "+0x");
        const char *file = plus ? plus + 1 : "";
        const char *colon =
            take_address(&file, &offset) ? go_find_line_number(file, &frame.line.number) : NULL;

        if (!colon)
            return false;
        frame.line.function =
            go_function(builder, builder_bytes(builder, name, (size_t)(plus - name)), file, colon);
    }
    /* An empty stack is printed as one frame at address 0. */
    if (frame.address || frame.line.function != NONE) {
        array_push(&parser->sample.frames, frame);
        array_push(&parser->entries, frame.address - offset);
    }
    return true;
}

/* Of the runtime.MemStats that end a heap. MaxRSS is no use, since a process inherits it across exec. */
static void read_memory_statistic(struct parser *parser, const char *at)
{
    int64_t released;

    if (take_text(&at, "Sys ="))
        take_number(&at, &parser->system_bytes);
    else if (take_text(&at, "HeapReleased =") && take_number(&at, &released) && released >= 0 &&
             released < parser->system_bytes)
        parser->reading->builder->profile->inputs.items[0].held_bytes = parser->system_bytes - released;
}

static bool read_comment(struct parser *parser, const char *line, struct error *err)
{
    const char *at = line + 1;

    if (parser->header.kind == KIND_HEAP)
        read_memory_statistic(parser, at);
    if (!parser->in_record)
        return true;
    if (take_text(&at, "labels:"))
        return parser->sample.frames.count || /* of a record that was skipped */
               go_take_labels(&at, parser->reading->builder, &parser->sample) ||
               lines_stray(err, "expected labels such as {\"key\":\"value\"}");
    if (*at == '\t' || text_starts_with(at + strspn(at, " "), "0x"))
        return read_symbol(parser, at) ||
               lines_stray(err, "expected an address, a function and a file, not \"%.60s\"", line);
    return true;
}

static bool read_line(struct parser *parser, char *line, struct error *err)
{
    struct header *header = &parser->header;
    const char *at = line;

    parser->after_blank = !*line;
    if (!*line)
        return true;
    if (*line == '#')
        return read_comment(parser, line, err);
    if (header->kind == KIND_UNKNOWN)
        return start_profile(parser, line, err);
    if (header->kind == KIND_CONTENTION && !parser->in_record) {
        int64_t *setting = take_text(&at, "cycles/second=")     ? &header->cycles_per_second
                           : take_text(&at, "sampling period=") ? &header->period
                                                                : NULL;

        if (setting)
            return (take_number(&at, setting) && !*at) || error_set(err, "expected a number after \"=\"");
    }
    return read_record(parser, line, err);
}

/* Symbols go down to the last address, or to the one before it, as Go leaves out runtime.goexit. */
static bool record_is_whole(const struct parser *parser)
{
    size_t count = parser->addresses.count, frames = parser->sample.frames.count;

    for (size_t i = count - MIN(count, 2); frames && i < count; i++)
        if (parser->addresses.items[i] - parser->sample.frames.items[frames - 1].address <= 1)
            return true;
    return !count;
}

/* Gives the first value whose records do not add up to the header's total, or MAX_VALUES. */
static int find_wrong_total(struct parser *parser)
{
    int64_t *totals = parser->header.totals;
    int i = 0;

    if (parser->header.kind == KIND_CONTENTION)
        return MAX_VALUES;
    /* Go adds a byte when nothing has been freed, so that pprof keeps the two columns apart. */
    if (parser->header.kind == KIND_HEAP && totals[ALLOC_BYTES] - 1 == totals[INUSE_BYTES] &&
        parser->sums[ALLOC_BYTES] == parser->sums[INUSE_BYTES])
        totals[ALLOC_BYTES]--;
    while (i < MAX_VALUES && parser->sums[i] == totals[i])
        i++;
    return i;
}

static bool finish(struct parser *parser, struct error *err)
{
    const struct header *header = &parser->header;
    int wrong = find_wrong_total(parser);

    if (header->kind == KIND_UNKNOWN)
        return error_set(err, "cut off within its header");
    if (header->kind == KIND_CONTENTION && !header->cycles_per_second)
        return error_set(err, "cut off before \"cycles/second=\"");
    if (wrong < MAX_VALUES) {
        int64_t sum = parser->sums[wrong], total = header->totals[wrong];

        error_format(err, "%s: the header states a total of %" PRId64 ", but the records add up to %" PRId64,
                     sum > total            ? "damaged"
                     : parser->lines.strays ? "incomplete"
                                            : "cut off",
                     total, sum);
        if (sum > total || !(parser->in_record || parser->reading->builder->profile->samples.count))
            return false;
        reading_warn(parser->reading, "%s", err->message);
    } else if (!parser->after_blank && !parser->lines.cut_at && !record_is_whole(parser)) {
        reading_warn(parser->reading, "may be cut off: the last record lacks some of its symbols");
    }
    if (header->kind == KIND_CONTENTION && header->period > 1 && parser->in_record && !parser->has_odd_count)
        reading_warn(parser->reading,
                     "values are multiplied by the sampling period, as in pprof, but recent "
                     "versions of Go have done so already; fetch without debug=1 to be sure");
    parser->reading->builder->profile->inputs.items[0].period = header->period;
    end_record(parser);
    return true;
}

static bool read_go_text(const struct reading *reading, struct error *err)
{
    struct parser parser = {.reading = reading, .lines.stream = reading->stream};
    bool ok = true;

    for (char *line; ok && (line = lines_next(&parser.lines, err));)
        ok = read_line(&parser, text_trim(line), err) || lines_forgive(&parser.lines, err);
    ok = ok && reading_finish_lines(reading, &parser.lines, err) && finish(&parser, err);
    lines_free(&parser.lines);
    array_free(&parser.addresses);
    array_free(&parser.entries);
    go_sample_free(&parser.sample);
    return ok;
}

static enum claim detect_go_text(const char *head, size_t size)
{
    char *copy = xstrndup(head, size), *rest = copy, *line;

    do
        line = text_trim(text_line_content(strsep(&rest, "\n")));
    while (rest && (!*line || *line == '#'));

    enum kind kind = *line == '#' ? KIND_UNKNOWN : parse_header(line).kind;
    /* C++ heap profiles can have the same header, but no symbols. */
    bool found = kind == KIND_HEAP ? rest && strstr(rest, "\n#") : kind != KIND_UNKNOWN;

    free(copy);
    return claim_sure_if(found);
}

const struct reader go_text_reader = {"Go debug=1 text", detect_go_text, .read = read_go_text,
                                      .has_header = true};
