/* Runs another program, with no shell, and reads its output as it comes. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/progress.h"

struct process;

/* `arguments` ends with NULL, and the first is looked up in PATH. The program gets no input. */
bool process_start(const char *const *arguments, struct process **out, struct error *err);
/*
 * Gives up to `size` bytes, or none once the program has ended well. If it ended badly, the error has its
 * status and the first line of its standard error.
 */
bool process_read(struct process *process, void *into, size_t size, size_t *got,
                  const struct progress *progress, struct error *err);
/* Kills the program if it still runs. */
void process_free(struct process *process);

#endif
