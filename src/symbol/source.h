/* Finds and reads the source files that a profile names. */
#ifndef SYMBOL_SOURCE_H
#define SYMBOL_SOURCE_H

#include "base/error.h"
#include "base/text.h"

/*
 * The rest of the path after a prefix from `trim_path`. Without one, after the name of a folder in
 * `source_path`. Both are lists, separated by colons.
 */
const char *source_trim(const char *path, const char *trim_path, const char *source_path);

struct source_file {
    char *path; /* where it was found */
    text_buffer text;
    ARRAY(char *) lines; /* without their endings */
};

/* Takes a trimmed path. The error says where it looked. */
bool source_open(struct source_file *file, const char *path, const char *source_path, struct error *err);
void source_close(struct source_file *file);
/* A new string for a file that source_open does not find: what to set, and the places that it tries. */
char *source_explain_missing(const char *path, const char *source_path);

/* Counts from 1. NULL outside the file. */
static inline const char *source_line(const struct source_file *file, int64_t number)
{
    return number >= 1 && (uint64_t)number <= file->lines.count ? file->lines.items[number - 1] : NULL;
}

#endif
