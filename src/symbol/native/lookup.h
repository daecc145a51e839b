/* The frames at an address, from the best that a binary has: DWARF, Go's table or its symbols. */
#ifndef SYMBOL_NATIVE_LOOKUP_H
#define SYMBOL_NATIVE_LOOKUP_H

#include "symbol/native/binary.h"
#include "symbol/native/rename.h"

struct open_binary {
    struct binary binary;
    struct debug_info *info; /* or NULL */
    bool skip_lines;
};

/* Adds the frames at a linker's address to the renaming's lines. */
struct finding lookup_address(struct renaming *renaming, const struct open_binary *source, uint64_t address);
/* Adds one that has only a name. */
void lookup_add_name(struct renaming *renaming, const char *text);
/*
 * The name that perf gave stays, so that it is the same in a profile whose binary is gone. Without `inlines`
 * so does the number of frames, unless perf itself has listed inlined calls.
 */
struct finding lookup_adapt_to_perf(struct renaming *renaming, const struct location *location,
                                    struct finding found, bool inlines);

#endif
