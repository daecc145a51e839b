/* Printed reports. Those with pprof's names have pprof's text, byte for byte. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "query/cache.h"
#include "query/ranking.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_MARKDOWN };
enum theme { THEME_AUTO, THEME_DARK, THEME_LIGHT, THEME_MONO };

/* All that the options can set. A plain value, like the query in it. */
struct settings {
    struct query query;
    struct trimming trimming; /* a node count of -1 leaves it to the report */
    bool trim;
    bool compact_labels;
    bool invert;
    bool intel_syntax;
    bool call_tree;
    double divide_by;
    const char *output;
    int theme;
    int format;
    double watch; /* seconds between readings; 0 for none */

    int measure; /* what a comparison shows: an `enum sort_key` */
    int order;
    double fail_above; /* a share of the base total; negative for no gate */
    const char *base_source_path;
};

struct settings settings_default(void);
/* What `trim` and the default node count make of the trimming options. */
struct trimming settings_trimming(const struct settings *settings, int default_count);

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
    report_tags, report_comments, report_compare, report_why;
/* The lines that describe the profile. */
report_fn report_header;

#endif
