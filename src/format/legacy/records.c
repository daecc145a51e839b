#include "format/legacy/records.h"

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

static void drop_repeated_leaves(struct records *records)
{
    const uint64_t *addresses = records->addresses.items;

    array_each (record, &records->list)
        if (record->depth > 1 && addresses[record->first] == addresses[record->first + 1] + 1)
            records_drop_second_frame(records, record);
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
    if (records->leaves_may_repeat)
        drop_repeated_leaves(records);
    memory_map_finish(&records->map, records->reading->builder->profile);
    records_add_located(records, locate_in_map, records);
}

void records_free(struct records *records)
{
    array_free(&records->list);
    array_free(&records->addresses);
    memory_map_free(&records->map);
}
