#include "symbol/native/lookup.h"

#include "symbol/native/missing.h"

void lookup_add_name(struct renaming *renaming, const char *text)
{
    uint32_t name = builder_string(&renaming->builder, text);
    struct function function = {.name = name, .system_name = name};

    array_push(&renaming->lines, (struct line){.function = builder_function(&renaming->builder, function)});
}

static void add_go_calls(struct renaming *renaming, struct go_table *table, uint64_t address)
{
    struct builder *builder = &renaming->builder;
    go_call_list calls = {0};

    go_table_calls(table, address, &calls);
    array_each (call, &calls) {
        uint32_t name = builder_string(builder, call->function);
        struct function function = {name, name, builder_string(builder, call->file), call->start_line};

        array_push(&renaming->lines,
                   (struct line){.function = builder_function(builder, function), .number = call->line});
    }
    array_free(&calls);
}

struct finding lookup_address(struct renaming *renaming, const struct open_binary *source, uint64_t address)
{
    struct elf_file *file = source->binary.file;
    uint32_t first = (uint32_t)renaming->lines.count;
    const struct elf_symbol *symbol;

    if (source->info)
        debug_info_find(source->info, address, &renaming->builder, &renaming->lines);
    if (renaming->lines.count == first && !source->skip_lines && elf_file_go_table(file))
        add_go_calls(renaming, elf_file_go_table(file), address);
    if (renaming->lines.count == first && (symbol = elf_file_symbol(file, address)))
        lookup_add_name(renaming, symbol->name);
    return (struct finding){.first = first, .count = (uint32_t)renaming->lines.count - first};
}

struct finding lookup_adapt_to_perf(struct renaming *renaming, const struct location *location,
                                    struct finding found, bool inlines)
{
    const struct profile *profile = renaming->builder.profile;

    if (!found.count || missing_name(profile, location))
        return found;

    struct line *outer = &renaming->lines.items[found.first + found.count - 1];
    struct function function = *profile_function(profile, outer->function);

    if (function.file == EMPTY_STRING)
        return (struct finding){0};
    function.name = function.system_name =
        profile_function(profile, location->lines[location->line_count - 1].function)->name;
    outer->function = builder_function(&renaming->builder, function);
    if (inlines || location->line_count > 1)
        return found;
    return (struct finding){.first = found.first + found.count - 1, .count = 1};
}
