/* The words of a finding, shared by the printed reports and the view. */
#ifndef REPORT_FINDINGS_H
#define REPORT_FINDINGS_H

#include "findings/findings.h"

/* "15.6%", or "" if it has none. */
struct short_text findings_share(const struct finding *finding);
/* New strings: the name with the summary, and "main.go:114". */
char *findings_headline(const struct finding *finding);
char *findings_place(const struct finding *finding);
/* A new string, which names the sample type unless that `is_shown`. */
char *findings_detail(const struct finding *finding, bool is_shown);
/* "2 findings" */
struct short_text findings_count(size_t count);
/* What it means that there are none. */
const char *findings_explain_none(const struct profile *profile, const struct query *query);

#endif
