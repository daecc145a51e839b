/*
 * Picks a few members out of a small JSON object, many times faster than a parser that hands over each token.
 * It takes only what json_parse takes, and gives the same values; whatever is rare or wrong it leaves to
 * that.
 */
#ifndef STREAM_JSON_SKIM_H
#define STREAM_JSON_SKIM_H

#include "base/text.h"
#include "stream/json.h"

/* Passes the keys that were added, and few others. All zeros passes none. */
struct json_sieve {
    uint64_t lengths[UINT8_MAX + 1]; /* by first byte, a bit for each length of a key */
};

static inline void json_sieve_add(struct json_sieve *sieve, const char *key, size_t length)
{
    sieve->lengths[length ? (uint8_t)*key : 0] |= UINT64_C(1) << length % 64;
}

static inline bool json_sieve_passes(const struct json_sieve *sieve, const char *key, size_t length)
{
    return sieve->lengths[length ? (uint8_t)*key : 0] >> length % 64 & 1;
}

/* The object with only those members that pass the sieve, made in `room`; or NULL, for json_parse to judge.
 */
const struct json *json_skim(const char *text, size_t length, const struct json_sieve *sieve,
                             text_buffer *room);

#endif
