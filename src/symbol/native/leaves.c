#include "symbol/native/leaves.h"

#include "symbol/native/disassembler.h"

/* For each location, the samples that end there. */
static double *weigh_leaves(const struct profile *profile)
{
    double *weights = xcalloc(intern_count(&profile->locations), sizeof *weights);

    for (size_t i = 0; i < profile->samples.count; i++) {
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);

        if (stack.depth)
            weights[stack.locations[0]] += (double)*profile_values(profile, i);
    }
    return weights;
}

static struct code_range find_hottest(const struct placing *placing, const double *weights)
{
    struct interner starts = {0};
    struct code_range hottest = {0};
    double *sums = xcalloc(placing->locations->count, sizeof *sums), most = 0;

    for (size_t i = 0; i < placing->locations->count; i++) {
        const struct elf_symbol *symbol = elf_file_symbol(placing->file, placing->addresses[i]);

        if (!symbol || !symbol->sized)
            continue;

        double *sum = &sums[intern(&starts, &symbol->start, sizeof symbol->start)];

        *sum += weights[placing->locations->items[i]];
        if (*sum > most) {
            most = *sum;
            hottest = (struct code_range){symbol->start, symbol->end};
        }
    }
    intern_free(&starts);
    free(sums);
    return hottest;
}

/* Empty if objdump fails, or loses its way in the code. */
static struct interner list_starts(const char *path, struct code_range code)
{
    struct interner starts = {0};
    instruction_list instructions = {0};
    struct error ignored;
    bool ok =
        code.end && disassemble(path, code.start, code.end, LISTING_BARE, NULL, &instructions, &ignored);

    array_each (instruction, &instructions)
        ok = ok && !strstr(instruction->text, "(bad)");
    array_each (instruction, &instructions)
        if (ok)
            intern(&starts, &instruction->address, sizeof instruction->address);
    instructions_free(&instructions);
    return starts;
}

/* A few may be within one: some code jumps past a lock prefix. */
bool leaves_fit(const struct placing *placing, const char *path)
{
    if (elf_file_machine(placing->file) != MACHINE_X86)
        return true;

    double *weights = weigh_leaves(placing->profile);
    struct code_range code = find_hottest(placing, weights);
    struct interner starts = list_starts(path, code);
    size_t judged = 0, wrong = 0;

    for (size_t i = 0; intern_count(&starts) && i < placing->locations->count; i++) {
        uint64_t address = placing->addresses[i];

        if (weights[placing->locations->items[i]] > 0 && address >= code.start && address < code.end) {
            judged++;
            wrong += intern_find(&starts, &address, sizeof address) == NONE;
        }
    }
    intern_free(&starts);
    free(weights);
    return wrong * 10 <= judged;
}
