#include "query/edges.h"
#include "report/table.h"

bool report_top(const struct report *report, struct error *err)
{
    static const char *const endings[] = {[INLINED_NEVER] = "\n",
                                          [INLINED_ALWAYS] = " (inline)\n",
                                          [INLINED_SOMETIMES] = " (partial-inline)\n"};
    struct node_report table;
    uint8_t *inlining = NULL;
    bool ok = table_open(&table, report, settings_trimming(report->settings, 0), err) &&
              edges_find_inlining(table.result, &table.ranking, report->cache->progress, &inlining, err);

    if (ok) {
        table_print_header(&table);
        fputs("      flat  flat%   sum%        cum   cum%\n", report->out);
        array_each (node, &table.ranking.nodes) {
            table_print_numbers(&table, *node);
            fputs("  ", report->out);
            text_print(report->out, result_label(table.result, *node));
            fputs(endings[inlining[*node]], report->out);
        }
    }
    free(inlining);
    table_close(&table);
    return ok;
}
