/* The addresses among a dump's arguments that say which mutex a goroutine wants, and whose it may have. */
#ifndef FORMAT_GO_TEXT_POINTERS_H
#define FORMAT_GO_TEXT_POINTERS_H

#include "format/go_text/snapshot.h"

/* Takes each call of a goroutine in turn. `arguments` begins with their bracket. */
void pointers_read_call(struct snapshot *snapshot, struct goroutine *goroutine, const char *function,
                        uint32_t name, const char *arguments);
/* Adds the labels that identify each goroutine. Arguments are kept only for code that has waiters. */
void pointers_label(struct snapshot *snapshot, struct builder *builder);

#endif
