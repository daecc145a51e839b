/* Printed reports. Those with pprof's names have pprof's text, byte for byte. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "query/cache.h"
#include "report/settings.h"

struct report {
    FILE *out;
    struct result_cache *cache;
    const struct settings *settings;
    const char *argument; /* the pattern of peek and list */
    const char *program;  /* replaces the name of the main binary; may be NULL */
    size_t row_limit;     /* for a report that grows with the samples; 0 for none */
};

/* A report finds every error before it prints anything, unless it is cancelled. */
typedef bool report_fn(const struct report *report, struct error *err);

report_fn report_top, report_tree, report_outline, report_peek, report_list, report_disasm, report_traces,
    report_tags, report_comments, report_compare, report_why, report_stats, report_slowest, report_timeline;
report_fn report_inputs, report_locks, report_findings;
/* The lines that describe the profile. */
report_fn report_header;

#endif
