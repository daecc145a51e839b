/* One open ELF file, with its separate debug file if it has one. */
#ifndef SYMBOL_NATIVE_ELF_FILE_H
#define SYMBOL_NATIVE_ELF_FILE_H

#include "base/error.h"
#include "profile/profile.h"

struct elf_file;

struct elf_symbol {
    uint64_t start, end;
    const char *name; /* lasts as long as the file */
    bool sized;       /* if not, it reaches to the next symbol */
};

/* Debug files are sought in `folders` as well as in the usual places. Needs elfutils_load. */
bool elf_file_open(const char *path, const string_list *folders, struct elf_file **out, struct error *err);
/* Accepts NULL. */
void elf_file_close(struct elf_file *file);

/* In hexadecimal, or "". */
const char *elf_file_build_id(const struct elf_file *file);
/* From an address in the process to the one that the linker assigned. */
uint64_t elf_file_address(const struct elf_file *file, const struct mapping *mapping, uint64_t address);
/* The function at a linker's address, or NULL. */
const struct elf_symbol *elf_file_symbol(struct elf_file *file, uint64_t address);
/* NULL without debug information. Adding `bias` to its addresses gives the linker's. */
struct Dwarf *elf_file_dwarf(struct elf_file *file, uint64_t *bias);
/* The file that holds that information: the binary, or its debug file. */
const char *elf_file_dwarf_path(const struct elf_file *file);

#endif
