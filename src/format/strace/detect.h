/* Tells the output of strace from other text. */
#ifndef FORMAT_STRACE_DETECT_H
#define FORMAT_STRACE_DETECT_H

#include "base/memory.h"

enum strace_form { NOT_STRACE, STRACE_SUMMARY, STRACE_WITHOUT_PIDS, STRACE_WITH_PIDS };

enum strace_form strace_detect(const char *head, size_t size);
/* Whether calls make up much of it. A document may quote a few, and the traced program may print between. */
bool strace_is_dense(const char *head, size_t size);
/* Whether the line names the columns of the table that -c and -C print. */
bool strace_is_summary_heading(const char *text);

#endif
