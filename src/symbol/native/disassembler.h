/* Instructions, through objdump. */
#ifndef SYMBOL_NATIVE_DISASSEMBLER_H
#define SYMBOL_NATIVE_DISASSEMBLER_H

#include "base/progress.h"
#include "symbol/native/go_table.h"

struct instruction {
    uint64_t address;
    char *text;
    char *place; /* "file.c:12" where a new source line begins, else NULL */
};

typedef ARRAY(struct instruction) instruction_list;

/* A bare listing has no places, and so is spared reading DWARF. */
enum listing_style { LISTING_USUAL, LISTING_INTEL, LISTING_BARE };

/* Adds the instructions from `start` up to `end`, in the binary's own addresses. */
bool disassemble(const char *path, uint64_t start, uint64_t end, enum listing_style style,
                 const struct progress *progress, instruction_list *out, struct error *err);
/* Adds the places and the names of callees that objdump cannot find in a stripped Go program. */
void instructions_explain_go(instruction_list *list, struct go_table *table);
void instructions_free(instruction_list *list);

#endif
