#include "symbol/native/call_sites.h"

#include "base/text.h"

enum { BEFORE = 8, AROUND = 12, A_CALL = 1, NO_CALL = 2 };

static bool starts_indirect_x86_call(const uint8_t *code)
{
    return code[0] == 0xff && (code[1] >> 3 & 7) == 2;
}

static bool ends_x86_call(const uint8_t *end)
{
    return end[-5] == 0xe8 || starts_indirect_x86_call(end - 2) || starts_indirect_x86_call(end - 3) ||
           starts_indirect_x86_call(end - 4) || starts_indirect_x86_call(end - 6) ||
           starts_indirect_x86_call(end - 7);
}

/* What perf printed is the call's end, or one less if it unwound by DWARF, or its start from a branch record.
 */
static bool is_x86_call(const uint8_t *printed)
{
    return ends_x86_call(printed) || ends_x86_call(printed + 1) || *printed == 0xe8 ||
           starts_indirect_x86_call(printed);
}

/* BL, or BLR with or without authentication. */
static bool is_arm64_call(const uint8_t *code)
{
    return code[3] >> 2 == 0x25 || (code[3] >> 1 == 0x6b && code[2] == 0x3f);
}

/* Go's runtime makes these frames up. */
static bool is_made_up(struct elf_file *file, uint64_t address)
{
    const struct elf_symbol *symbol = elf_file_symbol(file, address);

    return symbol && (text_starts_with(symbol->name, "runtime.goexit") ||
                      text_starts_with(symbol->name, "runtime.systemstack_switch"));
}

/* 0 if nothing can be said. */
static uint8_t judge_caller(struct elf_file *file, uint64_t address)
{
    const uint8_t *code = elf_file_code_bytes(file, address - BEFORE, AROUND);
    enum machine machine = elf_file_machine(file);

    if (!code || is_made_up(file, address))
        return 0;
    if (machine == MACHINE_X86)
        return is_x86_call(code + BEFORE + 1) ? A_CALL : NO_CALL;
    if (machine == MACHINE_ARM64)
        return is_arm64_call(code + BEFORE - address % 4) ? A_CALL : NO_CALL;
    return 0;
}

/* Signals make callers of other instructions, but in few samples. One call alone may be chance. */
enum fit call_sites_judge(const struct placing *placing)
{
    const struct profile *profile = placing->profile;
    uint8_t *locations = xcalloc(intern_count(&profile->locations), 1);
    uint8_t *stacks = xcalloc(intern_count(&profile->stacks), 1);
    size_t calls = 0;
    double judged = 0, wrong = 0;

    for (size_t i = 0; i < placing->locations->count; i++) {
        uint32_t location = placing->locations->items[i];

        if (placing->addresses[i] && profile->clues.items[location].is_caller)
            locations[location] = judge_caller(placing->file, placing->addresses[i]);
        calls += locations[location] == A_CALL;
    }
    for (uint32_t index = 0; index < intern_count(&profile->stacks); index++) {
        struct stack stack = profile_stack(profile, index);

        for (uint32_t i = 0; i < stack.depth; i++)
            stacks[index] |= locations[stack.locations[i]];
    }
    for (size_t i = 0; i < profile->samples.count; i++) {
        uint8_t found = stacks[profile->samples.items[i].stack];

        judged += found ? (double)*profile_values(profile, i) : 0;
        wrong += found & NO_CALL ? (double)*profile_values(profile, i) : 0;
    }
    free(locations);
    free(stacks);
    return wrong * 4 > judged ? FIT_WRONG : calls > 1 ? FIT_SURE : FIT_UNKNOWN;
}
