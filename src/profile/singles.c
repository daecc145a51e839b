#include "profile/singles.h"

/* What the singles of one sample have in common. */
struct sum_key {
    struct sample sample;
    uint32_t types; /* a bit for each that is not 0 */
};

/* LONG_SINGLE if no length can stand for the values. */
static uint32_t find_length(const int64_t *values, size_t count, uint32_t *types)
{
    int64_t length = 0;
    bool is_regular = values[0] == 0 || values[0] == 1;

    *types = values[0] != 0;
    for (size_t type = 1; type < count; type++) {
        if (!values[type])
            continue;
        is_regular &= !length || values[type] == length;
        length = values[type];
        *types |= 1U << type;
    }
    return is_regular && length >= 0 && length < LONG_SINGLE ? (uint32_t)length : LONG_SINGLE;
}

void packer_add(struct packer *packer, struct profile *profile, struct sample sample, const int64_t *values,
                int64_t time)
{
    size_t types = profile->types.count;
    struct sum_key key = {.sample = sample};
    uint32_t length = find_length(values, types, &key.types);

    intern_space(&packer->keys, sizeof key);

    uint32_t sum = length == LONG_SINGLE ? intern_unseen(&packer->keys, sizeof key)
                                         : intern(&packer->keys, &key, sizeof key);

    if (sum == profile->samples.count) {
        array_push(&profile->samples, sample);
        array_push(&profile->single_counts, 0);
        for (size_t type = 0; type < types; type++)
            array_push(&profile->values, 0);
    }
    for (size_t type = 0; type < types; type++)
        profile->values.items[sum * types + type] += values[type];
    profile->single_counts.items[sum]++;
    if (packer->only_sums)
        return;
    array_push(&profile->singles, (struct single){sum, length});
    array_push(&profile->times, time);
}

void packer_free(struct packer *packer)
{
    intern_free(&packer->keys);
}
