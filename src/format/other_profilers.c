#include "format/other_profilers.h"

#include "format/json_formats.h"
#include "format/text_reading.h"

/* So many lines of a header are looked at. */
#define MAX_HEADER 32

static bool begins(const char *head, size_t size, const char *text)
{
    return size >= strlen(text) && memcmp(head, text, strlen(text)) == 0;
}

static bool is_one_of(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

/* Whether the head is of a JSON object with one of these members first. */
static bool opens_with(const char *head, size_t size, const char *const *members)
{
    const char *quote = json_begins(head, size) ? memchr(head, '"', size) : NULL;

    for (; quote && *members && !memchr(head, '[', (size_t)(quote - head)); members++)
        if (begins(quote, size - (size_t)(quote - head), *members))
            return true;
    return false;
}

/* Gecko's own form may begin with more libraries than the head holds. */
static bool is_firefox(const char *head, size_t size)
{
    static const char *const members[] = {"\"meta\"", "\"libs\"", "\"counters\"", "\"pages\"", NULL};

    return opens_with(head, size, members) && !head_mentions(head, size, "\"traceEvents\"") &&
           (head_mentions(head, size, "\"preprocessedProfileVersion\"") ||
            head_mentions(head, size, "\"breakpadId\"") || head_mentions(head, size, "\"stackTable\"") ||
            (head_mentions(head, size, "\"stackwalk\"") && head_mentions(head, size, "\"interval\"")));
}

/* Lines "key: value" and comments, among them "events:". Cachegrind's have no line that names the format. */
static bool is_callgrind(const char *head, size_t size)
{
    static const char *const keys[] = {"version:", "creator:", "pid:",       "cmd:", "part:", "thread:",
                                       "desc:",    "event:",   "positions:", "====", "#"};
    char *copy = xstrndup(head, size), *rest = copy;
    bool is_header = true, is_found = false;

    for (size_t lines = 0; rest && is_header && !is_found && lines < MAX_HEADER; lines++) {
        const char *line = text_line_content(strsep(&rest, "\n"));

        is_found = text_equal(line, "# callgrind format") ||
                   (text_starts_with(line, "events:") && rest && strstr(rest, "fn="));
        is_header = !*line;
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            is_header |= text_starts_with(line, keys[i]);
    }
    free(copy);
    return is_found;
}

static bool is_xdebug(const char *head, size_t size)
{
    return is_callgrind(head, size) && head_mentions(head, size, "creator: xdebug");
}

/* Python's marshal: a dictionary whose first key is a tuple of three, from a string on. Any type may have its
 * top bit set. */
static bool is_pstats(const char *head, size_t size)
{
    size_t item = size < 8 || (head[0] & 0x7f) != '{'                               ? 0
                  : (head[1] & 0x7f) == ')' && head[2] == 3                         ? 3
                  : (head[1] & 0x7f) == '(' && memcmp(head + 2, "\3\0\0\0", 4) == 0 ? 6
                                                                                    : 0;

    return item && is_one_of((char)(head[item] & 0x7f), "zZaAust");
}

/* Ruby's Marshal of a hash, or the same as JSON. */
static bool is_stackprof(const char *head, size_t size)
{
    static const char *const members[] = {"\"version\"", "\"mode\"", NULL};

    if (begins(head, size, "\4\b{"))
        return head_mentions(head, size, "missed_samples");
    return opens_with(head, size, members) && head_mentions(head, size, "\"missed_samples\"") &&
           head_mentions(head, size, "\"frames\"");
}

/* "v VERSION FORMAT" in hexadecimal, and then more lines that begin with a letter for their kind. */
static bool is_heaptrack(const char *head, size_t size)
{
    char *copy = xstrndup(head, MIN(size, 64));
    const char *line = text_line_content(copy);
    size_t end = text_starts_with(line, "v ") ? 2 + strspn(line + 2, HEX_DIGITS " ") : 0;
    const char *next = line + end + strspn(line + end, "\r\n");
    bool is_found =
        end >= strlen("v 10000") && next > line + end && is_one_of(*next, "XxI") && next[1] == ' ';

    free(copy);
    return is_found;
}

static bool is_bpftrace_json(const char *head, size_t size)
{
    return begins(head, size, "{\"type\": \"attached_probes\"") ||
           begins(head, size, "{\"type\": \"map\", \"data\": {\"@");
}

static const struct {
    bool (*detect)(const char *head, size_t size);
    const char *advice;
} profilers[] = {
    {is_firefox,
     "a Firefox Profiler (Gecko) profile, as Firefox and samply write, which pproftui does not read; "
     "record with `perf record -g` and open perf.data, or for a web page save a trace in Chrome's DevTools"},
    {is_xdebug,
     "an Xdebug profile in callgrind format, which has no whole stacks and pproftui does not read; with "
     "Xdebug "
     "3.3 or later, record with xdebug.mode=trace and xdebug.trace_format=3, and open those folded stacks"},
    {is_callgrind, "a callgrind or cachegrind profile, which has no whole stacks and pproftui does not read; "
                   "record with `perf record -g` and open perf.data, or view this file in KCachegrind"},
    {is_pstats,
     "Python's pstats, as cProfile writes, which has no whole stacks and pproftui does not read; record with "
     "`py-spy record -f speedscope -o profile.json -- python PROGRAM` and open that"},
    {is_stackprof, "a Ruby stackprof profile, which pproftui does not read; convert it with `stackprof "
                   "--stackcollapse FILE >stacks.folded`, which needs a recording made with `raw: true`"},
    {is_heaptrack,
     "a heaptrack recording, which pproftui does not read; convert it with `heaptrack_print FILE -F "
     "stacks.folded`, adding `--flamegraph-cost-type peak` or `leaked` for bytes"},
    {is_bpftrace_json,
     "bpftrace's JSON output, which pproftui does not read; run bpftrace without `-f json`"},
};

const char *other_profiler_advice(const char *head, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(profilers); i++)
        if (profilers[i].detect(head, size))
            return profilers[i].advice;
    return NULL;
}
