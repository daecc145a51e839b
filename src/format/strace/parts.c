#include "format/strace/parts.h"

#include "base/path.h"
#include "format/strace/detect.h"
#include "format/strace/line.h"
#include "format/text_reading.h"

uint32_t strace_pid_in_name(const char *name)
{
    const char *dot = strrchr(name, '.'), *digits = dot ? dot + 1 : "";

    return *digits == '0' || digits[strspn(digits, DIGITS)] ? 0 : strace_take_pid(&digits, NULL);
}

/* strace.1 and strace.2 are more likely two runs. A higher pid may differ because of a pid namespace. */
static bool is_serial_number(uint32_t pid, const char *head, size_t size)
{
    const char *call = pid < 300 ? memmem(head, size, "set_tid_address(", strlen("set_tid_address(")) : NULL;
    char *copy = call ? xstrndup(call, size - (size_t)(call - head)) : NULL, *rest = copy;
    struct strace_line line;
    bool differs = copy && strace_parse_line(strsep(&rest, "\r\n"), &line) && line.other_pid != pid;

    free(copy);
    return differs;
}

bool strace_is_part(const char *name, const char *head, size_t size)
{
    uint32_t pid = strace_pid_in_name(name);

    return pid && strace_detect(head, size) == STRACE_WITHOUT_PIDS && !is_serial_number(pid, head, size);
}

struct join {
    struct parts parts;
    struct stream *part; /* NULL between two */
};

static bool read_joined(void *context, uint8_t *into, size_t *got, const struct progress *progress,
                        struct error *err)
{
    struct join *join = context;
    const char *name;

    if (join->part && !stream_want_until_cut(join->part, 1, err))
        return false;
    if (join->part && stream_available(join->part)) {
        *got = MIN(stream_available(join->part), STREAM_CHUNK);
        memcpy(into, join->part->at, *got);
        join->part->at += *got;
        return true;
    }
    if (join->part && join->part->is_cut) {
        *got = (size_t)snprintf((char *)into, STREAM_CHUNK, "\n" STRACE_CUT_MARK "\n");
        join->part = NULL;
        return true;
    }
    *got = 0;
    join->part = NULL;
    if (!join->parts.next(join->parts.context, &join->part, &name, err))
        return false;
    if (join->part) {
        char *shown = text_escaped(path_base(name));
        size_t excess = strlen(shown) - MIN(strlen(shown), STREAM_CHUNK / 2);

        /* The part before may lack its last newline. */
        *got = (size_t)snprintf((char *)into, STREAM_CHUNK, "\n" STRACE_PART_MARK "%s\n", shown + excess);
        free(shown);
    }
    return true;
}

struct stream strace_join(struct parts parts, size_t limit)
{
    struct join *join = xcalloc(1, sizeof *join);

    join->parts = parts;
    return stream_over((struct stream_source){read_joined, free, join}, limit);
}
