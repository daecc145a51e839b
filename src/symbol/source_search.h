/* Where on this machine the file is that a profile recorded on another. */
#ifndef SYMBOL_SOURCE_SEARCH_H
#define SYMBOL_SOURCE_SEARCH_H

#include "base/text.h"

#define MAX_SOURCE_SIZE (64 << 20)

/* A new string, or NULL. Describes each place that it tries in `places`. */
char *source_search(const char *path, const char *source_path, text_buffer *places);
/* Whether the path is that of a file in Go's standard library. */
bool source_is_gos_own(const char *path);

#endif
