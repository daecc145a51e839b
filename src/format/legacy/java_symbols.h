/* The table that ends a Java profile: "0x12 NAME (FILE:LINE)" for each number in its stacks. */
#ifndef FORMAT_LEGACY_JAVA_SYMBOLS_H
#define FORMAT_LEGACY_JAVA_SYMBOLS_H

#include "format/legacy/records.h"

/* Reads from `line`, the table's first or NULL, to the end of the input. Then adds the records. */
bool java_symbols_read(struct records *records, char *line, struct lines *lines, struct error *err);

#endif
