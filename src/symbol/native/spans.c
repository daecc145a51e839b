#include "symbol/native/spans.h"

static int compare_spans(const void *left, const void *right, void *context)
{
    const struct span *a = left, *b = right;

    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(b->end, a->end);
}

/* Each span links to the latest one that is still open where it starts. */
void spans_index(span_list *spans)
{
    uint32_t open = NONE;

    array_sort(spans, compare_spans, NULL);
    for (uint32_t i = 0; i < spans->count; i++) {
        while (open != NONE && spans->items[open].end <= spans->items[i].start)
            open = spans->items[open].outer;
        spans->items[i].outer = open;
        open = i;
    }
}

uint32_t spans_find(const span_list *spans, uint64_t address)
{
    uint32_t low = 0, high = (uint32_t)spans->count, best = NONE;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;

        if (spans->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    for (uint32_t i = low ? low - 1 : NONE; i != NONE; i = spans->items[i].outer)
        if (address < spans->items[i].end && (best == NONE || spans->items[i].number > best))
            best = spans->items[i].number;
    return best;
}
