/* compare: both sides of each function, and whether the difference is real. */
#include "report/changes.h"

static const struct sheet_column all_columns[] = {
    {"name", .formats = FOR_ALL},
    {"base_flat", FOR_SCRIPTS, .is_number = true},
    {"new_flat", FOR_SCRIPTS, .is_number = true},
    {"base_cum", FOR_SCRIPTS, .is_number = true},
    {"new_cum", FOR_SCRIPTS, .is_number = true},
    {"base", FOR_READERS, true, .width = 10},
    {"new", FOR_READERS, true, .gap = 1, .width = 10},
    {"change", FOR_ALL, true, .gap = 1, .width = 10},
    {"relative", FOR_READERS, true, .gap = 1, .width = 7, .title = ""},
    {"verdict", FOR_ALL, .gap = 2, .width = 8},
    {"flat_verdict", .formats = FOR_SCRIPTS},
};

static void add_row(struct sheet *sheet, const struct result *result, const struct value_format *format,
                    uint32_t node, enum sort_key measure)
{
    const struct comparison *comparison = result->comparison;
    /* Scripts always find the same thing in a field. */
    struct change change = comparison_of_node(result, node, sheet_is_for_readers(sheet) ? measure : SORT_CUM);

    sheet_text(sheet, result_label(result, node));
    sheet_number(sheet, comparison_mean(comparison, result->costs[node].flat, SIDE_BASE) * format->ratio, "");
    sheet_number(sheet, comparison_mean(comparison, result->costs[node].flat, SIDE_NEW) * format->ratio, "");
    sheet_number(sheet, comparison_mean(comparison, result->costs[node].cum, SIDE_BASE) * format->ratio, "");
    sheet_number(sheet, comparison_mean(comparison, result->costs[node].cum, SIDE_NEW) * format->ratio, "");
    sheet_text(sheet, changes_value(format, change.base).text);
    sheet_text(sheet, changes_value(format, change.new).text);
    sheet_number(sheet, change.delta * format->ratio, changes_delta(format, change.delta).text);
    sheet_text(sheet, changes_relative(change).text);
    sheet_text(sheet, verdict_name(change.verdict));
    sheet_text(sheet, verdict_name(comparison->verdicts[SORT_FLAT][node]));
}

bool report_compare(const struct report *report, struct error *err)
{
    const struct settings *settings = report->settings;
    struct query query = query_comparing(&settings->query);
    struct result *result;
    rename_list renames;

    if (!cache_get(report->cache, &query, &result, err))
        return false;
    if (!renames_of(result, &renames, report->cache->progress, err)) {
        result_release(result);
        return false;
    }

    enum sort_key measure = (enum sort_key)settings->measure;
    struct value_format format = changes_format(result, settings);
    struct sheet sheet = sheet_open(report);
    struct sheet_column columns[COUNT_OF(all_columns)];
    index_list nodes =
        comparison_rank(result, measure, (enum compare_order)settings->order, settings->min_change);
    size_t all = nodes.count;
    int limit = settings_trimming(settings, 0).node_count;
    bool ok = true;

    nodes.count = limit > 0 ? MIN(all, (size_t)limit) : all;
    changes_print_header(result, &renames, &format, &sheet);
    if (sheet.format == FORMAT_TEXT && nodes.count < all)
        fprintf(report->out, "Showing %zu rows out of %zu\n", nodes.count, all);
    memcpy(columns, all_columns, sizeof columns);
    columns[0].title = measure == SORT_CUM ? "name (cum)" : "name (flat)";
    sheet_start_rows(&sheet, "rows", columns, COUNT_OF(columns));
    for (size_t i = 0; ok && i < nodes.count; i++) {
        add_row(&sheet, result, &format, nodes.items[i], measure);
        ok = progress_step(report->cache->progress, "Printing", i, nodes.count, err);
    }
    if (ok)
        sheet_close(&sheet);
    array_free(&nodes);
    array_free(&renames);
    result_release(result);
    return ok;
}
