#include "analysis/locks/mutexes.h"

#include "profile/goroutines.h"

/* What is known of a mutex besides its address. */
struct kind {
    uint64_t owner;
    uint32_t name, by; /* its name in the source, else its owner's type, else the function that locks it */
};

struct sorting {
    struct dump *dump;
    mutex_list mutexes;
    struct interner addresses, kinds, sites;
    index_list by_address, by_kind;
};

/* In `by_kind`: there are several of this kind. */
#define SEVERAL (NONE - 1)

/* The receiver of the call that waits, unless the address shows that the mutex lies in another argument. */
static uint64_t owner_of(const struct dump *dump, const struct routine *routine)
{
    uint64_t nearest = 0;

    for (uint32_t position = 0; routine->address && position < ARGUMENTS_KEPT; position++) {
        uint64_t value = dump_argument(dump, routine, routine->site, position);

        if (value > nearest && routine->address - value < LARGEST_OWNER)
            nearest = value;
    }
    return nearest ? nearest : dump_receiver(dump, routine, routine->site);
}

static struct kind kind_of(const struct dump *dump, const struct routine *routine, bool with_owner)
{
    const struct spot *spot = dump_spot(dump, routine, routine->site);
    const struct go_reading *source = dump_source(dump, spot);
    uint64_t owner = with_owner ? owner_of(dump, routine) : 0;

    if (source && source->is_locking) {
        const struct lock_call *call = &source->awaited;

        return (struct kind){call->of_receiver || (call->is_passed && routine->address) ? owner : 0,
                             call->is_passed && call->field != NONE ? call->field : call->text, call->folder};
    }
    return spot->type != NONE ? (struct kind){owner, spot->type, NONE}
                              : (struct kind){owner, spot->function, NONE - 1};
}

static uint32_t *slot_of(struct interner *keys, index_list *slots, const void *key, size_t size)
{
    uint32_t index = intern(keys, key, size);

    if (index >= slots->count)
        array_push(slots, NONE);
    return &slots->items[index];
}

static uint32_t *slot_of_kind(struct sorting *sorting, struct kind kind)
{
    return slot_of(&sorting->kinds, &sorting->by_kind, &kind, sizeof kind);
}

static uint32_t add_mutex(struct sorting *sorting, uint64_t address)
{
    array_push(&sorting->mutexes, (struct mutex){.address = address, .writer = NONE});
    return (uint32_t)sorting->mutexes.count - 1;
}

static void note_kind(struct sorting *sorting, struct kind kind, uint32_t mutex)
{
    uint32_t *slot = slot_of_kind(sorting, kind);

    *slot = *slot == NONE || *slot == mutex ? mutex : SEVERAL;
}

/* Go seldom prints the address for a waiter of an RWMutex. It joins the only one of its kind. */
static uint32_t find_mutex(struct sorting *sorting, const struct routine *routine)
{
    struct kind kind = kind_of(sorting->dump, routine, true);
    uint32_t *slot = routine->address ? slot_of(&sorting->addresses, &sorting->by_address, &routine->address,
                                                sizeof routine->address)
                                      : slot_of_kind(sorting, kind);

    if (*slot == SEVERAL) {
        kind.owner = ~kind.owner;
        slot = slot_of_kind(sorting, kind);
        if (*slot == NONE)
            *slot = add_mutex(sorting, 0);
        sorting->mutexes.items[*slot].is_blurred = true;
        return *slot;
    }
    if (*slot == NONE)
        *slot = add_mutex(sorting, routine->address);

    uint32_t mutex = *slot;

    if (routine->wish != WANTS_MUTEX || !routine->address) {
        note_kind(sorting, kind, mutex);
        note_kind(sorting, kind_of(sorting->dump, routine, false), mutex);
    }
    return mutex;
}

static void add_waiter(struct sorting *sorting, uint32_t index)
{
    struct dump *dump = sorting->dump;
    struct routine *routine = &dump->routines.items[index];
    uint32_t found = find_mutex(sorting, routine), sites = intern_count(&sorting->sites);
    struct mutex *mutex = &sorting->mutexes.items[found];
    uint64_t owner = kind_of(dump, routine, true).owner;

    mutex->is_moving |= !routine->is_blocked;
    if (!routine->is_blocked)
        return;
    routine->mutex = found;
    array_push(&mutex->waiters, index);
    if (intern_pair(&sorting->sites, found, dump->stacks.items[routine->first_spot + routine->site]) == sites)
        array_push(&mutex->sites, index);
    /* Receivers that differ share a mutex that is part of none of them. */
    if (owner)
        mutex->owner = !mutex->owner || mutex->owner == owner ? owner : UINT64_MAX;
    if (routine->wish == WANTS_READERS_GONE) {
        mutex->is_blurred |= mutex->writer != NONE; /* an RWMutex has one such at a time */
        mutex->writer = index;
    }
}

mutex_list mutexes_gather(struct dump *dump)
{
    struct sorting sorting = {.dump = dump};

    /* The better known go first, for the others to join. */
    for (int known = 2; known >= 0; known--) {
        for (uint32_t i = 0; i < dump->routines.count; i++) {
            const struct routine *routine = &dump->routines.items[i];

            if (routine->wish && known == (routine->address ? 2 : kind_of(dump, routine, true).owner != 0))
                add_waiter(&sorting, i);
        }
    }
    array_each (mutex, &sorting.mutexes)
        mutex->owner = mutex->owner == UINT64_MAX ? 0 : mutex->owner;
    intern_free(&sorting.addresses);
    intern_free(&sorting.kinds);
    intern_free(&sorting.sites);
    array_free(&sorting.by_address);
    array_free(&sorting.by_kind);
    return sorting.mutexes;
}

void mutexes_free(mutex_list *mutexes)
{
    array_each (mutex, mutexes) {
        array_free(&mutex->waiters);
        array_free(&mutex->sites);
    }
    array_free(mutexes);
}
