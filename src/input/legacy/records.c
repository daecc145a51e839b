#include "input/legacy/records.h"

struct record *records_start(struct records *records)
{
    array_push(&records->list, (struct record){.first = records->addresses.count});
    return &array_last(&records->list);
}

void records_add_frame(struct records *records, uint64_t address)
{
    array_push(&records->addresses, address);
    array_last(&records->list).depth++;
}

void records_drop_second_frame(struct records *records, struct record *record)
{
    uint64_t *frames = records->addresses.items + record->first;

    frames[1] = frames[0];
    record->first++;
    record->depth--;
}

void records_drop_repeated_leaves(struct records *records)
{
    const uint64_t *addresses = records->addresses.items;

    array_each (record, &records->list)
        if (record->depth > 1 && addresses[record->first] == addresses[record->first + 1] + 1)
            records_drop_second_frame(records, record);
}

bool records_read_map(struct records *records, struct lines *lines, bool strict, struct error *err)
{
    for (char *line; (line = lines_next(lines, err));) {
        line = text_trim(line);
        if (!*line || *line == '#' || text_starts_with(line, "---") || memory_map_is_heading(line))
            continue;
        if (!memory_map_read_line(&records->map, records->reading->builder, line) && strict) {
            error_format(err, "expected a range of addresses and a file, not \"%.60s\"", line);
            return lines_blame(lines, err);
        }
    }
    return !lines->failed;
}

void records_add_located(struct records *records, locate_fn *locate, void *context)
{
    struct builder *builder = records->reading->builder;
    index_list stack = {0};

    array_each (record, &records->list) {
        stack.count = 0;
        for (size_t i = 0; i < record->depth; i++)
            array_push(&stack, locate(context, records->addresses.items[record->first + i]));
        builder_sample(builder,
                       (struct sample){.stack = builder_stack(builder, stack.items, stack.count),
                                       .labels = record->labels},
                       record->values);
    }
    array_free(&stack);
}

static uint32_t locate_in_map(void *context, uint64_t address)
{
    struct records *records = context;
    struct builder *builder = records->reading->builder;

    return builder_location(builder, memory_map_find(&records->map, builder->profile, address), address, NULL,
                            0);
}

void records_add_mapped(struct records *records)
{
    memory_map_finish(&records->map, records->reading->builder->profile);
    records_add_located(records, locate_in_map, records);
}

void records_free(struct records *records)
{
    array_free(&records->list);
    array_free(&records->addresses);
    memory_map_free(&records->map);
}
