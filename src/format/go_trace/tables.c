#include "format/go_trace/tables.h"

#include <inttypes.h>

enum { MAX_STRING = 1024, BILLION = 1000000000 };
#define MAX_NANOS ((int64_t)1 << 61)
#define MAX_WALL_SECONDS ((uint64_t)1 << 32)

static bool is_new_id(struct interner *ids, uint64_t id)
{
    uint32_t count = intern_count(ids);

    return id && intern(ids, &id, sizeof id) == count;
}

static bool take_string(struct trace_tables *tables, struct wire *data, struct error *err)
{
    uint64_t id, size;

    if (!trace_take_code(data, TRACE_STRING) || !wire_varint(data, &id) || !wire_varint(data, &size) ||
        size > MIN(MAX_STRING, (size_t)(data->end - data->at)) || !is_new_id(&tables->string_ids, id))
        return error_set(err, "a string is malformed");
    array_push(&tables->strings, (struct trace_string){{data->at, data->at + size}, NONE});
    data->at += size;
    return true;
}

static bool take_frame(struct trace_tables *tables, struct wire *data, index_list *locations,
                       struct error *err)
{
    enum { ADDRESS, NAME, FILE_NAME, LINE, FIELDS };
    uint64_t frame[FIELDS];
    struct function function = {0};
    struct line line = {0};

    if (!trace_take_numbers(data, frame, FIELDS))
        return error_set(err, "a stack is malformed");
    if (!tables_string(tables, frame[NAME], &function.name, err) ||
        !tables_string(tables, frame[FILE_NAME], &function.file, err))
        return false;
    if (!frame[ADDRESS] && !frame[NAME]) /* the runtime skipped all the frames of its own stack */
        return true;
    function.system_name = function.name;
    line.function = builder_function(tables->builder, function);
    line.number = frame[LINE] <= INT32_MAX ? (int32_t)frame[LINE] : 0;
    /* A frame of C code may have only an address. */
    array_push(locations,
               builder_location(tables->builder, NONE, frame[ADDRESS], &line, function.name != EMPTY_STRING));
    return true;
}

static bool take_stack(struct trace_tables *tables, struct wire *data, struct error *err)
{
    index_list locations = {0};
    uint64_t id, depth = 0;
    bool ok = (trace_take_code(data, TRACE_STACK) && wire_varint(data, &id) && wire_varint(data, &depth) &&
               is_new_id(&tables->stack_ids, id)) ||
              error_set(err, "a stack is malformed");

    for (; ok && depth; depth--)
        ok = take_frame(tables, data, &locations, err);
    if (ok)
        array_push(&tables->stacks,
                   locations.count ? builder_stack(tables->builder, locations.items, locations.count) : NONE);
    array_free(&locations);
    return ok;
}

static bool take_clock(struct trace_tables *tables, struct wire *data, uint64_t batch_ticks,
                       struct error *err)
{
    enum { TICKS, MONOTONIC, SECONDS, NANOS, FIELDS };
    uint64_t frequency, snapshot[FIELDS];

    if (trace_take_code(data, TRACE_FREQUENCY)) {
        if (!wire_varint(data, &frequency) || !frequency)
            return error_set(err, "the clock's frequency is malformed");
        tables->tick_nanos = BILLION / (double)frequency;
        return true;
    }
    if (!trace_take_code(data, TRACE_CLOCK_SNAPSHOT) || !trace_take_numbers(data, snapshot, FIELDS))
        return error_set(err, "the clock's reading is malformed");
    /* A machine whose date is absurd still has good durations. */
    if (snapshot[SECONDS] < MAX_WALL_SECONDS && snapshot[NANOS] < BILLION) {
        tables->wall_ticks = batch_ticks + snapshot[TICKS];
        tables->wall_nanos = (int64_t)(snapshot[SECONDS] * BILLION + snapshot[NANOS]);
    }
    return true;
}

static bool read_section(struct trace_tables *tables, const struct generation *generation,
                         enum batch_kind kind, struct error *err)
{
    bool ok = true;

    array_each (batch, &generation->batches)
        for (struct wire data = batch_bytes(generation, batch);
             ok && batch->kind == kind && data.at < data.end;)
            ok = kind == BATCH_STRINGS  ? take_string(tables, &data, err)
                 : kind == BATCH_STACKS ? take_stack(tables, &data, err)
                                        : take_clock(tables, &data, batch->ticks, err);
    return ok;
}

bool tables_read(struct trace_tables *tables, const struct generation *generation, struct builder *builder,
                 struct error *err)
{
    *tables = (struct trace_tables){.builder = builder};
    return read_section(tables, generation, BATCH_STRINGS, err) &&
           read_section(tables, generation, BATCH_STACKS, err) &&
           read_section(tables, generation, BATCH_CLOCK, err) &&
           (tables->tick_nanos > 0 || error_set(err, "the clock's frequency is missing"));
}

void tables_free(struct trace_tables *tables)
{
    intern_free(&tables->string_ids);
    intern_free(&tables->stack_ids);
    array_free(&tables->strings);
    array_free(&tables->stacks);
}

bool tables_string(struct trace_tables *tables, uint64_t id, uint32_t *string, struct error *err)
{
    *string = EMPTY_STRING;
    if (!id)
        return true;

    uint32_t index = intern_find(&tables->string_ids, &id, sizeof id);

    if (index >= tables->strings.count)
        return error_set(err, "there is no string %" PRIu64, id);

    struct trace_string *entry = &tables->strings.items[index];

    if (entry->interned == NONE)
        entry->interned = builder_bytes(tables->builder, (const char *)entry->bytes.at,
                                        (size_t)(entry->bytes.end - entry->bytes.at));
    *string = entry->interned;
    return true;
}

bool tables_stack(const struct trace_tables *tables, uint64_t id, uint32_t *stack, struct error *err)
{
    *stack = NONE;
    if (!id)
        return true;

    uint32_t index = intern_find(&tables->stack_ids, &id, sizeof id);

    if (index >= tables->stacks.count)
        return error_set(err, "there is no stack %" PRIu64, id);
    *stack = tables->stacks.items[index];
    return true;
}

bool tables_nanos(const struct trace_tables *tables, uint64_t ticks, int64_t *nanos, struct error *err)
{
    double exact = (double)ticks * tables->tick_nanos;

    if (exact >= (double)MAX_NANOS)
        return error_set(err, "a time is out of range");
    *nanos = (int64_t)exact;
    return true;
}
