/* What code that is not the user's is busy with: collecting garbage, serving HTTP, or just being a package.
 */
#ifndef SYMBOL_PART_H
#define SYMBOL_PART_H

#include "base/text.h"

#define PART_NO_STACK "<no stack>"

/* A frame's claim to name its stack. The lowest rank wins, and among equals the outermost frame. */
struct part {
    char *name; /* the caller's to free; in angle brackets */
    uint32_t rank;
};

/* That of a frame which most stacks have, such as the start of a thread. Here the innermost says most. */
#define PART_LAST_RANK (UINT32_MAX - 1)

/* Any of the texts may be empty. `is_running` is for a profile of work on a processor, rather than of waits.
 */
struct part part_of(const char *function, const char *file, const char *binary, bool is_running);
/* Whether a part could have this name. */
bool part_is_name(const char *text);

#endif
