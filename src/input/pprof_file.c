#include "input/pprof_file.h"

#include <stdalign.h>

enum { FIELD_SAMPLE = 2, FIELD_LOCATION = 4, FIELD_FUNCTION = 5, FIELD_STRING = 6, FIELD_LAST = 15 };

/* Most records fit in here, which spares protobuf-c a malloc and a free for each. */
struct arena {
    alignas(max_align_t) char bytes[4096];
    size_t used;
};

static void *arena_take(void *context, size_t size)
{
    struct arena *arena = context;

    size = (size / alignof(max_align_t) + 1) * alignof(max_align_t);
    if (size > sizeof arena->bytes - arena->used)
        return xreallocarray(NULL, size, 1);
    arena->used += size;
    return arena->bytes + arena->used - size;
}

static void arena_return(void *context, void *block)
{
    struct arena *arena = context;

    if ((uintptr_t)block - (uintptr_t)arena->bytes >= sizeof arena->bytes)
        free(block);
}

static bool add_location(struct pprof_file *file, ProtobufCAllocator *allocator, struct wire record)
{
    Pb__Location *location = pb__location__unpack(allocator, (size_t)(record.end - record.at), record.at);

    if (!location)
        return false;
    array_push(&file->locations, (struct raw_location){location->id, location->mapping_id, location->address,
                                                       location->n_line});
    for (size_t i = 0; i < location->n_line; i++) {
        const Pb__Line *line = location->line[i];

        array_push(&file->lines, (struct raw_line){line->function_id, line->line, line->column});
    }
    pb__location__free_unpacked(location, allocator);
    return true;
}

static bool add_function(struct pprof_file *file, ProtobufCAllocator *allocator, struct wire record)
{
    Pb__Function *function = pb__function__unpack(allocator, (size_t)(record.end - record.at), record.at);

    if (!function)
        return false;
    array_push(&file->functions, (struct raw_function){function->id, function->name, function->system_name,
                                                       function->filename, function->start_line});
    pb__function__free_unpacked(function, allocator);
    return true;
}

static bool add_record(struct pprof_file *file, struct builder *builder, uint64_t number, struct wire record,
                       struct error *err)
{
    struct arena arena;
    ProtobufCAllocator allocator = {arena_take, arena_return, &arena};

    arena.used = 0;
    switch (number) {
    case FIELD_SAMPLE:
        return staged_add(&file->samples, record, err);
    case FIELD_LOCATION:
        return add_location(file, &allocator, record) ||
               error_set(err, "corrupt: location %zu cannot be decoded", file->locations.count + 1);
    case FIELD_FUNCTION:
        return add_function(file, &allocator, record) ||
               error_set(err, "corrupt: function %zu cannot be decoded", file->functions.count + 1);
    default:
        array_push(&file->strings,
                   builder_bytes(builder, (const char *)record.at, (size_t)(record.end - record.at)));
        return true;
    }
}

static bool read_field(struct pprof_file *file, struct stream *stream, struct builder *builder,
                       text_buffer *header, struct error *err)
{
    size_t offset = stream->total - stream_available(stream);
    struct wire wire = {stream->at, stream->end};
    struct wire_field field;

    if (!wire_head(&wire, &field)) {
        if (wire.at == wire.end && stream->ended)
            return error_set(err, "cut off: the last field is incomplete");
        return error_set(err, "corrupt, or not a profile: no protobuf field starts at byte %zu", offset);
    }

    size_t head = (size_t)(wire.at - stream->at);
    bool is_record =
        field.number == FIELD_SAMPLE || (field.number >= FIELD_LOCATION && field.number <= FIELD_STRING);

    if (field.size > stream->limit / 2 || (is_record && field.type != WIRE_BYTES))
        return error_set(err, "corrupt, or not a profile: an impossible field starts at byte %zu", offset);
    if (!stream_want(stream, head + field.size, err))
        return false;
    if (stream_available(stream) < head + field.size)
        return error_set(err, "cut off: the field at byte %zu is incomplete", offset);

    const uint8_t *start = stream->at;

    stream->at += head + field.size;
    if (is_record)
        return add_record(file, builder, field.number, (struct wire){start + head, stream->at}, err);
    if (field.number <= FIELD_LAST)
        text_append(header, (const char *)start, head + field.size);
    return true;
}

bool pprof_file_read(struct pprof_file *file, struct stream *stream, struct builder *builder,
                     struct error *err)
{
    text_buffer header = {0};
    bool ok;

    while ((ok = stream_want(stream, WIRE_LONGEST_HEAD, err)) && stream_available(stream) &&
           (ok = read_field(file, stream, builder, &header, err)))
        continue;
    if (ok) {
        file->header = pb__profile__unpack(NULL, header.count, (const uint8_t *)text_of(&header));
        ok = file->header || error_set(err, "corrupt, or not a profile: its header fields cannot be decoded");
    }
    array_free(&header);
    return ok;
}

void pprof_file_free(struct pprof_file *file)
{
    pb__profile__free_unpacked(file->header, NULL);
    array_free(&file->strings);
    array_free(&file->locations);
    array_free(&file->lines);
    array_free(&file->functions);
    staged_free(&file->samples);
}
