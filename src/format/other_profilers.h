/* The files of profilers that no reader opens. */
#ifndef FORMAT_OTHER_PROFILERS_H
#define FORMAT_OTHER_PROFILERS_H

#include <stddef.h>

/* From the first bytes: what the file is, and how to get one that opens. NULL if it is none of them. */
const char *other_profiler_advice(const char *head, size_t size);

#endif
