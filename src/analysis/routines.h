/* Costs by source line, grouped by function and file. */
#ifndef ANALYSIS_ROUTINES_H
#define ANALYSIS_ROUTINES_H

#include "query/result.h"

/* The lines of one function that lie in one file. */
struct routine {
    const char *function, *file;
    const uint32_t *nodes; /* by line number */
    size_t count;
    int32_t start_line; /* 0 when unknown */
};

struct routine_table {
    index_list nodes;
    ARRAY(struct routine) routines; /* by function, then file */
};

/* From a result by lines, which must outlive the table. Lines without any cost are left out. */
struct routine_table routines_gather(const struct result *lines);
void routines_free(struct routine_table *table);

/* The index of the function's first routine, or NONE. */
uint32_t routines_find(const struct routine_table *table, const char *function);

/* For each routine, its node in a result by functions and files; a new array. */
uint32_t *routines_match(const struct routine_table *table, const struct result *filefunctions);

#endif
