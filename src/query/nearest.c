#include "query/nearest.h"

#include <ctype.h>

#include "base/text.h"

enum { SHORTEST = 3, LONGEST = 120, MOST_NAMES = 3, LONGEST_SUGGESTION = 400 };

struct candidate {
    const char *name;
    size_t edits;
    bool ends_name; /* the part that is near does, so it is the function rather than its package */
};

/* The fewest edits that make the word a part of the name. Case does not count, and a swap counts as one. */
static struct candidate measure(const char *word, size_t length, const char *name)
{
    uint8_t columns[3][LONGEST + 1] = {{0}};
    struct candidate best = {name, length, false};

    for (size_t i = 0; i <= length; i++)
        columns[0][i] = (uint8_t)i;
    for (size_t at = 1; name[at - 1]; at++) {
        uint8_t *now = columns[at % 3], *last = columns[(at + 2) % 3], *before = columns[(at + 1) % 3];
        char letter = (char)tolower((unsigned char)name[at - 1]);

        now[0] = 0;
        for (size_t i = 1; i <= length; i++) {
            int cost = MIN(MIN(now[i - 1], last[i]) + 1, last[i - 1] + (word[i - 1] != letter));

            if (i > 1 && at > 1 && word[i - 2] == letter &&
                word[i - 1] == (char)tolower((unsigned char)name[at - 2]))
                cost = MIN(cost, before[i - 2] + 1);
            now[i] = (uint8_t)cost;
        }
        if (now[length] <= best.edits)
            best = (struct candidate){name, now[length], !name[at] || strchr("(<[ ", name[at])};
    }
    return best;
}

static int by_nearness(const void *left, const void *right, void *unused)
{
    const struct candidate *a = left, *b = right;

    if (a->edits != b->edits)
        return ORDER(a->edits, b->edits);
    if (a->ends_name != b->ends_name)
        return a->ends_name ? -1 : 1;
    return strlen(a->name) != strlen(b->name) ? ORDER(strlen(a->name), strlen(b->name))
                                              : strcmp(a->name, b->name);
}

/* In lower case, and without anchors and escapes. */
static char *plain_word(const char *pattern)
{
    text_buffer word = {0};

    for (const char *at = pattern + (*pattern == '^'); *at; at++)
        if (*at != '\\' && (*at != '$' || at[1]))
            text_addf(&word, "%c", tolower((unsigned char)*at));
    return text_take(&word);
}

static char *suggest(const struct profile *profile, const char *word)
{
    size_t length = strlen(word), allowed = MIN(length / 4, 3);
    ARRAY(struct candidate) near = {0};
    string_list names = {0};
    text_buffer text = {0};

    for (uint32_t i = 0; length >= SHORTEST && length <= LONGEST && i < intern_count(&profile->functions);
         i++) {
        struct candidate candidate =
            measure(word, length, profile_string(profile, profile_function(profile, i)->name));

        if (candidate.edits <= allowed && strlen(candidate.name) < LONGEST_SUGGESTION)
            array_push(&near, candidate);
    }
    array_sort(&near, by_nearness, NULL);
    array_each (candidate, &near)
        if (names.count < MOST_NAMES && candidate->edits == near.items[0].edits &&
            !string_list_has(&names, candidate->name))
            array_push(&names, xstrdup(candidate->name));
    for (size_t i = 0; i < names.count && text.count < LONGEST_SUGGESTION; i++)
        text_addf(&text, "%s%s",
                  i == 0                ? "; did you mean "
                  : i + 1 < names.count ? ", "
                                        : " or ",
                  names.items[i]);
    text_add(&text, names.count ? "?" : "");
    string_list_free(&names);
    array_free(&near);
    return text_take(&text);
}

char *nearest_suggest(const struct profile *profile, const char *pattern)
{
    char *word = plain_word(pattern), *text = suggest(profile, word);
    const char *last = word + strlen(word);

    while (last > word && !strchr(".:/", last[-1]))
        last--;
    if (!*text && last > word) { /* the receiver or the package may be what is wrong */
        free(text);
        text = suggest(profile, last);
    }
    free(word);
    return text;
}
