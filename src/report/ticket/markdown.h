/* Markdown in which text from a profile or a source file stays text. */
#ifndef REPORT_TICKET_MARKDOWN_H
#define REPORT_TICKET_MARKDOWN_H

#include "base/text.h"

/* A code span. */
void markdown_code(FILE *out, const char *text);
/* A fenced block. */
void markdown_block(FILE *out, const char *language, const string_list *lines);

#endif
