/* Costs by machine instruction. */
#ifndef ANALYSIS_ASSEMBLY_H
#define ANALYSIS_ASSEMBLY_H

#include "analysis/paths.h"
#include "symbol/native/binary.h"
#include "symbol/native/disassembler.h"

struct instruction_cost {
    struct amount flat, cum;
};

/* One function of the binary, with all that is inlined into it. */
struct symbol_code {
    const char *name; /* in the result */
    uint32_t mapping;
    uint64_t start, end;
    struct pair flat, cum;
    instruction_list instructions;
    struct instruction_cost *costs; /* one for each instruction */
};

typedef ARRAY(struct symbol_code) assembly;

/* The query whose result assembly_gather takes. */
struct query assembly_query(const struct query *query);
/* The symbols that hold any of the `wanted` nodes, heaviest first. */
bool assembly_gather(assembly *out, const struct result *result, const bool *wanted,
                     const struct binary_search *search, bool intel_syntax, const struct progress *progress,
                     struct error *err);
void assembly_free(assembly *symbols);

#endif
