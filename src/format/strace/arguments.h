/* What the arguments of a call tell. */
#ifndef FORMAT_STRACE_ARGUMENTS_H
#define FORMAT_STRACE_ARGUMENTS_H

#include "format/strace/line.h"

/* These replace the buffer's text, and leave it empty if there is nothing to tell. */
void strace_find_path(const struct strace_line *call, text_buffer *path);
void strace_find_program(const struct strace_line *exec, text_buffer *path);

bool strace_starts_thread(const struct strace_line *clone);

#endif
