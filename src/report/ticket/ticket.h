/* Markdown for a ticket: one finding or function, with all that a reader needs to act on it. */
#ifndef REPORT_TICKET_TICKET_H
#define REPORT_TICKET_TICKET_H

#include "findings/finding.h"
#include "report/report.h"

/* The report's settings are those of the evidence. */
struct ticket {
    const char *function;          /* "" for a finding that has none */
    const struct finding *finding; /* or NULL */
    const finding_list *others;    /* to list in brief, apart from that one; or NULL */
    const char *printed;           /* another report, to be quoted; or NULL */
    const char *command;           /* that reopens the evidence */
    const char *why_no_command;    /* if that is NULL */
};

bool ticket_print(const struct report *report, const struct ticket *ticket, struct error *err);
/* A new string: the user's own function that costs most with the libraries that it calls, or changed most. */
bool ticket_find_heaviest(const struct report *report, char **function, struct error *err);

#endif
