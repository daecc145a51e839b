#include "format/perf/heading.h"

#include "format/perf/events.h"

/* So that a number fits 63 bits. */
#define MAX_DIGITS 18
/* Other tools that write this format keep more of a command than the kernel does. */
#define MAX_COMMAND_LENGTH 256
#define MAX_TASK_ID (1 << 22)

/* The columns that perf gives to a field. */
enum { COMMAND_WIDTH = 16, TASK_WIDTH = 5, MODE_WIDTH = 6, PERIOD_WIDTH = 10 };

/* Each take_ function moves on to the next word if this one is of its kind. */
struct cursor {
    const char *line;
    struct perf_word word;
    struct perf_heading heading;
};

static void advance(struct cursor *cursor, unsigned field)
{
    cursor->heading.fields |= field;
    cursor->word = perf_word_at(cursor->word.end);
}

/* Returns the end of the number, or NULL. Perf prints -1 for a task that is gone. */
static const char *scan_number(const char *at, int64_t *number)
{
    const char *start = at;

    if (at[0] == '-' && at[1] == '1') {
        *number = -1;
        return at + 2;
    }
    for (*number = 0; isdigit((unsigned char)*at) && at - start < MAX_DIGITS; at++)
        *number = *number * 10 + (*at - '0');
    return at > start ? at : NULL;
}

/* Without the blank that ends the field before, or the columns of a command that is empty. */
static size_t own_width(const struct cursor *cursor)
{
    struct perf_word word = cursor->word;

    if (word.end - word.width > cursor->line)
        return word.width - 1;
    return word.width > COMMAND_WIDTH + 1 ? word.width - (COMMAND_WIDTH + 1) : word.width;
}

static bool is_time(struct perf_word word)
{
    const char *end = word.start + strspn(word.start, DIGITS ".");

    return *end == ':' && end + 1 == word.end && memchr(word.start, '.', perf_word_length(word));
}

static bool is_event(struct perf_word word)
{
    return perf_word_length(word) > 1 && word.end[-1] == ':' && !text_starts_with(word.start, "insn: ") &&
           !text_starts_with(word.start, "ilen: ") &&
           (isalnum((unsigned char)*word.start) || text_starts_with(word.start, "[unknown]")) &&
           word.start + strspn(word.start, DIGITS ".") + 1 < word.end;
}

static void take_task(struct cursor *cursor, bool expects_task)
{
    struct perf_heading *heading = &cursor->heading;
    const char *end = scan_number(cursor->word.start, &heading->pid);

    heading->tid = heading->pid;
    if (end && *end == '/') {
        end = scan_number(end + 1, &heading->tid);
    } else if (end && own_width(cursor) >= PERIOD_WIDTH) {
        struct perf_word next = perf_word_at(end);

        if (cursor->word.end - cursor->word.width == cursor->line || !(*next.start == '[' || is_time(next)))
            return;
    } else if (!expects_task && own_width(cursor) < TASK_WIDTH) {
        return;
    }
    if (end == cursor->word.end)
        advance(cursor, PERF_TASK);
}

static void take_cpu(struct cursor *cursor)
{
    const char *start = cursor->word.start;
    const char *end = *start == '[' ? scan_number(start + 1, &cursor->heading.cpu) : NULL;

    if (end && *end == ']' && end + 1 == cursor->word.end)
        advance(cursor, PERF_CPU);
}

/* The letters of -F +misc, which perf pads on the right. */
static void take_mode(struct cursor *cursor)
{
    struct perf_word word = cursor->word;
    size_t length = perf_word_length(word);

    if (!length || length >= MODE_WIDTH || strspn(word.start, "KUHGgMESp") != length)
        return;

    struct perf_word next = perf_word_at(word.end);

    if (cursor->heading.fields) {
        advance(cursor, 0);
        cursor->word.width -= MIN((size_t)(next.start - word.end), MODE_WIDTH - length - 1);
    } else if (cursor->heading.command.length && length + (size_t)(next.start - word.end) >= MODE_WIDTH) {
        advance(cursor, 0);
        cursor->word.width -= MODE_WIDTH - length - 1;
    }
}

/* -F +tod */
static void take_date(struct cursor *cursor)
{
    const char *start = cursor->word.start;

    if (perf_word_length(cursor->word) == strlen("2000-01-01") && start[4] == '-' && start[7] == '-' &&
        start[10] && strspn(start + 11, DIGITS ":") == strlen("00:00:00")) {
        advance(cursor, 0);
        cursor->heading.date = (struct perf_text){start, (size_t)(cursor->word.end - start)};
        advance(cursor, 0);
    }
}

