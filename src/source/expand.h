/* From what the user named to the files behind it. */
#ifndef SOURCE_EXPAND_H
#define SOURCE_EXPAND_H

#include "base/error.h"

/* Both are sorted. What is no glob, or matches nothing, gives itself. */
bool expand_folder(const char *folder, string_list *files, struct error *err);
string_list expand_glob(const char *name);

/* Whether two paths differ only in the digits of their last part, as the runs of one side do. */
bool expand_are_siblings(const char *left, const char *right);

/* A new string with a warning if `-diff_base=old-* new-*` has plainly put base runs on the new side; else
 * NULL. */
char *expand_find_spill(const string_list *base, const string_list *new);

#endif
