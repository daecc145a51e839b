#include "format/legacy/heap_counts.h"

#include "format/legacy/own_frames.h"

/* The difference of two heaps has negative numbers. */
static bool take_signed(const char **at, int64_t *number)
{
    bool negative = take_text(at, "-");

    if (!take_number(at, number))
        return false;
    *number = negative ? -*number : *number;
    return true;
}

static bool take_amount(const char **at, struct amount *amount)
{
    return take_signed(at, &amount->objects) && take_text(at, ":") && take_signed(at, &amount->bytes);
}

bool heap_counts_take(const char **at, struct heap_counts *counts)
{
    return take_amount(at, &counts->in_use) && take_text(at, "[") && take_amount(at, &counts->allocated) &&
           take_text(at, "]");
}

uint32_t heap_size_label(struct builder *builder, struct amount amount)
{
    struct label label = {.key = builder_string(builder, "bytes"),
                          .text = NONE,
                          .number = amount.objects ? amount.bytes / amount.objects : 0};

    return builder_labels(builder, &label, 1);
}

void heap_describe(const struct reading *reading, struct heap_kind kind, const char *drop_frames)
{
    struct builder *builder = reading->builder;
    bool plain = kind.plain_type_names && !kind.with_allocated;

    if (kind.with_allocated) {
        builder_type(builder, "alloc_objects", "count");
        builder_type(builder, "alloc_space", "bytes");
    }
    builder_type(builder, plain ? "objects" : "inuse_objects", "count");
    builder_type(builder, plain ? "space" : "inuse_space", "bytes");
    reading_describe(reading, "space", "bytes", kind.period);
    builder->profile->drop_frames = builder_string(builder, drop_frames);
    builder->profile->keep_frames = builder_string(builder, ALLOCATOR_FRAMES_KEPT);
}

bool heap_counts_store(struct records *records, struct heap_kind kind, struct heap_counts counts,
                       struct error *err)
{
    struct record *record = &array_last(&records->list);
    int64_t *value = record->values;

    record->labels =
        heap_size_label(records->reading->builder, counts.in_use.objects ? counts.in_use : counts.allocated);
    if (!kind.unsample(&counts.in_use, kind.period, err) ||
        !kind.unsample(&counts.allocated, kind.period, err))
        return false;
    if (kind.with_allocated) {
        *value++ = counts.allocated.objects;
        *value++ = counts.allocated.bytes;
    }
    *value++ = counts.in_use.objects;
    *value = counts.in_use.bytes;
    return true;
}
