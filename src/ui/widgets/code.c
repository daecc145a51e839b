#include "ui/widgets/code.h"

#include <ctype.h>
#include <math.h>

#include "compare/comparison.h"
#include "symbol/names.h"

void code_drop_lines(struct code *code)
{
    routines_free(&code->table);
    result_release(code->lines);
    code->lines = NULL;
}

bool code_prepare(struct code *code, struct result_cache *cache, const struct query *query, struct error *err)
{
    struct query by_lines = query_at(query, BY_LINES);

    if (code->lines && query_equal(&code->lines->query, &by_lines))
        return true;
    code_drop_lines(code);
    if (!cache_get(cache, &by_lines, &code->lines, err))
        return false;
    code->table = routines_gather(code->lines);
    return true;
}

static void forget_file(struct code_file *entry)
{
    free(entry->path);
    free(entry->source_path);
    source_close(&entry->file);
}

void code_free(struct code *code)
{
    code_drop_lines(code);
    for (size_t i = 0; i < COUNT_OF(code->files); i++)
        forget_file(&code->files[i]);
}

/* By flat, cum only breaks ties. */
static double weight(const struct code *code, const struct routine *routine, bool by_flat)
{
    double sum = 0;

    for (size_t i = 0; i < routine->count; i++) {
        const struct cost *cost = &code->lines->costs[routine->nodes[i]];
        double cum = (double)pair_size(cost->cum);

        sum += by_flat ? (double)pair_size(cost->flat) + 1e-9 * cum : cum;
    }
    return sum;
}

static bool is_within(const struct routine *routine, const char *label)
{
    return text_equal(routine->file, label) ||
           (text_starts_with(routine->function, label) && strchr("./:", routine->function[strlen(label)]));
}

const struct routine *code_routine(const struct code *code, const char *function, const char *label)
{
    const struct routine *all = code->table.routines.items, *best = NULL;
    uint32_t first = *function ? routines_find(&code->table, function) : NONE;
    bool by_name = first != NONE;

    for (size_t i = by_name ? first : 0; *label && i < code->table.routines.count; i++) {
        if (by_name && all[i].function != all[first].function)
            break;
        if ((by_name || is_within(&all[i], label)) &&
            (!best || weight(code, &all[i], !by_name) > weight(code, best, !by_name)))
            best = &all[i];
    }
    return best;
}

static int compare_heat(const void *left, const void *right, void *context)
{
    const struct result *lines = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = lines->comparison ? ORDER(fabs(comparison_of_node(lines, b, SORT_CUM).delta),
                                          fabs(comparison_of_node(lines, a, SORT_CUM).delta))
                                  : ORDER(pair_size(lines->costs[b].cum), pair_size(lines->costs[a].cum));

    return order ? order : ORDER(lines->nodes.items[a].line, lines->nodes.items[b].line);
}

index_list code_hottest(const struct code *code, const struct routine *routine)
{
    index_list nodes = {0};

    for (size_t i = 0; i < routine->count; i++)
        array_push(&nodes, routine->nodes[i]);
    array_sort(&nodes, compare_heat, code->lines);
    return nodes;
}

const struct source_file *code_file(struct code *code, const char *path, const char *source_path)
{
    struct code_file *entry = NULL;
    struct error ignored;

    for (size_t i = 0; i < COUNT_OF(code->files); i++)
        if (code->files[i].path && text_equal(code->files[i].path, path) &&
            text_equal(code->files[i].source_path, source_path))
            entry = &code->files[i];
    if (!entry) {
        entry = code->files;
        for (size_t i = 1; i < COUNT_OF(code->files); i++)
            if (code->files[i].last_use < entry->last_use)
                entry = &code->files[i];
        forget_file(entry);
        *entry = (struct code_file){.path = xstrdup(path), .source_path = xstrdup(source_path)};
        if (*path)
            source_open(&entry->file, path, source_path, &ignored);
    }
    entry->last_use = ++code->uses;
    return entry->file.path ? &entry->file : NULL;
}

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

char *code_misfit(const struct code *code, const struct routine *routine, const struct source_file *file)
{
    int32_t last = code->lines->nodes.items[routine->nodes[routine->count - 1]].line;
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
