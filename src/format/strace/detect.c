#include "format/strace/detect.h"

#include "format/strace/line.h"
#include "format/strace/parts.h"
#include "format/text_reading.h"

/* So many of these calls settle it, however much the program printed between them. */
#define ENOUGH_COMMON_CALLS 3
#define COMMON_CALLS " read write open openat close mmap brk futex wait4 poll epoll_wait epoll_pwait "
#define SUMMARY_COLUMNS " % time seconds usecs/call calls errors syscall shortest longest "

bool strace_is_summary_heading(const char *text)
{
    size_t words = 0;

    for (const char *at = text; *(at += strspn(at, BLANKS)); words++) {
        struct strace_text word = {at, strcspn(at, BLANKS)};

        if (!strace_is_among(word, SUMMARY_COLUMNS))
            return false;
        at += word.length;
    }
    return words > 1 && strstr(text, "syscall");
}

enum strace_form strace_detect(const char *head, size_t size)
{
    char *copy = xstrndup(head, size), *rest = copy;
    size_t ours = 0, others = 0, common = 0;
    bool has_pids = false, has_summary = false;

    while (rest) {
        char *text = text_trim(text_line_content(strsep(&rest, "\n")));
        struct strace_line line;

        if (text_starts_with(text, STRACE_PART_MARK) || text_starts_with(text, "strace: Process ")) {
            ours++;
        } else if (strace_parse_line(text, &line)) {
            bool is_call = line.kind == STRACE_CALL, is_whole = !is_call || line.ending != STRACE_BROKEN_OFF;
            bool starts_program = is_call && (text_starts_with(line.name.start, "execve(\"") ||
                                              text_starts_with(line.name.start, "execve(pathname=\""));
            bool is_common = is_call && strace_is_among(line.name, COMMON_CALLS);

            has_pids |= line.pid != 0;
            common += starts_program && !others ? ENOUGH_COMMON_CALLS : is_common && is_whole;
            /* All that a process which hangs may leave is the start of one call. */
            ours += is_whole || (is_common && !rest && !strchr(text, ')'));
        } else if (*text && *text != '>' && !text_starts_with(text, "strace: ")) {
            has_summary |= strace_is_summary_heading(text);
            others += !has_summary;
        }
    }
    free(copy);
    if (ours > others || common >= ENOUGH_COMMON_CALLS)
        return has_pids ? STRACE_WITH_PIDS : STRACE_WITHOUT_PIDS;
    return has_summary ? STRACE_SUMMARY : NOT_STRACE;
}

bool strace_is_dense(const char *head, size_t size)
{
    char *copy = xstrndup(head, size), *rest = copy;
    size_t lines = 0, calls = 0;

    for (const char *line; (line = strsep(&rest, "\n"));) {
        lines += *line && !text_starts_with(line, " > ") && !text_starts_with(line, STRACE_PART_MARK);
        calls += (strchr(line, ')') && strstr(line, " = ")) || strstr(line, "<unfinished ");
    }
    free(copy);
    return calls * 3 >= lines;
}
