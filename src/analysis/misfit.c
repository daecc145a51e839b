#include "analysis/misfit.h"

#include <ctype.h>

#include "symbol/names.h"

/* A new string: the word that the function's first line must have. Empty for what the compiler named. */
static char *declared_word(const char *function)
{
    char *name = name_shorten(function, SHORTEN_PARAMETERS);
    size_t end = strlen(name), start;

    while (end >= 5 && strncmp(name + end - 4, "…", 3) == 0) /* folded brackets */
        end -= 5;
    for (start = end; start && (isalnum((unsigned char)name[start - 1]) || name[start - 1] == '_');)
        start--;

    char *word = xstrndup(name + start, end - start);
    bool numbered = end > start && isdigit((unsigned char)name[end - 1]);
    bool plain = start == 0 || name[start - 1] == '.' || name[start - 1] == ':';

    if (numbered && text_starts_with(word, "func"))
        word[strlen("func")] = '\0';
    else if (!plain || numbered || text_equal(word, "init"))
        word[0] = '\0';
    free(name);
    return word;
}

char *misfit_describe(const struct result *lines, const struct routine *routine, const struct source_file *file)
{
    int32_t last = lines->nodes.items[routine->nodes[routine->count - 1]].line;
    char *word = declared_word(routine->function);
    bool declared = !routine->start_line || !*word || text_ends_with(routine->file, ".s");

    /* A decorator or a return type may come first. */
    for (int64_t line = routine->start_line;
         !declared && line <= (int64_t)routine->start_line + (text_ends_with(routine->file, ".go") ? 0 : 2);
         line++)
        declared = source_line(file, line) && strstr(source_line(file, line), word);
    free(word);
    if (last > 0 && (size_t)last > file->lines.count)
        return xformat("This file does not fit the profile: it ends before the sampled line %d", last);
    return declared ? NULL
                    : xformat("This file may not fit the profile: the function is not at line %d. "
                              "source_path=DIR names another copy",
                              routine->start_line);
}
