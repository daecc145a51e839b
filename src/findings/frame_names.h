/* Recognises the functions of runtimes and libraries, however a profiler spells them. */
#ifndef FINDINGS_FRAME_NAMES_H
#define FINDINGS_FRAME_NAMES_H

#include "base/text.h"

/*
 * A new string, the name as the tables have it: java.util.regex.Pattern.compile, py:copy.deepcopy or
 * node:fs.readFileSync. Those of Go and native code stay as they are.
 */
char *frame_name_plain(const char *function, const char *file);
/* `names` is NULL, or has spaces between them. A * at either end of one stands for anything. */
bool frame_name_in(const char *plain, const char *names);

#endif
