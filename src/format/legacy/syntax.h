/* What the text formats here have in common. */
#ifndef FORMAT_LEGACY_SYNTAX_H
#define FORMAT_LEGACY_SYNTAX_H

#include "format/legacy/records.h"
#include "format/text_reading.h"

/* For detectors: whether `test` holds for one of the first `count` lines, blanks and comments aside. */
bool legacy_head_has(const char *head, size_t size, size_t count, bool (*test)(const char *line));

/* The next line that is neither blank nor a comment, trimmed. */
char *legacy_next_line(struct lines *lines, struct error *err);

typedef bool legacy_line_fn(void *parser, const char *line, struct error *err);
/* Gives one line to `read_line`. A stray is skipped, with the record that it began. */
bool legacy_read_line(struct records *records, struct lines *lines, legacy_line_fn *read_line, void *parser,
                      const char *line, struct error *err);
/* Gives each line to `read_line` up to the memory map, then reads that, and adds and frees the records. */
bool legacy_read_native(struct records *records, legacy_line_fn *read_line, void *parser, struct error *err);

/* "@ 0x12 0x34" to the end of the line. Each address, less `back`, joins the last record. */
bool legacy_take_stack(const char *at, struct records *records, uint64_t back);
/* "NAME = NUMBER", as a whole line. */
bool legacy_take_setting(const char *line, const char *name, int64_t *number);
/* Acts on "ms since reset = N" or "sampling period = N". False for any other line. */
bool legacy_take_timing(const char *line, struct profile *profile);

#endif
