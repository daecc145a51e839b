#include "format/pprof/pprof_file.h"

#include "format/pprof/detect.h"
#include "stream/limits.h"

/* Of a location. */
enum { FIELD_LINE = 4 };

/*
 * Locations and functions are all plain numbers, and protobuf-c's generality would be a third of the time
 * that a CPU profile takes to open. Puts fields 1 to `count` in `numbers`, and a location's lines in `lines`.
 */
static inline bool read_numbers(struct wire record, uint64_t *numbers, size_t count, wire_list *lines)
{
    /* Writers keep to the order of the numbers, and expecting it spares most of the branches. */
    for (size_t number = 1; number <= count && record.at < record.end; number++) {
        if (*record.at != (number << 3 | WIRE_VARINT))
            continue;
        record.at++;
        if (!wire_varint(&record, &numbers[number - 1]))
            return false;
    }
    while (record.at < record.end) {
        struct wire_field field;

        if (!wire_head(&record, &field) || field.size > (size_t)(record.end - record.at))
            return false;

        bool is_line = lines && field.number == FIELD_LINE;

        if ((is_line || field.number <= count) && field.type != (is_line ? WIRE_BYTES : WIRE_VARINT))
            return false;
        if (is_line)
            array_push(lines, (struct wire){record.at, record.at + field.size});
        else if (field.number <= count)
            numbers[field.number - 1] = field.value;
        record.at += field.size;
    }
    return true;
}

static bool add_location(struct pprof_file *file, struct wire record)
{
    uint64_t fields[3] = {0};

    file->line_records.count = 0;
    if (!read_numbers(record, fields, COUNT_OF(fields), &file->line_records))
        return false;
    array_each (line_record, &file->line_records) {
        uint64_t line[3] = {0};

        if (!read_numbers(*line_record, line, COUNT_OF(line), NULL))
            return false;
        array_push(&file->lines, (struct raw_line){line[0], (int64_t)line[1], (int64_t)line[2]});
    }
    array_push(&file->locations,
               (struct raw_location){fields[0], fields[1], fields[2], file->line_records.count});
    return true;
}

static bool add_function(struct pprof_file *file, struct wire record)
{
    uint64_t fields[5] = {0};

    if (!read_numbers(record, fields, COUNT_OF(fields), NULL))
        return false;
    array_push(&file->functions, (struct raw_function){fields[0], (int64_t)fields[1], (int64_t)fields[2],
                                                       (int64_t)fields[3], (int64_t)fields[4]});
    return true;
}

static bool add_record(struct pprof_file *file, struct builder *builder, uint64_t number, struct wire record,
                       struct error *err)
{
    switch (number) {
    case FIELD_SAMPLE:
        return staged_add(&file->samples, builder->profile, record, err);
    case FIELD_LOCATION:
        return add_location(file, record) ||
               error_set(err, "corrupt: location %zu cannot be decoded", file->locations.count + 1);
    case FIELD_FUNCTION:
        return add_function(file, record) ||
               error_set(err, "corrupt: function %zu cannot be decoded", file->functions.count + 1);
    default:
        if (!file->strings.count) /* most are the names of functions */
            intern_expect(&builder->profile->strings, file->functions.count);
        array_push(&file->strings,
                   builder_bytes(builder, (const char *)record.at, (size_t)(record.end - record.at)));
        return true;
    }
}

/*
 * Protobuf lets fields come in any order, but no writer goes back to sample types, and starts a second string
 * table, after it has written both. Ids of two profiles would be taken for each other's.
 */
static void note_order(struct pprof_file *file, struct wire_field field)
{
    bool is_type = field.number == FIELD_SAMPLE_TYPE;

    file->type_runs += is_type && !file->follows_type;
    file->follows_type = is_type;
    file->empty_strings += field.number == FIELD_STRING && field.size == 0;
}

static bool read_field(struct pprof_file *file, struct stream *stream, struct builder *builder,
                       text_buffer *header, struct error *err)
{
    size_t offset = stream_offset(stream);
    struct wire wire = {stream->at, stream->end};
    struct wire_field field;

    if (!wire_head(&wire, &field)) {
        if (wire.at == wire.end && stream->ended)
            return error_set(err, "cut off: the last field is incomplete");
        return error_set(err, "corrupt: no protobuf field starts at byte %zu", offset);
    }

    size_t head = (size_t)(wire.at - stream->at);
    bool is_record =
        field.number == FIELD_SAMPLE || (field.number >= FIELD_LOCATION && field.number <= FIELD_STRING);

    if (field.size > MAX_RECORD_SIZE)
        return error_set(err, "corrupt: the field at byte %zu is larger than the limit of %zu MB", offset,
                         MAX_RECORD_SIZE >> 20);
    if (is_record && field.type != WIRE_BYTES)
        return error_set(err, "corrupt: an impossible field starts at byte %zu", offset);
    if (!stream_want(stream, head + field.size, err))
        return false;
    if (stream_available(stream) < head + field.size)
        return error_set(err, "cut off: the field at byte %zu is incomplete", offset);

    const uint8_t *start = stream->at;

    stream->at += head + field.size;
    note_order(file, field);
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
        staged_finish(builder->profile);
        file->header = pb__profile__unpack(NULL, header.count, (const uint8_t *)text_of(&header));
        ok = file->header || error_set(err, "corrupt: its header fields cannot be decoded");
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
    array_free(&file->line_records);
    array_free(&file->functions);
    staged_free(&file->samples);
}
