#include "analysis/misfit.h"

#include <ctype.h>

#include "symbol/names.h"
#include "symbol/source_search.h"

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

char *misfit_describe(const struct result *lines, const struct routine *routine,
                      const struct source_file *file)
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

static bool has_word(const struct source_file *file, int64_t line, const char *word)
{
    return source_line(file, line) && strstr(source_line(file, line), word);
}

static bool has_code(const struct source_file *file, int32_t line)
{
    const char *text = source_line(file, line);

    text = text ? text + strspn(text, " \t") : "";
    return *text && !text_starts_with(text, "//");
}

/* Nobody edits Go's own files, so one line out of place, in any function, shows that it is of another
 * release. */
bool misfit_is_of_other_go(const struct result *lines, const struct routine_table *table, const char *path,
                           const struct source_file *file)
{
    if (!source_is_gos_own(path) || lines->comparison) /* which may span two releases */
        return false;
    array_each (routine, &table->routines) {
        if (!text_equal(routine->file, path) || lines->nodes.items[routine->nodes[0]].is_own)
            continue;

        /* The compiler's wrappers and initializers start at a statement. */
        bool is_made_up = strstr(routine->function, "wrap") || strstr(routine->function, "-range") ||
                          strstr(routine->function, ".init");

        if (routine->start_line && !is_made_up &&
            !has_word(file, routine->start_line, text_ends_with(path, ".s") ? "TEXT" : "func"))
            return true;
        for (size_t i = 0; i < routine->count; i++) {
            int32_t line = lines->nodes.items[routine->nodes[i]].line;

            if (line > 0 && !has_code(file, line))
                return true;
        }
    }
    return false;
}
