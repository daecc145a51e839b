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

enum { LANES = 8, STEP = 2 * LANES };

/* For eight bits, the positions of the ones, a byte each. */
#define ONE_AT(bits, at)                                                                                     \
    ((uint64_t)((bits) >> (at)&1) * (at) << 8 * __builtin_popcount((bits) % (1U << (at))))
#define ONES_1(bits)                                                                                         \
    (ONE_AT(bits, 1) | ONE_AT(bits, 2) | ONE_AT(bits, 3) | ONE_AT(bits, 4) | ONE_AT(bits, 5) |               \
     ONE_AT(bits, 6) | ONE_AT(bits, 7))
#define ONES_4(from) ONES_1(from), ONES_1((from) + 1), ONES_1((from) + 2), ONES_1((from) + 3)
#define ONES_16(from) ONES_4(from), ONES_4((from) + 4), ONES_4((from) + 8), ONES_4((from) + 12)
#define ONES_64(from) ONES_16(from), ONES_16((from) + 16), ONES_16((from) + 32), ONES_16((from) + 48)
static const uint64_t ones[256] = {ONES_64(0U), ONES_64(64U), ONES_64(128U), ONES_64(192U)};

AVX2 static inline __m128i load_step(const uint8_t *at)
{
    return _mm_loadu_si128((const __m128i *)at);
}

AVX2 static inline __m256i load_lanes(const void *at)
{
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64(at));
}

/* For the lanes of eight bytes, of which each has the id's last two. */
AVX2 static inline __m256i add_third_bytes(__m256i ids, const uint8_t *at)
{
    const __m256i seven_bits = _mm256_set1_epi32(0x7f);
    __m256i earlier = load_lanes(at - 2);
    __m256i has_three = _mm256_cmpgt_epi32(_mm256_and_si256(load_lanes(at - 1), earlier), seven_bits);

    return _mm256_blendv_epi8(
        ids, _mm256_or_si256(_mm256_slli_epi32(ids, 7), _mm256_and_si256(earlier, seven_bits)), has_three);
}

/* Puts out the codes of the lanes that have a bit in `wanted`. */
AVX2 static inline uint32_t *put_codes(uint32_t *out, __m256i ids, unsigned wanted, __m256i *largest)
{
    __m256i codes = _mm256_sub_epi32(ids, _mm256_set1_epi32(1));

    *largest = _mm256_max_epu32(*largest, codes);
    _mm256_storeu_si256((__m256i *)out, _mm256_permutevar8x32_epi32(codes, load_lanes(&ones[wanted])));
    return out + __builtin_popcount(wanted);
}

AVX2 static inline uint32_t largest_lane(__m256i lanes)
{
    __m128i most = _mm_max_epu32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));

    most = _mm_max_epu32(most, _mm_srli_si128(most, 8));
    return (uint32_t)_mm_cvtsi128_si32(_mm_max_epu32(most, _mm_srli_si128(most, 4)));
}

/*
 * Each lane works out the id that would end at its byte, by looking two bytes back. So no step waits to learn
 * where the last one ended. A lane where none ends gets the id 1.
 */
AVX2 static bool read_with_avx2(struct wire ids, struct id_codes *codes)
{
    const __m256i seven_bits = _mm256_set1_epi16(0x7f);
    __m256i largest = _mm256_setzero_si256();
    uint32_t *out = codes->next;

    for (const uint8_t *next = ids.at; next < ids.end; next += STEP) {
        const uint8_t *at = MIN(next, ids.end - STEP); /* the last step overlaps the one before */
        __m256i value = _mm256_cvtepu8_epi16(load_step(at)),
                previous = _mm256_cvtepu8_epi16(load_step(at - 1));
        __m256i of_two = _mm256_or_si256(_mm256_slli_epi16(value, 7), _mm256_and_si256(previous, seven_bits));
        unsigned goes_on = (unsigned)_mm_movemask_epi8(load_step(at)),
                 ends = ~goes_on & 0xffffU << (next - at);
        unsigned has_three = (unsigned)_mm_movemask_epi8(_mm_and_si128(load_step(at - 1), load_step(at - 2)));

        value =
            _mm256_blendv_epi8(_mm256_blendv_epi8(value, of_two, _mm256_cmpgt_epi16(previous, seven_bits)),
                               _mm256_set1_epi16(1), _mm256_cmpgt_epi16(value, seven_bits));

        __m256i first = _mm256_cvtepu16_epi32(_mm256_castsi256_si128(value));
        __m256i second = _mm256_cvtepu16_epi32(_mm256_extracti128_si256(value, 1));

        if (has_three) {
            if (has_three & goes_on)
                return false;
            first = add_third_bytes(first, at);
            second = add_third_bytes(second, at + LANES);
        }
        out = put_codes(out, first, ends & 0xff, &largest);
        out = put_codes(out, second, ends >> LANES & 0xff, &largest);
    }
    if (ids.end[-1] >= 0x80)
        return false;
    codes->largest = MAX(codes->largest, largest_lane(largest));
    codes->next = out;
    return true;
}

bool packed_ids_read_vectors(struct wire ids, struct id_codes *codes)
{
    return ids.end - ids.at >= STEP && __builtin_cpu_supports("avx2") && read_with_avx2(ids, codes);
}

#else

bool packed_ids_read_vectors(struct wire ids, struct id_codes *codes)
{
    return false;
}

#endif
