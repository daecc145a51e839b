/* From what the user named to the files behind it. */
#ifndef SOURCE_EXPAND_H
#define SOURCE_EXPAND_H

#include "base/error.h"

/* A folder gives its files and a quoted glob its matches, sorted; anything else gives itself. */
bool expand_source(const char *source, string_list *files, bool *is_folder, struct error *err);

/* A new string with a warning if `-diff_base=old-* new-*` has plainly put base runs on the new side; else
 * NULL. */
char *expand_find_spill(const string_list *base, const string_list *new);

#endif
