#include "base/intern.h"

#include <sys/auxv.h>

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

/* The seed enters both factors, so that no input can zero one of them on purpose. */
static uint32_t hash_bytes(uint64_t seed, const char *at, size_t size)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t state = seed * odd + size;
    char tail[16] = {0};

    for (; size >= sizeof tail; at += sizeof tail, size -= sizeof tail)
        state = mix(load_word(at) ^ seed, load_word(at + 8) ^ state);
    if (size)
        memcpy(tail, at, size);
    state = mix(load_word(tail) ^ seed, load_word(tail + 8) ^ state);
    return (uint32_t)mix(state, odd);
}

/* The slot that holds the item, or the free one where it belongs. */
static struct intern_slot *probe(const struct interner *set, uint32_t hash, const void *item, size_t size)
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

    if (!set->slot_count) /* the kernel gives each process random bytes */
        set->seed = load_word((const void *)getauxval(AT_RANDOM)); /* NOLINT(performance-no-int-to-ptr) */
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

uint32_t intern(struct interner *set, const void *item, size_t size)
{
    if (set->ends.count >= set->slot_count / 2)
        grow(set, MAX(set->slot_count * 2, 64));

    return intern_announced(set, item, size, hash_bytes(set->seed, item, size));
}

uint32_t intern_announce(const struct interner *set, const void *item, size_t size)
{
    uint32_t hash = hash_bytes(set->seed, item, size);

    __builtin_prefetch(&set->slots[hash & (set->slot_count - 1)]);
    return hash;
}

uint32_t intern_announced(struct interner *set, const void *item, size_t size, uint32_t hash)
{
    struct intern_slot *slot = probe(set, hash, item, size);

    if (!slot->number) {
        if (set->ends.count >= INT32_MAX)
            memory_exhausted();
        array_reserve(&set->bytes, size);
        if (size && item != set->bytes.items + set->bytes.count)
            memmove(set->bytes.items + set->bytes.count, item, size);
        set->bytes.count += size;
        array_push(&set->ends, set->bytes.count);
        *slot = (struct intern_slot){hash, intern_count(set)};
    }
    return slot->number - 1;
}

void intern_expect(struct interner *set, size_t count)
{
    size_t slot_count = 64;

    while (slot_count / 2 < count)
        slot_count *= 2;
    grow(set, slot_count);
    array_reserve(&set->ends, count);
}

void intern_reuse(struct interner *set, void *block, size_t size, size_t count)
{
    intern_expect(set, count);
    set->bytes.items = block;
    set->bytes.capacity = size;
}

uint32_t intern_find(const struct interner *set, const void *item, size_t size)
{
    return set->slot_count ? probe(set, hash_bytes(set->seed, item, size), item, size)->number - 1 : NONE;
}

void intern_free(struct interner *set)
{
    array_free(&set->bytes);
    array_free(&set->ends);
    free(set->slots);
    *set = (struct interner){0};
}
