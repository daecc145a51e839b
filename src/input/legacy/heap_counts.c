#include "input/legacy/heap_counts.h"

/* The difference of two heaps has negative numbers. */
static bool take_signed(const char **at, int64_t *number)
{
    bool negative = go_take(at, "-");

    if (!go_take_number(at, number))
        return false;
    *number = negative ? -*number : *number;
    return true;
}

static bool take_amount(const char **at, struct amount *amount)
{
    return take_signed(at, &amount->objects) && go_take(at, ":") && take_signed(at, &amount->bytes);
}

bool heap_counts_take(const char **at, struct heap_counts *counts)
{
    return take_amount(at, &counts->in_use) && go_take(at, "[") && take_amount(at, &counts->allocated) &&
           go_take(at, "]");
}

uint32_t heap_size_label(struct builder *builder, struct amount amount)
{
    struct label label = {.key = builder_string(builder, "bytes"),
                          .text = NONE,
                          .number = amount.objects ? amount.bytes / amount.objects : 0};

    return builder_labels(builder, &label, 1);
}

void heap_counts_store(struct heap_counts counts, bool with_allocated, struct record *record)
{
    int64_t *value = record->values;

    if (with_allocated) {
        *value++ = counts.allocated.objects;
        *value++ = counts.allocated.bytes;
    }
    *value++ = counts.in_use.objects;
    *value = counts.in_use.bytes;
}
