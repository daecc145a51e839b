/* Costs by line and the source files behind them, for Source and the side pane. Both are fetched on demand.
 */
#ifndef UI_WIDGETS_CODE_H
#define UI_WIDGETS_CODE_H

#include "analysis/neighbours.h"
#include "analysis/routines.h"
#include "query/cache.h"
#include "symbol/source.h"

struct code_file {
    char *path, *source_path;
    size_t last_use;
    struct source_file file; /* its path is NULL if it was not found */
    bool is_of_other_go;     /* the same file of another release, which is as good as none */
};

struct code {
    struct result *lines;
    struct routine_table table;
    struct result *all_lines; /* see code_all_lines */
    struct neighbours neighbours;
    char *neighbours_of;
    struct code_file files[16];
    size_t uses;
};

/* Does nothing if the lines are those of this query already. */
bool code_prepare(struct code *code, struct result_cache *cache, const struct query *query,
                  struct error *err);
void code_drop_lines(struct code *code);
void code_free(struct code *code);

/* The lines with what `mine` takes away. They last as long as the others; NULL if the work is cancelled. */
const struct result *code_all_lines(struct code *code, struct result_cache *cache);
/* Likewise NULL. Valid until the next call. */
const struct neighbours *code_neighbours(struct code *code, const char *name,
                                         const struct progress *progress);

/* The user's routine that costs most together with the libraries that it calls. May be NULL. */
const struct routine *code_hottest_own(const struct code *code);
/* The heaviest routine of a function; failing that, of a file or package with this label. May be NULL. */
const struct routine *code_routine(const struct code *code, const char *function, const char *label);
/* Its lines by cum, or by the change in it, heaviest first, as nodes of `lines`. */
index_list code_hottest(const struct code *code, const struct routine *routine);

/* NULL if it is not found. Valid until several other files have been opened. */
const struct source_file *code_file(struct code *code, const char *path, const char *source_path);
/* A new string that says why code_file gives NULL, and what to do. */
char *code_explain_missing(struct code *code, const char *path, const char *source_path);
/* A new string that says how the file differs from what was profiled, or NULL. */
char *code_misfit(const struct code *code, const struct routine *routine, const struct source_file *file);

static inline bool code_is_own(const struct code *code, const struct routine *routine)
{
    return code->lines->nodes.items[routine->nodes[0]].is_own;
}

#endif
