#include "format/perf/chain.h"

void perf_chain_clear(struct perf_chain *chain)
{
    chain->frames.count = chain->callers.count = 0;
    chain->is_inlined = false;
}

void perf_chain_add(struct perf_chain *chain, struct perf_locations *locations, struct perf_frame frame)
{
    /* The first frame past the kernel's is where the program was interrupted, and no return address. */
    if (chain->is_inlined && frame.address == chain->address)
        array_push(&chain->callers, (uint32_t)chain->frames.count);
    else
        chain->is_caller = chain->frames.count &&
                           address_is_in_kernel(frame.address) == address_is_in_kernel(chain->address);
    chain->address = frame.address;
    chain->is_inlined = perf_frame_is_inlined(&frame);
    array_push(&chain->frames, perf_locations_add(locations, frame, chain->is_caller));
}

void perf_chain_end(struct perf_chain *chain, struct perf_locations *locations)
{
    uint32_t *frames = chain->frames.items;
    size_t kept = 0, next = 0;

    if (!chain->callers.count)
        return;
    for (size_t first = 0, end; first < chain->frames.count; first = end) {
        for (end = first + 1; next < chain->callers.count && chain->callers.items[next] == end; next++)
            end++;
        frames[kept++] =
            end - first > 1 ? perf_locations_join(locations, frames + first, end - first) : frames[first];
    }
    chain->frames.count = kept;
}

void perf_chain_free(struct perf_chain *chain)
{
    array_free(&chain->frames);
    array_free(&chain->callers);
}
