#include "format/go_text/snapshot.h"

/* Go hands out ids in batches, so a table of those is small and stays in the cache. */
#define ID_BATCH 16

static uint32_t *find_place(struct snapshot *snapshot, int64_t id)
{
    size_t first = (size_t)intern(&snapshot->batches, &(int64_t){id / ID_BATCH}, sizeof id) * ID_BATCH;

    while (snapshot->places.count < first + ID_BATCH)
        array_push(&snapshot->places, NONE);
    return &snapshot->places.items[first + (size_t)(id % ID_BATCH)];
}

static void start_dump_at(struct snapshot *snapshot, size_t first)
{
    struct goroutine *goroutines = snapshot->goroutines.items;
    size_t kept = snapshot->goroutines.count - first;

    snapshot->earlier += first > 0;
    snapshot->is_relayed = snapshot->has_ended = false;
    snapshot->goroutines.count = kept;
    intern_free(&snapshot->batches);
    snapshot->batches = (struct interner){0};
    snapshot->places.count = 0;
    for (size_t i = 0; i < kept; i++) {
        goroutines[i] = goroutines[first + i];
        *find_place(snapshot, goroutines[i].id) = (uint32_t)i;
    }
}

/* An id has come again. The dump that it is in began with its writer, whose id may be new. */
static size_t find_start(const struct snapshot *snapshot, size_t twin, const struct goroutine *next)
{
    for (size_t i = snapshot->goroutines.count - 1; !next->is_running && i > twin; i--)
        if (snapshot->goroutines.items[i].is_running)
            return i;
    return snapshot->goroutines.count;
}

void snapshot_add(struct snapshot *snapshot, struct goroutine goroutine)
{
    enum lead_in lead_in = goroutine.lead_in;

    if (lead_in == AFTER_OPENING || (lead_in != AFTER_RELAY && !goroutine.id) ||
        (lead_in == AFTER_TEXT && goroutine.is_running))
        snapshot->has_ended = true;
    /* Goroutine 0 is a thread's own stack. */
    if (snapshot->has_ended && goroutine.id)
        start_dump_at(snapshot, snapshot->goroutines.count);
    snapshot->is_relayed = lead_in == AFTER_RELAY || (snapshot->is_relayed && lead_in == AFTER_NOTHING);
    if (!goroutine.id)
        return;

    uint32_t *place = find_place(snapshot, goroutine.id);

    if (*place != NONE && snapshot->is_relayed) {
        snapshot->goroutines.items[*place].sample = goroutine.sample;
        return;
    }
    if (*place != NONE) {
        start_dump_at(snapshot, find_start(snapshot, *place, &goroutine));
        place = find_place(snapshot, goroutine.id);
    }
    *place = (uint32_t)snapshot->goroutines.count;
    array_push(&snapshot->goroutines, goroutine);
}

void snapshot_free(struct snapshot *snapshot)
{
    array_free(&snapshot->goroutines);
    array_free(&snapshot->pointers);
    array_free(&snapshot->places);
    intern_free(&snapshot->batches);
}