static void take_time(struct cursor *cursor)
{
    if (is_time(cursor->word)) {
        cursor->heading.seconds = strtod(cursor->word.start, NULL);
        advance(cursor, PERF_TIME);
    }
}

static bool is_period(const struct cursor *cursor)
{
    const struct perf_heading *heading = &cursor->heading;
    struct perf_word next = perf_word_at(cursor->word.end);
    size_t width = own_width(cursor);
    struct perf_frame frame;

    if (!heading->fields && !heading->command.length && cursor->word.width == COMMAND_WIDTH)
        return false;
    /* In "pool 2 30553", the last number is the task. */
    if (!(heading->fields & ~(unsigned)PERF_TASK) && heading->pid == heading->tid && width < PERIOD_WIDTH &&
        (!heading->fields || (width >= TASK_WIDTH && heading->period <= MAX_TASK_ID)))
        return false;
    /* With no event after it, the number may be an address that happens to have no letters. */
    return is_event(next) || (width < PERF_ADDRESS_WIDTH &&
                              (width == PERIOD_WIDTH || !*next.start || perf_frame_read(next.start, &frame)));
}

static void take_period(struct cursor *cursor)
{
    if (scan_number(cursor->word.start, &cursor->heading.period) == cursor->word.end &&
        cursor->heading.period >= 0 && is_period(cursor))
        advance(cursor, PERF_PERIOD);
}

static void take_event(struct cursor *cursor)
{
    if (is_event(cursor->word)) {
        cursor->heading.event = (struct perf_text){cursor->word.start, perf_word_length(cursor->word) - 1};
        advance(cursor, PERF_EVENT);
    }
}

bool perf_heading_is_distinct(const struct perf_heading *heading)
{
    return (heading->fields & PERF_TIME) || ((heading->fields & PERF_EVENT) && heading->fields != PERF_EVENT);
}

enum likelihood { IMPOSSIBLE, ANY_TEXT, LOOSE, COMMAND_ALONE, EVENT_ALONE, NUMBERS_ALONE, UNTIMED, TIMED };

static enum likelihood take_fields(struct cursor *cursor, bool expects_task)
{
    struct perf_heading *heading = &cursor->heading;
    bool is_task_padded = own_width(cursor) >= TASK_WIDTH;

    take_task(cursor, expects_task);
    take_cpu(cursor);
    take_mode(cursor);
    take_date(cursor);
    take_time(cursor);
    take_period(cursor);
    take_event(cursor);
    heading->rest = cursor->word.end - cursor->word.width;
    if (perf_heading_is_distinct(heading))
        return heading->fields & PERF_TIME ? TIMED : UNTIMED;
    if (!*cursor->word.start || perf_word_is_padded_address(cursor->word)) {
        if (heading->fields)
            return heading->fields == PERF_EVENT ? EVENT_ALONE : NUMBERS_ALONE;
        return heading->command.length <= PERF_MAX_THREAD_NAME ? COMMAND_ALONE : ANY_TEXT;
    }
    return heading->fields && (heading->fields != PERF_TASK || is_task_padded) ? LOOSE : IMPOSSIBLE;
}

/* A command may be empty, or hold spaces and numbers, so it ends where the rest makes the most sense. */
bool perf_heading_read(const char *line, bool expects_task, struct perf_heading *heading)
{
    struct perf_word word = perf_word_at(line);
    struct perf_text command = {word.start, 0};
    enum likelihood best = IMPOSSIBLE;

    while (command.length < MAX_COMMAND_LENGTH) {
        struct cursor cursor = {line, word, {.command = command, .event = {"", 0}}};
        enum likelihood likelihood = take_fields(&cursor, expects_task);

        if (likelihood > best) {
            best = likelihood;
            *heading = cursor.heading;
        }
        if (best == TIMED || !*word.start || perf_word_is_padded_address(word))
            break;
        command.length = (size_t)(word.end - command.start);
        word = perf_word_at(word.end);
    }
    return best != IMPOSSIBLE;
}

bool perf_heading_frame(const struct perf_heading *heading, struct perf_frame *frame)
{
    return *heading->rest && perf_frame_find(heading->rest, perf_event_is_tracepoint(heading->event), frame);
}
