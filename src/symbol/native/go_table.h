/*
 * The table by which Go's runtime names its own frames, and which no stripping removes: .gopclntab, as
 * Go 1.18 and later write it. Its addresses are the linker's.
 */
#ifndef SYMBOL_NATIVE_GO_TABLE_H
#define SYMBOL_NATIVE_GO_TABLE_H

#include "base/error.h"
#include "base/memory.h"

#define GO_TABLE_DAMAGED "its Go line table is damaged"

/* A part of a program, as it is loaded. */
struct region {
    uint64_t address;
    const uint8_t *bytes;
    size_t size;
};

struct go_image {
    ARRAY(struct region) segments;
    struct region variables; /* with their pointers relocated */
    unsigned word_size;
    bool big_endian;
};

struct go_function {
    uint64_t start, end;
    const char *name;
};

/* Its strings are in the image. */
struct go_call {
    const char *function, *file;
    int32_t line, start_line;
};

typedef ARRAY(struct go_call) go_call_list;

struct go_table {
    const struct go_image *image;
    const struct go_layout *layout;
    struct region names, units, files, steps, functions, trees;
    uint64_t text;
    uint32_t function_count, instruction_size;
    bool is_damaged; /* a search came upon something impossible, and so found nothing */
};

/* Borrows the image, and holds nothing to free. */
bool go_table_open(struct go_table *table, const struct go_image *image, struct error *err);
bool go_table_function(struct go_table *table, uint64_t address, struct go_function *out);
/* Replaces `calls` with those at the address, inlined callees first. False if there are none. */
bool go_table_calls(struct go_table *table, uint64_t address, go_call_list *calls);

#endif
