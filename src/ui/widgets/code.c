#include "ui/widgets/code.h"

#include <math.h>

#include "analysis/misfit.h"
#include "compare/comparison.h"

static void drop_neighbours(struct code *code)
{
    array_free(&code->neighbours.list);
    free(code->neighbours_of);
    code->neighbours_of = NULL;
}

void code_drop_lines(struct code *code)
{
    drop_neighbours(code);
    result_release(code->all_lines);
    routines_free(&code->table);
    result_release(code->lines);
    code->lines = code->all_lines = NULL;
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

const struct result *code_all_lines(struct code *code, struct result_cache *cache)
{
    struct query query = code->lines->query;
    struct error ignored;

    if (!query.mine)
        return code->lines;
    query.mine = false;
    return code->all_lines || cache_get(cache, &query, &code->all_lines, &ignored) ? code->all_lines : NULL;
}

const struct neighbours *code_neighbours(struct code *code, const char *name, const struct progress *progress)
{
    struct error ignored;

    if (code->neighbours_of && text_equal(code->neighbours_of, name))
        return &code->neighbours;
    drop_neighbours(code);
    if (!neighbours_gather(&code->neighbours, code->lines, name, progress, &ignored))
        return NULL;
    code->neighbours_of = xstrdup(name);
    return &code->neighbours;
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

const struct routine *code_hottest_own(const struct code *code)
{
    const struct result *lines = code->lines;
    double *charged = xcalloc(lines->nodes.count, sizeof *charged), most = 0;
    const struct routine *best = NULL;
    struct walk walk = {0};

    array_each (row, &lines->rows) {
        result_walk(lines, row, &walk);
        while (walk.frames.count && !lines->nodes.items[frame_node(array_last(&walk.frames))].is_own)
            walk.frames.count--;
        if (walk.frames.count)
            charged[frame_node(array_last(&walk.frames))] += (double)pair_size(row->value);
    }
    array_each (routine, &code->table.routines) {
        double sum = 0;

        for (size_t i = 0; i < routine->count; i++)
            sum += charged[routine->nodes[i]];
        if (sum > most && *routine->function) {
            most = sum;
            best = routine;
        }
    }
    walk_free(&walk);
    free(charged);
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

static struct code_file *find_file(struct code *code, const char *path, const char *source_path)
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
    entry->is_of_other_go =
        entry->is_of_other_go || (entry->file.path && code->lines &&
                                  misfit_is_of_other_go(code->lines, &code->table, path, &entry->file));
    return entry;
}

const struct source_file *code_file(struct code *code, const char *path, const char *source_path)
{
    const struct code_file *entry = find_file(code, path, source_path);

    return entry->file.path && !entry->is_of_other_go ? &entry->file : NULL;
}

char *code_explain_missing(struct code *code, const char *path, const char *source_path)
{
    const struct code_file *entry = find_file(code, path, source_path);

    return entry->is_of_other_go
               ? xformat("%s is of another Go release: its lines are not the profile's. Set GOROOT to "
                         "the release that built the program.",
                         entry->file.path)
               : source_explain_missing(path, source_path);
}

char *code_misfit(const struct code *code, const struct routine *routine, const struct source_file *file)
{
    return misfit_describe(code->lines, routine, file);
}
