/* Words within names and paths. */
#ifndef SYMBOL_WORDS_H
#define SYMBOL_WORDS_H

#include <ctype.h>

#include "base/text.h"

static inline bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

/* Whether the first `length` bytes are one of the words, which are separated by spaces. */
static inline bool is_one_of(const char *text, size_t length, const char *words)
{
    for (const char *at = words; length && *text && (at = strchr(at, *text)); at++)
        if ((at == words || at[-1] == ' ') && strcspn(at, " ") == length && memcmp(at, text, length) == 0)
            return true;
    return false;
}

#endif
