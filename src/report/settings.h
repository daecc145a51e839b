/* All that the options can set. */
#ifndef REPORT_SETTINGS_H
#define REPORT_SETTINGS_H

#include "query/ranking.h"

enum sheet_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_MARKDOWN };

/* One plain value, like the query in it, so that the option table and undo treat all options alike. */
struct settings {
    struct query query;

    /* How a result is laid out, in print and on screen. */
    struct trimming trimming; /* a node count of -1 leaves it to the report */
    bool trim;
    bool compact_labels;
    bool invert;
    bool intel_syntax;
    bool call_tree;
    double divide_by;
    int format; /* an `enum sheet_format` */

    /* For comparisons. */
    int measure;       /* an `enum sort_key` */
    int order;         /* an `enum compare_order` */
    double min_change; /* a share of the base total; negative for none */
    double fail_above; /* a share of the base total; negative for no gate */

    /* For stats. */
    const char *by; /* the key of a label, or "" */
    int stats_sort; /* an `enum figure` */

    /* For the layers above; no report reads these. */
    const char *output;
    const char *base_source_path;
    int theme;    /* an `enum theme` */
    double watch; /* seconds between readings; 0 for none */
};

struct settings settings_default(void);
/* What `trim` and the default node count make of the trimming options. */
struct trimming settings_trimming(const struct settings *settings, int default_count);

#endif
