/* The words of a line of `perf script`. Perf aligns numbers to the right, so padding tells them apart. */
#ifndef FORMAT_PERF_WORD_H
#define FORMAT_PERF_WORD_H

#include <ctype.h>

#include "format/text_reading.h"

/* Of an address, and of most other fields that follow the event. */
#define PERF_ADDRESS_WIDTH 16

/* A part of a line, which is left unchanged. */
struct perf_text {
    const char *start;
    size_t length;
};

struct perf_word {
    const char *start, *end; /* equal at the end of the line */
    size_t width;            /* with the blanks before it */
};

static inline struct perf_word perf_word_at(const char *at)
{
    const char *start = at, *end;

    while (*start == ' ' || *start == '\t')
        start++;
    for (end = start; *end && *end != ' ' && *end != '\t';)
        end++;
    return (struct perf_word){start, end, (size_t)(end - at)};
}

static inline size_t perf_word_length(struct perf_word word)
{
    return (size_t)(word.end - word.start);
}

/* Or -1. Most of a file is addresses, and the C library takes its time over them. */
static inline int perf_hex_digit(char c)
{
    return c >= '0' && c <= '9'                     ? c - '0'
           : (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10
                                                    : -1;
}

static inline bool perf_word_is_address(struct perf_word word)
{
    const char *at = word.start;

    while (perf_hex_digit(*at) >= 0)
        at++;
    return at == word.end && at > word.start && perf_word_length(word) <= PERF_ADDRESS_WIDTH;
}

/* As the address of a frame is: at its full width, and after a blank. */
static inline bool perf_word_is_padded_address(struct perf_word word)
{
    return word.width > PERF_ADDRESS_WIDTH && perf_word_is_address(word);
}

#endif
