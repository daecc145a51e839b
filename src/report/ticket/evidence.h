/* The parts of a ticket that show where a function's cost comes from. */
#ifndef REPORT_TICKET_EVIDENCE_H
#define REPORT_TICKET_EVIDENCE_H

#include "report/changes.h"

struct evidence {
    FILE *out;
    struct result *result; /* in which the subject is a node */
    struct result *lines;  /* the same by lines; NULL if the subject is a package or a file */
    uint32_t node;
    int32_t line; /* that a finding blames, or 0 */
    struct value_format format;
};

/* What is ranked: the value or, in a comparison, its change in the direction of the subject's. */
double evidence_weigh(const struct evidence *evidence, struct pair value);
/* The value, or its change with a sign. */
struct short_text evidence_spell(const struct evidence *evidence, struct pair value);

/* Each prints a section, unless it has nothing to show. */
void evidence_print_path(const struct evidence *evidence);
void evidence_print_lines(const struct evidence *evidence);

#endif
