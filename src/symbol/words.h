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
    while (*words) {
        size_t size = strcspn(words, " ");

        if (size == length && memcmp(words, text, length) == 0)
            return true;
        words += size + (words[size] == ' ');
    }
    return false;
}

#endif
