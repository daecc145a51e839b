/* One open ELF file, with its separate debug file if it has one. */
#ifndef SYMBOL_NATIVE_ELF_FILE_H
#define SYMBOL_NATIVE_ELF_FILE_H

#include "base/error.h"
#include "profile/profile.h"
#include "symbol/native/go_table.h"

struct elf_file;

struct elf_symbol {
    uint64_t start, end;
    const char *name; /* lasts as long as the file */
    bool sized;       /* if not, it reaches to the next symbol */
};

struct code_range {
    uint64_t start, end;
};

/* Debug files are sought in `folders` as well as in the usual places. Needs elfutils_load. */
bool elf_file_open(const char *path, const string_list *folders, struct elf_file **out, struct error *err);
/* Accepts NULL. */
void elf_file_close(struct elf_file *file);

/* In hexadecimal, or "". */
const char *elf_file_build_id(const struct elf_file *file);
/* The id that Go gives a program besides, or "". */
const char *elf_file_go_build_id(const struct elf_file *file);
enum machine { MACHINE_OTHER, MACHINE_X86, MACHINE_ARM64 };
enum machine elf_file_machine(const struct elf_file *file);
bool elf_file_is_movable(const struct elf_file *file);
/* From the first executable segment to the last, in the linker's addresses. */
struct code_range elf_file_code(const struct elf_file *file);
/* The linker's address of the code at an offset in the file, or 0. */
uint64_t elf_file_code_at_offset(const struct elf_file *file, uint64_t offset);
/* NULL unless the file has so many bytes of code at the linker's address. */
const uint8_t *elf_file_code_bytes(const struct elf_file *file, uint64_t address, size_t size);
/* From an address in the process to the one that the linker assigned. */
uint64_t elf_file_address(const struct elf_file *file, const struct mapping *mapping, uint64_t address);
/* The function at a linker's address, or NULL. Valid until the next call. */
const struct elf_symbol *elf_file_symbol(struct elf_file *file, uint64_t address);
/* The next of the other names for the same function, or NULL. */
const struct elf_symbol *elf_file_alias(const struct elf_file *file, const struct elf_symbol *symbol);
/* NULL unless it is a Go program whose table can be read. */
struct go_table *elf_file_go_table(struct elf_file *file);
/* What has been found wrong with that table, or NULL. */
const char *elf_file_go_fault(const struct elf_file *file);
/* NULL without debug information. Adding `bias` to its addresses gives the linker's. */
struct Dwarf *elf_file_dwarf(struct elf_file *file, uint64_t *bias);
/* The file that holds that information: the binary, or its debug file. */
const char *elf_file_dwarf_path(const struct elf_file *file);

#endif
