#include "report/table.h"

bool table_open(struct node_report *table, const struct report *report, struct trimming trimming,
                struct error *err)
{
    *table = (struct node_report){.report = report};
    if (!cache_get(report->cache, &report->settings->query, &table->result, err))
        return false;
    table->ranking = ranking_make(table->result, &trimming);
    table->format = values_common(table->result, report->settings, &table->ranking.nodes);
    return true;
}

void table_print_header(const struct node_report *table, enum header_style style)
{
    text_buffer lines = {0};

    header_summarize(&lines, table->report, table->result, &table->format, &table->ranking, style);
    fputs(text_of(&lines), table->report->out);
    array_free(&lines);
}

void table_print_numbers(struct node_report *table, uint32_t node)
{
    const struct value_format *format = &table->format;
    int64_t flat = result_flat(table->result, node), cum = result_cum(table->result, node);

    table->flat_sum += flat;
    fprintf(table->report->out, "%10s %6s %6s %10s %6s", values_text(format, flat).text,
            values_percent(format, flat).text, values_percent(format, table->flat_sum).text,
            values_text(format, cum).text, values_percent(format, cum).text);
}

void table_close(struct node_report *table)
{
    ranking_free(&table->ranking);
    result_release(table->result);
}
