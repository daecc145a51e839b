#include "format/strace/line.h"

#include <ctype.h>

#include "format/text_reading.h"

#define UPPER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define MAX_WORD 40

bool strace_is_among(struct strace_text text, const char *words)
{
    char word[MAX_WORD + 3] = " ";

    if (text.length > MAX_WORD)
        return false;
    memcpy(word + 1, text.start, text.length);
    word[text.length + 1] = ' ';
    return strstr(words, word) != NULL;
}

uint32_t strace_take_pid(const char **at, struct strace_text *command)
{
    const char *end = *at;
    int64_t pid;

    if (!take_number(&end, &pid) || !pid || pid > MAX_PID || *end == '.' || *end == ':')
        return 0;
    if (*end == '<') {
        size_t length = strcspn(end + 1, "<>");

        if (end[1 + length] != '>')
            return 0;
        if (command)
            *command = (struct strace_text){end + 1, length};
        end += length + 2;
    }
    *at = end;
    return (uint32_t)pid;
}

static bool take_seconds(const char **at, int64_t *nanos, bool *has_fraction)
{
    if (!take_number(at, nanos) || *nanos > MAX_SECONDS)
        return false;
    *has_fraction = **at == '.';
    *nanos = *nanos * NANOS_PER_SECOND + (*has_fraction ? take_fraction(at) : 0);
    return true;
}

static void take_time(const char **cursor, struct strace_line *line)
{
    const char *at = *cursor;
    int64_t hours, minutes, nanos;
    bool of_day = take_number(&at, &hours) && take_text(&at, ":") && take_number(&at, &minutes) &&
                  take_text(&at, ":") && hours < 24 && minutes < 60;

    at = of_day ? at : *cursor;
    if (!take_seconds(&at, &nanos, &line->has_fraction) || *at != ' ')
        return;
    if (of_day) {
        line->time = nanos + (hours * 60 + minutes) * 60 * NANOS_PER_SECOND;
        line->clock = SINCE_MIDNIGHT;
    } else {
        line->time = nanos;
        line->clock = nanos / NANOS_PER_SECOND > MAX_PID ? SINCE_EPOCH : SINCE_START;
    }
    *cursor = at;
}

/* The columns of -r beside -t, of -n and of -i. */
static void skip_column(const char **cursor, const char *open, const char *content, const char *close)
{
    const char *at = *cursor;

    if (!take_text(&at, open))
        return;
    at += strspn(at, content);
    if (take_text(&at, close))
        *cursor = at;
}

/* What follows ") = ". A result that is cut short does not pass. */
static bool read_result(const char *at, const char *end, struct strace_line *line)
{
    const char *value = at;
    bool unknown = *at == '?', negative = *at == '-';

    if (!unknown && !isdigit((unsigned char)at[negative]))
        return false;
    at += 1 + strspn(at + 1, unknown ? "" : HEX_DIGITS "x");
    if ((unknown || negative) && text_starts_with(at, " E")) {
        size_t length = strspn(at + 1, UPPER_CASE DIGITS "_");

        if (!text_starts_with(at + 1 + length, " ("))
            return false;
        line->error = (struct strace_text){at + 1, length};
    } else if (negative && text_starts_with(at, " (errno ")) {
        line->error = (struct strace_text){at + 2, strcspn(at + 2, ")")};
    } else if (at != end && *at != '<' && !text_starts_with(at, " (") && !text_starts_with(at, " /* ") &&
               !text_starts_with(at, " <unavailable>")) {
        return false;
    }
    line->ending = unknown && !line->error.length ? STRACE_NO_RETURN : STRACE_RETURNED;
    line->other_pid = strace_take_pid(&value, NULL);
    if (line->other_pid && take_text(&value, "/*")) /* --pidns-translation */
        line->other_pid = strace_take_pid(&value, NULL);
    return true;
}

static bool ends_with(const char *text, const char *end, const char *suffix)
{
    size_t length = strlen(suffix);

    return (size_t)(end - text) >= length && memcmp(end - length, suffix, length) == 0;
}

/* The start of the path of -y that ends just before `end`, or else `end`. Within one, < and > are escaped. */
static const char *find_last_path(const char *text, const char *end)
{
    const char *open = end;

    if (ends_with(text, end, "(deleted)"))
        open -= strlen("(deleted)");
    if (!ends_with(text, open, ">"))
        return end;
    /* -yy adds <char 1:3> to a device. */
    for (int depth = ends_with(text, open, ">>") ? 2 : 1; depth && open; depth--)
        open = memrchr(text, '<', (size_t)(open - text));
    return open && open > text && isdigit((unsigned char)open[-1]) && open[1] == '/' ? open : end;
}

