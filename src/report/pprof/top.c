#include "analysis/edges.h"
#include "report/header.h"
#include "report/sheet.h"
#include "report/table.h"

static void write_sheet(const struct node_report *table)
{
    static const struct sheet_column columns[] = {
        {"name", .formats = FOR_ALL},
        {"flat", FOR_ALL, .is_number = true},
        {"flat%", FOR_READERS, .is_number = true},
        {"cum", FOR_ALL, .is_number = true},
        {"cum%", FOR_READERS, .is_number = true},
    };
    const struct result *result = table->result;
    const struct value_format *format = &table->format;
    struct sheet sheet = sheet_open(table->report);
    text_buffer lines = {0};

    header_summarize(&lines, table->report, result, format, &table->ranking, HEADER_PPROF);
    sheet_introduce(&sheet, text_of(&lines));
    values_describe(&sheet, result, format);
    sheet_start_rows(&sheet, "rows", columns, COUNT_OF(columns));
    array_each (node, &table->ranking.nodes) {
        sheet_text(&sheet, result_label(result, *node));
        values_put(&sheet, format, result_flat(result, *node));
        values_put(&sheet, format, result_cum(result, *node));
    }
    sheet_close(&sheet);
    array_free(&lines);
}

bool report_top(const struct report *report, struct error *err)
{
    static const char *const endings[] = {[INLINED_NEVER] = "\n",
                                          [INLINED_ALWAYS] = " (inline)\n",
                                          [INLINED_SOMETIMES] = " (partial-inline)\n"};
    struct node_report table;
    uint8_t *inlining = NULL;
    bool ok = table_open(&table, report, settings_trimming(report->settings, 0), err) &&
              edges_find_inlining(table.result, &table.ranking, report->cache->progress, &inlining, err);

    if (ok && report->settings->format != FORMAT_TEXT) {
        write_sheet(&table);
    } else if (ok) {
        table_print_header(&table, HEADER_PPROF);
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
