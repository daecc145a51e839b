#include "base/intern.h"

struct intern_slot {
    uint32_t hash;
    uint32_t number; /* the item's index plus one; 0 in a free slot */
};

static uint64_t load_word(const void *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
    return word;
}

static uint64_t mix(uint64_t left, uint64_t right)
{
    __extension__ unsigned __int128 product = (unsigned __int128)left * right;

    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static uint64_t load_half(const void *at)
{
    uint32_t half;

    memcpy(&half, at, sizeof half);
    return half;
}

/* The seed enters both factors, so that no input can zero one of them on purpose. */
static inline uint32_t hash_bytes(uint64_t seed, const uint8_t *at, size_t size)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t state = seed * (odd + 2 * size), first = 0, last = 0;

    for (; size > 16; at += 16, size -= 16)
        state = mix(load_word(at) ^ seed, load_word(at + 8) ^ state);
    /* The two ends of the rest, which may overlap. */
    if (size >= 8) {
        first = load_word(at);
        last = load_word(at + size - 8);
    } else if (size >= 4) {
        first = load_half(at);
        last = load_half(at + size - 4);
    } else if (size) {
        first = at[0] | (uint64_t)at[size / 2] << 8;
        last = at[size - 1];
    }
    return (uint32_t)mix(mix(first ^ seed, last ^ state), odd);
}

/* The slot that holds the item, or the free one where it belongs. */
static inline struct intern_slot *probe(const struct interner *set, uint32_t hash, const void *item,
                                        size_t size)
{
    for (size_t at = hash;; at++) {
        struct intern_slot *slot = &set->slots[at & (set->slot_count - 1)];

        if (!slot->number)
            return slot;
        if (slot->hash == hash && intern_size(set, slot->number - 1) == size &&
            (size == 0 || memcmp(intern_item(set, slot->number - 1), item, size) == 0))
            return slot;
    }
}

static void grow(struct interner *set, size_t count)
{
    /* Not calloc: a page that is read before it is written would fault twice. */
    struct intern_slot *slots =
        memset(array_grow(NULL, &(size_t){0}, count, sizeof *slots), 0, count * sizeof *slots);

    if (!set->slot_count)
        set->seed = system_secret();
    for (size_t i = 0; i < set->slot_count; i++) {
        size_t at = set->slots[i].hash;

        if (!set->slots[i].number)
            continue;
        while (slots[at & (count - 1)].number)
            at++;
        slots[at & (count - 1)] = set->slots[i];
    }
    free(set->slots);
    set->slots = slots;
    set->slot_count = count;
}

uint32_t intern_unseen(struct interner *set, size_t size)
{
    if (set->ends.count >= INT32_MAX)
        memory_exhausted();
    set->bytes.count += size;
    array_push(&set->ends, set->bytes.count);
    return intern_count(set) - 1;
}

uint32_t intern(struct interner *set, const void *item, size_t size)
{
    if (set->ends.count >= set->slot_count / 2)
        grow(set, MAX(set->slot_count * 2, 64));

    uint32_t hash = hash_bytes(set->seed, item, size);
    struct intern_slot *slot = probe(set, hash, item, size);

    if (!slot->number) {
        void *space = intern_space(set, size);

        if (size && item != space)
            memcpy(space, item, size);
        *slot = (struct intern_slot){hash, intern_unseen(set, size) + 1};
    }
    return slot->number - 1;
}

void intern_expect(struct interner *set, size_t count)
{
    size_t slot_count = MAX(set->slot_count, 64);

    while (slot_count / 2 < count)
        slot_count *= 2;
    if (slot_count > set->slot_count)
        grow(set, slot_count);
    array_reserve(&set->ends, count);
}

uint32_t intern_find(const struct interner *set, const void *item, size_t size)
{
    return set->slot_count ? probe(set, hash_bytes(set->seed, item, size), item, size)->number - 1 : NONE;
}

/* A slot leads to an item's bounds, and those to its bytes. The items share each of the three waits. */
void intern_prefetch(const struct interner *set, const struct intern_hints *hints)
{
    uint32_t hashes[INTERN_HINTS], known[INTERN_HINTS];
    size_t count = set->slot_count ? hints->count : 0, known_count = 0, mask = set->slot_count - 1;

    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_bytes(set->seed, hints->items[i].item, hints->items[i].size);
        __builtin_prefetch(&set->slots[hashes[i] & mask]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t at = hashes[i] & mask;

        while (set->slots[at].number && set->slots[at].hash != hashes[i])
            at = (at + 1) & mask;
        if (!set->slots[at].number)
            continue;
        known[known_count] = set->slots[at].number - 1;
        __builtin_prefetch(&set->ends.items[known[known_count++]]);
    }
    for (size_t i = 0; i < known_count; i++) { /* even a short item may lie in two cache lines */
        __builtin_prefetch(intern_item(set, known[i]));
        __builtin_prefetch(set->bytes.items + set->ends.items[known[i]]);
    }
}

void intern_free(struct interner *set)
{
    array_free(&set->bytes);
    array_free(&set->ends);
    free(set->slots);
    *set = (struct interner){0};
}
