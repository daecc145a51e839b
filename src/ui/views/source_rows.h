/* The rows of the Source view: lines of text, paired with their costs. */
#ifndef UI_VIEWS_SOURCE_ROWS_H
#define UI_VIEWS_SOURCE_ROWS_H

#include "ui/widgets/scene.h"

struct source_row {
    int32_t line;  /* in a row that only the base has, the line before it */
    uint32_t node; /* of the result by lines; NONE for a line without cost */
    const char *text;
    struct amount flat, cum;
    const char *callee; /* in a row that lists what the line above it calls */
    const char *callee_file;
    int32_t callee_line;

    /* Only when the base's text is beside the new one. */
    bool only_in_base;
    int32_t base_line;
    const char *base_text;
    bool is_judged; /* both sides' costs are those of `node`, so its verdict holds */
};

typedef ARRAY(struct source_row) source_rows;

/* The file may be NULL, which leaves only the lines that have a cost. */
void source_rows_list(source_rows *rows, const struct result *lines, const struct routine *routine,
                      const struct source_file *file);
/* The two texts aligned, each with its own side's costs. */
void source_rows_align(source_rows *rows, const struct result *lines, const struct routine *routine,
                       const struct source_file *base, const struct source_file *new);

/* Adds a row for each function that a line calls, heaviest first, or takes them away. False if it calls none.
 */
bool source_rows_toggle_callees(source_rows *rows, struct scene *scene, size_t at);

#endif
