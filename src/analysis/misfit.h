/* Whether a source file is the one that was profiled. */
#ifndef ANALYSIS_MISFIT_H
#define ANALYSIS_MISFIT_H

#include "analysis/routines.h"
#include "symbol/source.h"

/* A new string that says how the file differs from what was profiled, or NULL. */
char *misfit_describe(const struct result *lines, const struct routine *routine,
                      const struct source_file *file);
/* Whether a file of Go's standard library, found for that path, is of another release than the profile. */
bool misfit_is_of_other_go(const struct result *lines, const struct routine_table *table, const char *path,
                           const struct source_file *file);

#endif
