/* The ELF file behind a mapping. Its addresses are those that objdump prints. */
#ifndef SYMBOL_NATIVE_BINARY_H
#define SYMBOL_NATIVE_BINARY_H

#include "base/error.h"
#include "profile/profile.h"

enum binary_kind { BINARY_NONE, BINARY_ELF, BINARY_MACH_O };
enum binary_kind binary_kind(const char *path);

/* Borrows its strings, which may be NULL. */
struct binary_search {
    const char *program;  /* the executable on the command line */
    const char *build_id; /* replaces the one recorded for the program */
};

struct binary {
    char *path;
    struct mapping mapping;
    struct elf_file *file;
    bool wrong_program; /* after a failure: the program on the command line is another build */
};

/*
 * `mapping` may be NONE, which stands for the program. The error says which binary is wanted and how to
 * supply it, and leaves nothing to close.
 */
bool binary_open(struct binary *binary, const struct binary_search *search, const struct profile *profile,
                 uint32_t mapping, struct error *err);
/* The same for a caller that opens many, and so asks binary_program_mapping only once. */
bool binary_open_among(struct binary *binary, const struct binary_search *search,
                       const struct profile *profile, uint32_t program_mapping, uint32_t mapping,
                       struct error *err);
/* The file at a path, unless it has another build id than this, which may be "". */
bool binary_open_path(struct binary *binary, const char *path, const char *build_id, struct error *err);
/* The file of a mapping, as if no program were on the command line. */
bool binary_find(struct binary *binary, const struct profile *profile, uint32_t mapping, struct error *err);
void binary_close(struct binary *binary);

/* No binary can be supplied for [vdso], [heap] or generated code. */
bool binary_could_exist(const char *file);
/* False if either has no id. */
bool binary_is_same_build(const char *own_id, const char *recorded_id);

/* The mapping that the program on the command line stands for: one of its name, or else the first. */
uint32_t binary_program_mapping(const struct binary_search *search, const struct profile *profile);

uint64_t binary_address(const struct binary *binary, uint64_t runtime_address);
/* From the symbol table. `end` is one past the function. */
bool binary_function_range(const struct binary *binary, uint64_t address, uint64_t *start, uint64_t *end);

#endif
