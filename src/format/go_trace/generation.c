#include "format/go_trace/generation.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_BATCH = 64 << 10, LONGEST_HEAD = 1 + 5 * 10 };

struct batch_head {
    uint64_t generation, thread, ticks, size;
    bool experimental;
};

static bool take_head(struct wire *wire, struct batch_head *head)
{
    uint64_t experiment;

    head->experimental = trace_take_code(wire, TRACE_EXPERIMENTAL_BATCH);
    return (head->experimental ? wire_varint(wire, &experiment) : trace_take_code(wire, TRACE_BATCH)) &&
           wire_varint(wire, &head->generation) && wire_varint(wire, &head->thread) &&
           wire_varint(wire, &head->ticks) && wire_varint(wire, &head->size);
}

/* Takes the byte that opens a section, if there is one. */
static enum batch_kind take_kind(struct wire *data)
{
    if (trace_take_code(data, TRACE_STRINGS))
        return BATCH_STRINGS;
    if (trace_take_code(data, TRACE_STACKS))
        return BATCH_STACKS;
    if (trace_take_code(data, TRACE_CPU_SAMPLES))
        return BATCH_CPU_SAMPLES;
    return trace_take_code(data, TRACE_SYNC) || *data->at == TRACE_FREQUENCY ? BATCH_CLOCK : BATCH_EVENTS;
}

static void keep_batch(struct generation *generation, const struct batch_head *head, struct wire data)
{
    struct batch batch = {take_kind(&data), head->thread, head->ticks, generation->bytes.count, 0};
    size_t size = (size_t)(data.end - data.at);

    if (!size)
        return;
    array_reserve(&generation->bytes, size);
    memcpy(generation->bytes.items + batch.start, data.at, size);
    batch.end = generation->bytes.count += size;
    array_push(&generation->batches, batch);
}

static bool end_as(struct generation *generation, enum generation_ending ending)
{
    generation->ending = ending;
    return true;
}

bool generation_read(struct generation *generation, struct stream *stream, bool has_end_mark,
                     struct error *err)
{
    generation->batches.count = generation->bytes.count = 0;
    for (bool begun = false;; begun = true) {
        if (!stream_want(stream, LONGEST_HEAD, err))
            return false;

        struct wire wire = {stream->at, stream->end};
        size_t offset = stream->total - stream_available(stream);
        struct batch_head head;

        if (begun && trace_take_code(&wire, TRACE_END_OF_GENERATION)) {
            stream->at = wire.at;
            return end_as(generation, GENERATION_WHOLE);
        }

        bool has_head = take_head(&wire, &head);

        if (!has_head && wire.at == wire.end && stream->ended) {
            if (begun && !has_end_mark)
                return end_as(generation, GENERATION_UNSURE);
            break;
        }
        if (!has_head || head.size > MAX_BATCH)
            return error_set(err, "damaged Go execution trace: no batch of events begins at byte %zu",
                             offset);
        if (begun && !has_end_mark && head.generation == generation->number + 1)
            return end_as(generation, GENERATION_WHOLE);
        if (!head.generation || (generation->number && head.generation != generation->number + !begun))
            return error_set(
                err, "damaged Go execution trace: generation %" PRIu64 " follows %" PRIu64 " at byte %zu",
                head.generation, generation->number, offset);
        stream->at = wire.at;
        if (!stream_want(stream, head.size, err))
            return false;
        if (head.size > stream_available(stream))
            break;
        generation->number = head.generation;
        if (head.size && !head.experimental)
            keep_batch(generation, &head, (struct wire){stream->at, stream->at + head.size});
        stream->at += head.size;
    }
    stream->at = stream->end;
    return end_as(generation, GENERATION_CUT);
}

void generation_free(struct generation *generation)
{
    array_free(&generation->batches);
    array_free(&generation->bytes);
}
