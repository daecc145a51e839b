#include "analysis/assembly.h"

#include "symbol/native/elf_file.h"

struct query assembly_query(const struct query *query)
{
    struct query by_address = query_at(query, BY_ADDRESSES);

    by_address.noinlines = by_address.comparing = false;
    return by_address;
}

static const frame *frames_of(const struct result *result, uint32_t location, uint32_t *count)
{
    *count = result->spans.items[location].count;
    return result->frames.items + result->spans.items[location].first;
}

static bool is_wanted(const struct result *result, uint32_t location, const bool *wanted)
{
    uint32_t count;
    const frame *frames = frames_of(result, location, &count);

    while (count && !wanted[frame_node(frames[count - 1])])
        count--;
    return count > 0;
}

/* The address of a caller lies within its call, so it belongs to the last instruction that starts no later.
 */
static size_t instruction_at(const instruction_list *instructions, uint64_t address)
{
    size_t low = 0, high = instructions->count;

    while (high - low > 1) {
        size_t middle = (low + high) / 2;

        *(instructions->items[middle].address <= address ? &low : &high) = middle;
    }
    return low;
}

static void add_costs(struct symbol_code *symbol, const struct result *result, const struct binary *binary)
{
    bool *counted = xcalloc(result->nodes.count, sizeof *counted); /* several locations may be one node */

    symbol->costs = xcalloc(symbol->instructions.count, sizeof *symbol->costs);
    for (uint32_t index = 0; index < intern_count(&result->profile->locations); index++) {
        const struct location *location = profile_location(result->profile, index);
        uint64_t address = binary_address(binary, location->address);
        uint32_t count;
        const frame *frames = frames_of(result, index, &count);

        if (location->mapping != symbol->mapping || address < symbol->start || address >= symbol->end)
            continue;

        struct instruction_cost *cost = &symbol->costs[instruction_at(&symbol->instructions, address)];

        for (uint32_t i = 0; i < count; i++) {
            uint32_t node = frame_node(frames[i]);

            if (counted[node])
                continue;
            counted[node] = true;
            amount_add(&cost->flat, node_amount(result, node, false));
            pair_add(&symbol->flat, result->costs[node].flat);
            if (i == 0)
                amount_add(&cost->cum, node_amount(result, node, true));
        }
    }
    symbol->cum = result_sum_through(result, counted);
    free(counted);
}

static bool is_listed(const assembly *symbols, uint32_t mapping, uint64_t address)
{
    array_each (symbol, symbols)
        if (symbol->mapping == mapping && address >= symbol->start && address < symbol->end)
            return true;
    return false;
}

struct gathering {
    const struct result *result;
    const bool *wanted;
    const struct binary_search *search;
    bool intel_syntax;
    const struct progress *progress;
    struct error obstacle; /* the last reason why something could not be shown */
};

static bool gather_mapping(assembly *out, struct gathering *gathering, uint32_t mapping, struct error *err)
{
    const struct result *result = gathering->result;
    struct binary binary;
    bool opened = false, ok = true;

    for (uint32_t index = 0; ok && index < intern_count(&result->profile->locations); index++) {
        const struct location *location = profile_location(result->profile, index);
        struct symbol_code symbol = {.mapping = mapping};
        uint32_t count;

        if (location->mapping != mapping || !is_wanted(result, index, gathering->wanted))
            continue;
        if (!opened &&
            !binary_open(&binary, gathering->search, result->profile, mapping, &gathering->obstacle))
            return true; /* another binary may still have a match */
        opened = true;

        uint64_t address = binary_address(&binary, location->address);

        if (is_listed(out, mapping, address))
            continue;
        if (!binary_function_range(&binary, address, &symbol.start, &symbol.end)) {
            error_format(&gathering->obstacle, "%s has no symbol at the sampled addresses", binary.path);
            continue;
        }
        symbol.name = result_function(result, frame_node(*frames_of(result, index, &count)));
        ok = disassemble(binary.path, symbol.start, symbol.end,
                         gathering->intel_syntax ? LISTING_INTEL : LISTING_USUAL, gathering->progress,
                         &symbol.instructions, err);
        if (ok && elf_file_go_table(binary.file))
            instructions_explain_go(&symbol.instructions, elf_file_go_table(binary.file));
        if (ok)
            add_costs(&symbol, result, &binary);
        array_push(out, symbol);
    }
    if (opened)
        binary_close(&binary);
    return ok;
}

static int heaviest_first(const void *left, const void *right, void *context)
{
    const struct symbol_code *a = left, *b = right;
    int order = ORDER(pair_size(b->cum), pair_size(a->cum));

    return order ? order : ORDER(a->start, b->start);
}

bool assembly_gather(assembly *out, const struct result *result, const bool *wanted,
                     const struct binary_search *search, bool intel_syntax, const struct progress *progress,
                     struct error *err)
{
    struct gathering gathering = {result,   wanted,
                                  search,   intel_syntax,
                                  progress, {.message = "the profile has no addresses in a binary for this"}};
    bool ok = true;

    *out = (assembly){0};
    for (uint32_t mapping = 0; ok && mapping < result->profile->mappings.count; mapping++)
        ok = gather_mapping(out, &gathering, mapping, err);
    /* Perf's frames outside any mapping are not in the program. */
    ok = ok && (!search->program ||
                (result->profile->mappings.count &&
                 result->profile->mappings.items[0].addressing != ADDRESSES_IN_PROCESS) ||
                gather_mapping(out, &gathering, NONE, err));
    array_sort(out, heaviest_first, NULL);
    ok = ok && (out->count || error_set(err, "%s", gathering.obstacle.message));
    if (!ok)
        assembly_free(out);
    return ok;
}

void assembly_free(assembly *symbols)
{
    array_each (symbol, symbols) {
        instructions_free(&symbol->instructions);
        free(symbol->costs);
    }
    array_free(symbols);
}
