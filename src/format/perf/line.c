#include "format/perf/line.h"

#include <ctype.h>

#include "format/text_reading.h"

/* So that a number fits 63 bits. */
#define MAX_DIGITS 18
/* The kernel keeps 15 bytes of a command, but other tools that write this format keep more. */
#define MAX_COMMAND_LENGTH 256

/* Each take_ function moves the cursor to the next word if this one is of its kind. */
static bool end_word(const char **cursor, const char *end)
{
    if (*end && !isblank((unsigned char)*end))
        return false;
    *cursor = end + strspn(end, BLANKS);
    return true;
}

/* Returns the end of the number, or NULL. Perf prints -1 for a task that is gone. */
static const char *scan_number(const char *at, int64_t *number)
{
    size_t length = text_starts_with(at, "-1") ? 2 : strspn(at, DIGITS);

    if (!length || length > MAX_DIGITS)
        return NULL;
    *number = strtoll(at, NULL, 10);
    return at + length;
}

static bool take_task(const char **cursor, struct perf_heading *heading)
{
    const char *end = scan_number(*cursor, &heading->pid);

    heading->tid = heading->pid;
    if (end && *end == '/')
        end = scan_number(end + 1, &heading->tid);
    return end && end_word(cursor, end);
}

static int64_t take_cpu(const char **cursor)
{
    int64_t cpu;
    const char *end = **cursor == '[' ? scan_number(*cursor + 1, &cpu) : NULL;

    return end && *end == ']' && end_word(cursor, end + 1) ? cpu : -1;
}

static double take_time(const char **cursor)
{
    const char *start = *cursor, *end = start + strspn(start, DIGITS ".");

    return memchr(start, '.', (size_t)(end - start)) && *end == ':' && end_word(cursor, end + 1)
               ? strtod(start, NULL)
               : -1;
}

static int64_t take_period(const char **cursor)
{
    int64_t period;
    const char *end = scan_number(*cursor, &period);

    return end && end_word(cursor, end) ? period : -1;
}

static struct perf_text take_event(const char **cursor)
{
    const char *start = *cursor;
    size_t length = strcspn(start, BLANKS);
    bool is_event = length > 1 && start[length - 1] == ':' && isalpha((unsigned char)*start) &&
                    end_word(cursor, start + length);

    return (struct perf_text){start, is_event ? length - 1 : 0};
}

static bool read_fields(const char *at, bool timed, struct perf_heading *heading)
{
    if (!take_task(&at, heading))
        return false;
    heading->cpu = take_cpu(&at);
    heading->seconds = take_time(&at);

    const char *after_time = at;
    struct perf_frame frame;

    heading->period = take_period(&at);
    heading->event = take_event(&at);
    /* With no event after it, the number may be an address that happens to have no letters. */
    if (!heading->event.length && *at && !perf_line_frame(at, &frame)) {
        heading->period = -1;
        at = after_time;
    }
    heading->rest = at;
    return timed ? heading->seconds >= 0 : heading->event.length > 0;
}

/* A command may hold spaces and numbers, so it ends where the rest of the line makes sense. */
static bool find_fields(const char *line, bool timed, struct perf_heading *heading)
{
    for (const char *at = line; *at && at - line < MAX_COMMAND_LENGTH;) {
        at += strcspn(at, BLANKS);
        heading->command = (struct perf_text){line, (size_t)(at - line)};
        at += strspn(at, BLANKS);
        if (read_fields(at, timed, heading))
            return true;
    }
    return false;
}

bool perf_line_heading(const char *line, struct perf_heading *heading)
{
    *heading = (struct perf_heading){0};
    return find_fields(line, true, heading) || find_fields(line, false, heading);
}

/* The parenthesis that the line's last one closes, if it starts a word. Symbols and paths have their own. */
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

bool perf_line_frame(const char *line, struct perf_frame *frame)
{
    size_t digits = strspn(line, HEX_DIGITS);
    const char *symbol;

    if (!digits || digits > 16 || !end_word(&symbol, line + digits))
        return false;

    const char *end = symbol + strlen(symbol), *object = find_object(symbol, end);

    *frame = (struct perf_frame){.address = strtoull(line, NULL, 16), .object = {"", 0}};
    if (object) {
        frame->object = (struct perf_text){object + 1, (size_t)(end - object) - 2};
        for (end = object; end > symbol && isblank((unsigned char)end[-1]);)
            end--;
    }

    const char *plus = memrchr(symbol, '+', (size_t)(end - symbol));

    if (plus && text_starts_with(plus, "+0x") && plus + 3 + strspn(plus + 3, HEX_DIGITS) == end)
        end = plus;
    frame->symbol = (struct perf_text){symbol, (size_t)(end - symbol)};
    return true;
}
