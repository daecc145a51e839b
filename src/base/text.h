/* UTF-8 text from files that we do not trust, and small string tools. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

/* A growable string; all zeros is the empty one. */
typedef ARRAY(char) text_buffer;

void text_append(text_buffer *buffer, const char *bytes, size_t length);
void text_add(text_buffer *buffer, const char *text);
void text_addf(text_buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds `separator` first, unless the buffer is empty. */
void text_join(text_buffer *buffer, const char *separator, const char *text);
/* Valid until the buffer changes. */
const char *text_of(text_buffer *buffer);
/* Hands the string to the caller, and leaves the buffer empty. */
char *text_take(text_buffer *buffer);

/* How a C string holds a NUL from a profile: the overlong form, which valid UTF-8 never has. */
#define TEXT_NUL "\xc0\x80"

/* Not a character: a byte that is no part of valid UTF-8. */
#define TEXT_INVALID 0x110000U

/* Reads one character of a terminated string, and returns how many bytes it took. */
size_t text_decode(const char *text, uint32_t *character);
/* Whether a terminal might act on the character, or reorder text for it. */
bool text_is_unsafe(uint32_t character);
#define SPELLING_SIZE 12
/* How an unsafe character is spelled: \x1b or \u202e. */
void text_spell(const char *at, uint32_t character, char spelling[static SPELLING_SIZE]);

/* These spell out unsafe characters, apart from tabs. */
void text_print(FILE *out, const char *text);
char *text_escaped(const char *text);
/* Right-aligned in `width` characters. */
void text_print_right(FILE *out, const char *text, size_t width);
size_t text_count_characters(const char *text);
/* A new string, with spaces up to each next stop. */
char *text_expand_tabs(const char *text, size_t stop);

static inline bool text_equal(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), wanted = strlen(suffix);

    return length >= wanted && memcmp(text + length - wanted, suffix, wanted) == 0;
}

/* Cuts white space off both ends, in place. */
char *text_trim(char *text);
/* Cuts a line's ending off in place, and skips a byte-order mark. */
char *text_line_content(char *line);
/* Empty pieces are left out. */
string_list text_split(const char *text, const char *separators);
/* A new string that a shell reads as this one word. */
char *text_for_shell(const char *word);
/* Edits between two short words, a swap of neighbours counting as one. */
size_t text_distance(const char *left, const char *right);

static inline const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
