/*
 * A set of byte strings, numbered from 0 in the order of their arrival; all zeros is the empty set.
 * It serves as our hash table too: intern the key, and keep the value in an array at that number.
 * Keys that are structs must have no padding. A pointer into the set lasts until the next addition.
 */
#ifndef BASE_INTERN_H
#define BASE_INTERN_H

#include <string.h>

#include "base/memory.h"

struct interner {
    ARRAY(char) bytes; /* items back to back, so they are as aligned as their sizes are */
    ARRAY(size_t) ends;
    struct intern_slot *slots;
    size_t slot_count;
    uint64_t seed;
};

#define INTERN_HINTS 16

struct intern_hints {
    struct intern_hint {
        const void *item;
        size_t size;
    } items[INTERN_HINTS];
    size_t count;
};

uint32_t intern(struct interner *set, const void *item, size_t size);
/* NONE if the set lacks the item. */
uint32_t intern_find(const struct interner *set, const void *item, size_t size);
void intern_free(struct interner *set);
/* Hints that the items will soon be sought. In a large set, most of a search is the wait for memory. */
void intern_prefetch(const struct interner *set, const struct intern_hints *hints);
/* Spares the set the growing, up to `count` items. */
void intern_expect(struct interner *set, size_t count);
/* Adds what has been made in intern_space without looking for its like; nor will a later search find it. */
uint32_t intern_unseen(struct interner *set, size_t size);

/* Room in which to make the next item, which intern then need not copy. */
static inline void *intern_space(struct interner *set, size_t size)
{
    array_reserve(&set->bytes, size);
    return set->bytes.items + set->bytes.count;
}

static inline uint32_t intern_count(const struct interner *set)
{
    return (uint32_t)set->ends.count;
}

static inline size_t intern_start(const struct interner *set, uint32_t index)
{
    return index ? set->ends.items[index - 1] : 0;
}

static inline const void *intern_item(const struct interner *set, uint32_t index)
{
    return set->bytes.items + intern_start(set, index);
}

static inline size_t intern_size(const struct interner *set, uint32_t index)
{
    return set->ends.items[index] - intern_start(set, index);
}

static inline uint32_t intern_string(struct interner *set, const char *text)
{
    return intern(set, text, strlen(text) + 1);
}

static inline uint32_t intern_find_string(const struct interner *set, const char *text)
{
    return intern_find(set, text, strlen(text) + 1);
}

/* Interns a pair of numbers, the commonest key. */
static inline uint32_t intern_pair(struct interner *set, uint32_t first, uint32_t second)
{
    return intern(set, (uint32_t[]){first, second}, 2 * sizeof(uint32_t));
}

#endif
