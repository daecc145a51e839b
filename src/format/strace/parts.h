/* strace -ff writes a file PREFIX.PID for each thread. The process tree spans them, so they are one input. */
#ifndef FORMAT_STRACE_PARTS_H
#define FORMAT_STRACE_PARTS_H

#include "format/reader.h"

/* In a joined stream, a line of this and a file's name comes before the lines of that file. */
#define STRACE_PART_MARK "strace -ff file: "
/* A line after a file whose compressed data ends early. */
#define STRACE_CUT_MARK "strace -ff file is cut off"

/* Whether the name ends in .PID and the head is strace output without pids. */
bool strace_is_part(const char *name, const char *head, size_t size);
/* 0 unless the name ends in .PID. */
uint32_t strace_pid_in_name(const char *name);

/* A stream of all parts, in any order, which reads as if written by strace -f. */
struct stream strace_join(struct parts parts, size_t limit);

#endif
