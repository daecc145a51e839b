#include "format/pprof/packed_ids.h"

void id_codes_add(struct id_codes *codes, uint64_t id)
{
    uint32_t code =
        (id < FIRST_LARGE_ID ? (uint32_t)id : FIRST_LARGE_ID + intern(&codes->large, &id, sizeof id)) - 1;

    *codes->next++ = code;
    codes->largest = MAX(codes->largest, code);
}

uint64_t id_codes_look_up(const struct id_codes *codes, uint32_t code)
{
    uint64_t id = code + 1U;

    if (id >= FIRST_LARGE_ID)
        memcpy(&id, intern_item(&codes->large, (uint32_t)id - FIRST_LARGE_ID), sizeof id);
    return id;
}

bool packed_ids_read(struct wire ids, struct id_codes *codes)
{
    while (ids.at < ids.end) {
        uint64_t id;

        /* Ids of one and two bytes mix at random, so a branch between them would often be guessed wrong. */
        if (ids.end - ids.at >= 2 && (ids.at[0] & ids.at[1]) < 0x80) {
            uint32_t more = ids.at[0] >> 7;

            id = (ids.at[0] & 0x7fU) | (((uint32_t)ids.at[1] << 7) & -more);
            ids.at += 1 + more;
        } else if (!wire_varint(&ids, &id)) {
            return false;
        }
        id_codes_add(codes, id);
    }
    return true;
}

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt")))

enum { LANES = 8 };

AVX2 static inline __m256i load_lanes(const uint8_t *at)
{
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)at));
}

/* Moves the lanes that have a bit in `wanted` to the front. */
AVX2 static inline __m256i close_up(__m256i lanes, unsigned wanted)
{
    /* For four bits, the positions of the ones, a byte each. */
    static const uint32_t ones[16] = {0, 0,     1,     0x100,   2,     0x200,   0x201,   0x20100,
                                      3, 0x300, 0x301, 0x30100, 0x302, 0x30200, 0x30201, 0x3020100};
    uint64_t order = ones[wanted & 15] | (uint64_t)(ones[wanted >> 4] + 0x04040404)
                                             << (8 * __builtin_popcount(wanted & 15));

    return _mm256_permutevar8x32_epi32(lanes, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)order)));
}

/*
 * Each lane works out the id that would end at its byte, by looking two bytes back. So no step waits to learn
 * where the last one ended.
 */
AVX2 static bool read_with_avx2(struct wire ids, struct id_codes *codes)
{
    const __m256i seven_bits = _mm256_set1_epi32(0x7f);
    __m256i largest = _mm256_setzero_si256(), too_long = largest;
    uint32_t *out = codes->next, lanes[LANES];

    for (const uint8_t *next = ids.at; next < ids.end; next += LANES) {
        const uint8_t *at = MIN(next, ids.end - LANES); /* the last step overlaps the one before */
        __m256i value = load_lanes(at), previous = load_lanes(at - 1), earlier = load_lanes(at - 2);
        __m256i goes_on = _mm256_cmpgt_epi32(value, seven_bits);
        __m256i has_two = _mm256_cmpgt_epi32(previous, seven_bits);
        __m256i has_three = _mm256_and_si256(has_two, _mm256_cmpgt_epi32(earlier, seven_bits));
        unsigned ends = ~(unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(goes_on)) & (0xffU << (next - at));

        value = _mm256_blendv_epi8(
            value, _mm256_or_si256(_mm256_slli_epi32(value, 7), _mm256_and_si256(previous, seven_bits)),
            has_two);
        value = _mm256_blendv_epi8(
            value, _mm256_or_si256(_mm256_slli_epi32(value, 7), _mm256_and_si256(earlier, seven_bits)),
            has_three);
        value = _mm256_sub_epi32(value, _mm256_set1_epi32(1));
        too_long = _mm256_or_si256(too_long, _mm256_and_si256(has_three, goes_on));
        largest = _mm256_max_epu32(largest, _mm256_andnot_si256(goes_on, value));
        _mm256_storeu_si256((__m256i *)out, close_up(value, ends & 0xff));
        out += __builtin_popcount(ends & 0xff);
    }
    if (_mm256_movemask_epi8(too_long) || ids.end[-1] >= 0x80)
        return false;
    _mm256_storeu_si256((__m256i *)lanes, largest);
    for (int lane = 0; lane < LANES; lane++)
        codes->largest = MAX(codes->largest, lanes[lane]);
    codes->next = out;
    return true;
}

bool packed_ids_read_vectors(struct wire ids, struct id_codes *codes)
{
    return ids.end - ids.at >= LANES && __builtin_cpu_supports("avx2") && read_with_avx2(ids, codes);
}

#else

bool packed_ids_read_vectors(struct wire ids, struct id_codes *codes)
{
    return false;
}

#endif
