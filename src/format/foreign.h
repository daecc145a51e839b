/* Says what an input is when it is no profile. */
#ifndef FORMAT_FOREIGN_H
#define FORMAT_FOREIGN_H

#include "stream/stream.h"

/* Whether it begins as something else does, which no reader should then search. */
bool foreign_is_known(const struct stream *stream);
/* Fills the error, as ERROR_FOREIGN or ERROR_GARBLED, from the window of an unpacked stream. */
void foreign_describe(const struct stream *stream, struct error *err);
/* Whether the first bytes have one that no text has. */
bool foreign_is_binary(const char *head, size_t size);
/* If it is text but for NULs, a new copy with newlines in their place; else NULL. */
char *foreign_text_among_nuls(const char *head, size_t size);

#endif
