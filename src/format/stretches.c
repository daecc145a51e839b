#include "format/stretches.h"

#include <math.h>

#include "base/units.h"
#include "stream/limits.h"

#define FIRST_SLOT 1e3
#define LAST_SLOT 1e18

static bool share_slot(double slot, double one, double other)
{
    return slot > LAST_SLOT || (slot > 0 && floor(one / slot) == floor(other / slot));
}

/* There must be room for it. */
static void put(struct stretches *stretches, struct stretch stretch)
{
    uint32_t *index = &stretches->of_owners.items[stretch.owner];

    if (*index != NONE && share_slot(stretches->slot, stretches->all.items[*index].start, stretch.start)) {
        stretches->all.items[*index].length += stretch.length;
        stretches->all.items[*index].count += stretch.count;
        return;
    }
    *index = (uint32_t)stretches->all.count++;
    stretches->all.items[*index] = stretch;
}

static void forget_owners(struct stretches *stretches)
{
    array_each (index, &stretches->of_owners)
        *index = NONE;
}

/* Slots of 1, 5, 10, 50 and so on: each holds whole smaller ones, and a range of round times cuts none. */
static void widen_slots(struct stretches *stretches)
{
    size_t count = stretches->all.count;

    stretches->slot =
        stretches->widenings ? stretches->slot * (stretches->widenings % 2 ? 5 : 2) : FIRST_SLOT;
    stretches->widenings++;
    stretches->all.count = 0;
    forget_owners(stretches);
    for (size_t i = 0; i < count; i++)
        put(stretches, stretches->all.items[i]);
}

void stretches_add(struct stretches *stretches, uint32_t owner, double start, double length)
{
    while (stretches->of_owners.count <= owner)
        array_push(&stretches->of_owners, NONE);
    stretches->owner_count += stretches->of_owners.items[owner] == NONE;
    array_reserve(&stretches->all, 1);
    put(stretches, (struct stretch){start, length, 1, {owner}});
    while (stretches->all.count > stretches->owner_count + MAX_STRETCHES)
        widen_slots(stretches);
}

void stretches_end(struct stretches *stretches, const struct reading *reading)
{
    forget_owners(stretches);
    for (size_t i = stretches->all.count; i-- > 0;) {
        uint32_t *first = &stretches->of_owners.items[stretches->all.items[i].owner];

        stretches->all.items[i].next = *first;
        *first = (uint32_t)i;
    }
    if (stretches->slot > 0)
        reading_warn(
            reading,
            "has too many samples to keep the time of each: times are good to %s, and totals are exact",
            units_format(stretches->slot, "ns", "auto").text);
}

void stretches_free(struct stretches *stretches)
{
    array_free(&stretches->all);
    array_free(&stretches->of_owners);
}
