#include "format/perf/frame.h"

/* The parenthesis that the last one closes, if it starts a word. Symbols and paths have their own. */
static const char *find_object(const char *start, const char *end)
{
    size_t depth = 0;

    if (end == start || end[-1] != ')')
        return NULL;
    for (const char *at = end; at-- > start;) {
        depth += *at == ')';
        if (*at == '(' && --depth == 0)
            return at == start || isblank((unsigned char)at[-1]) ? at : NULL;
    }
    return NULL;
}

static uint64_t read_hex(const char *start, const char *end)
{
    uint64_t number = 0;

    for (const char *at = start; at < end; at++)
        number = number << 4 | (uint64_t)perf_hex_digit(*at);
    return number;
}

static struct perf_text split_offset(const char *start, const char *end, uint64_t *offset)
{
    const char *digits = end;

    while (digits > start && perf_hex_digit(digits[-1]) >= 0)
        digits--;
    if (digits - start >= 3 && memcmp(digits - 3, "+0x", 3) == 0) {
        *offset = read_hex(digits, end);
        end = digits - 3;
    }
    return (struct perf_text){start, (size_t)(end - start)};
}

static struct perf_frame split_frame(struct perf_word address, const char *end)
{
    const char *symbol = MIN(address.end + strspn(address.end, BLANKS), end);
    const char *object = find_object(symbol, end);
    struct perf_frame frame = {
        read_hex(address.start, address.end), {"", 0}, {"", 0}, PERF_NO_OFFSET, PERF_NO_OFFSET};

    if (object) {
        frame.object = split_offset(object + 1, end - 1, &frame.object_offset);
        for (end = object; end > symbol && isblank((unsigned char)end[-1]);)
            end--;
    }
    frame.symbol = split_offset(symbol, end, &frame.symbol_offset);
    return frame;
}

bool perf_frame_read(const char *line, struct perf_frame *frame)
{
    struct perf_word address = perf_word_at(line);

    if (!perf_word_is_address(address))
        return false;
    *frame = split_frame(address, address.end + strlen(address.end));
    return true;
}

bool perf_frame_has_file(const struct perf_frame *frame)
{
    const char *object = frame->object.start;

    return *object == '[' || memchr(object, '/', frame->object.length) || perf_frame_is_inlined(frame);
}

bool perf_frame_is_inlined(const struct perf_frame *frame)
{
    return *frame->object.start == 'i' && text_starts_with(frame->object.start, "inlined)");
}

/* Registers, an instruction's length, bytes or text, instructions per cycle, and where a branch leads. */
static bool is_labelled_trailer(struct perf_word word)
{
    const char *start = word.start;

    return ((*start == 'A' || *start == 'i' || *start == 'I') &&
            (text_starts_with(start, "ABI:") || text_starts_with(start, "ilen: ") ||
             text_starts_with(start, "insn: ") || text_starts_with(start, "IPC: "))) ||
           (word.start - (word.end - word.width) >= 2 && start[-1] == '\t' && start[-2] == '\t') ||
           (*start == '=' && start[1] == '>' && perf_word_is_padded_address(perf_word_at(start + 2)));
}

/* A physical address, the size of a page, or a branch: FROM/TO/P/-/-/CYCLES. */
static bool is_bare_trailer(struct perf_word word)
{
    const char *unit = word.start + strspn(word.start, DIGITS);
    size_t length = perf_word_length(word);

    return (word.width == PERF_ADDRESS_WIDTH && length < PERF_ADDRESS_WIDTH && perf_word_is_address(word)) ||
           (unit > word.start && unit + 1 == word.end && strchr("BKMG", *unit)) ||
           (length == 3 && text_starts_with(word.start, "N/A")) || memmem(word.start, length, "/-/-/", 5);
}

const char *perf_frame_find_trailer(const char *text)
{
    for (struct perf_word word; *(word = perf_word_at(text)).start; text = word.end)
        if (is_labelled_trailer(word) || is_bare_trailer(word))
            break;
    return text;
}

/* Other programs than perf do not pad. A symbol such as "add" is no address, since no symbol follows it. */
static struct perf_word find_unpadded_address(const char *fields)
{
    struct perf_word found = {0};

    for (struct perf_word word = perf_word_at(fields), next; *word.start; word = next) {
        next = perf_word_at(word.end);
        if (perf_word_is_address(word) && (!found.start || !strchr("(>", *next.start)))
            found = word;
    }
    return found;
}

bool perf_frame_find(const char *fields, bool is_tracepoint, struct perf_frame *frame)
{
    struct perf_word address = {0}, first = perf_word_at(fields);

    /* The address of the data, its source and its weight come first, and look the same. */
    for (struct perf_word word = first; *word.start && !(address.start && is_labelled_trailer(word));
         word = perf_word_at(word.end))
        if (perf_word_is_padded_address(word))
            address = word;

    bool is_padded = address.start;

    if (!is_padded && !(address = find_unpadded_address(fields)).start)
        return false;
    *frame = split_frame(address, perf_frame_find_trailer(address.end));
    if (perf_frame_has_file(frame))
        return true;
    /* A tracepoint's own fields are any text. */
    return is_tracepoint ? is_padded && !memchr(frame->symbol.start, ' ', frame->symbol.length)
                         : is_padded || address.start == first.start;
}
