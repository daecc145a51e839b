/* What DWARF says about an address. */
#ifndef SYMBOL_NATIVE_DEBUG_INFO_H
#define SYMBOL_NATIVE_DEBUG_INFO_H

#include "profile/builder.h"
#include "symbol/native/elf_file.h"

typedef ARRAY(struct line) line_list;

/* Borrows the file. NULL if that has no debug information. */
struct debug_info *debug_info_open(struct elf_file *file);
/* Accepts NULL. */
void debug_info_close(struct debug_info *info);
/* Adds the frames at a linker's address, if any: inlined callees first, their names still mangled. */
void debug_info_find(struct debug_info *info, uint64_t address, struct builder *builder, line_list *lines);

#endif