/* Works from the end, since the program's own output may have landed among the arguments. */
static void read_ending(const char *text, struct strace_line *line)
{
    const char *end = text + strlen(text), *mark = memrchr(text, '<', (size_t)(end - text));
    int64_t duration = NO_DURATION;

    if (mark && (mark == text || mark[-1] == ' ')) {
        const char *at = mark + 1;
        bool has_fraction;

        if (text_equal(at, "unfinished ...>") || text_equal(at, "detached ...>") ||
            (text_starts_with(at, "pid changed to ") && end[-1] == '>')) {
            line->ending = STRACE_UNFINISHED;
            return;
        }
        if (take_seconds(&at, &duration, &has_fraction) && text_equal(at, ">"))
            end = mark - (mark > text);
        else
            duration = NO_DURATION;
    }

    const char *path = find_last_path(text, end);

    for (const char *equals = path; (equals = memrchr(text, '=', (size_t)(equals - text)));) {
        const char *before = equals;

        while (before > text && before[-1] == ' ')
            before--;
        if (before == equals || before == text || before[-1] != ')' || equals[1] != ' ')
            continue;
        /* With a quote after it, this was inside a string, unless -yy names a socket there. */
        if ((!memchr(equals, '"', (size_t)(path - equals)) || strstr(equals, "\"]>")) &&
            read_result(equals + 2, end, line))
            line->duration = duration;
        return;
    }
}

bool strace_parse_rest(const char *text, struct strace_line *line)
{
    *line = (struct strace_line){.time = NO_TIME, .kind = STRACE_RESUMED, .duration = NO_DURATION};
    read_ending(text, line);
    return line->ending != STRACE_BROKEN_OFF;
}

static bool read_call(const char *at, struct strace_line *line)
{
    bool resumed = take_text(&at, "<... ");
    const char *opening = resumed ? " resumed>" : "(";
    size_t length = 0;

    while (islower((unsigned char)at[length]) || isdigit((unsigned char)at[length]) || at[length] == '_')
        length++;
    if (text_starts_with(at, "???")) /* the process died as it entered the call */
        length = 3;
    if (length < 3 || length > MAX_WORD || isdigit((unsigned char)*at) ||
        !text_starts_with(at + length, opening))
        return false;
    line->kind = resumed ? STRACE_RESUMED : STRACE_CALL;
    line->name = (struct strace_text){at, length};
    line->arguments = at + length + strlen(opening);
    read_ending(line->arguments, line);
    return true;
}

static bool read_notice(const char *at, struct strace_line *line)
{
    if (take_text(&at, "+++ superseded by execve in pid")) {
        line->kind = STRACE_SUPERSEDED;
        line->other_pid = strace_take_pid(&at, NULL);
        return line->other_pid != 0;
    }
    if (text_starts_with(at, "+++ exited with ") || text_starts_with(at, "+++ killed by ")) {
        line->kind = STRACE_EXIT;
        return true;
    }
    line->kind = STRACE_SIGNAL;
    if (text_starts_with(at, "--- SIGCHLD {") && strstr(at, "si_code=CLD_")) {
        const char *child = strstr(at, "si_pid=");

        if (child && take_text(&child, "si_pid="))
            line->other_pid = strace_take_pid(&child, NULL);
    }
    return text_starts_with(at, "--- SIG") || text_starts_with(at, "--- stopped by ");
}

bool strace_parse_line(const char *text, struct strace_line *line)
{
    bool bracketed = take_text(&text, "[pid ");

    *line = (struct strace_line){.time = NO_TIME, .duration = NO_DURATION};
    line->pid = strace_take_pid(&text, &line->command);
    if (bracketed ? !line->pid || !take_text(&text, "]") : line->pid && *text != ' ')
        return false;
    take_time(&text, line);
    skip_column(&text, "(+", " ." DIGITS, ")");
    skip_column(&text, "[", " " DIGITS, "]");
    skip_column(&text, "[", "?" HEX_DIGITS, "]");
    text += strspn(text, BLANKS);
    return *text == '+' || *text == '-' ? read_notice(text, line) : read_call(text, line);
}

/* "/lib/libc.so.6(write+0x14) [0xf8354]"; a C++ name has brackets of its own. */
bool strace_parse_frame(const char *text, struct strace_frame *frame)
{
    const char *open = strchr(text, '('), *close = open ? strstr(open, ") [0x") : NULL;

    if (!close)
        return false;

    const char *offset = memrchr(open, '+', (size_t)(close - open)), *address = close + strlen(") [");

    frame->object = (struct strace_text){text, (size_t)(open - text)};
    frame->function = (struct strace_text){open + 1, (size_t)((offset ? offset : close) - open - 1)};
    return take_address(&address, &frame->address);
}
