/* tags: the total by the values of each label. */
#include "analysis/tags.h"

#include "report/values.h"

/* A new string: the value and, if there is a total, its share. */
static char *amount_text(const struct value_format *format, int64_t value)
{
    if (format->total <= 0)
        return xformat("%s:", values_text(format, value).text);
    return xformat("%s (%6s):", values_text(format, value).text, values_percent(format, value).text);
}

static bool print_key(const struct report *report, const struct result *result,
                      const struct value_format *format, const struct tag_table *table,
                      const struct tag_key *key, struct error *err)
{
    FILE *out = report->out;
    const char *name = profile_string(result->profile, key->key);
    const struct tag_value *values = table->values.items + key->first;
    int64_t sum = result_net(result, key->sum);
    string_list amounts = {0};
    size_t width = 0;
    bool ok = true;

    putc(' ', out);
    text_print(out, name);
    fprintf(out, ": Total %s of %s", values_text(format, sum).text, values_text(format, result->total).text);
    fprintf(out, result->total > 0 ? " (%6s)\n" : "\n", values_percent(format, sum).text);
    for (size_t i = 0; ok && i < key->count; i++) {
        array_push(&amounts, amount_text(format, result_net(result, values[i].value)));
        width = MAX(width, strlen(amounts.items[i]));
        ok = progress_step(report->cache->progress, "Printing", i, key->count, err);
    }
    for (size_t i = 0; ok && i < amounts.count; i++) {
        text_print_right(out, amounts.items[i], text_count_characters(name) + strlen(" : ") + width);
        putc(' ', out);
        text_print(out, tags_text(table, &values[i]));
        putc('\n', out);
        ok = progress_step(report->cache->progress, "Printing", i, key->count, err);
    }
    putc('\n', out);
    string_list_free(&amounts);
    return ok;
}

static bool write_sheet(const struct report *report, const struct result *result,
                        const struct value_format *format, const struct tag_table *table, struct error *err)
{
    static const struct sheet_column columns[] = {{"key", .formats = FOR_ALL},
                                                  {"name", .formats = FOR_ALL},
                                                  {"value", FOR_ALL, .is_number = true},
                                                  {"share", FOR_READERS, .is_number = true}};
    struct sheet sheet = sheet_open(report);

    values_describe(&sheet, result, format);
    sheet_start_rows(&sheet, "rows", columns, COUNT_OF(columns));
    array_each (value, &table->values) {
        sheet_text(&sheet, profile_string(result->profile, value->key));
        sheet_text(&sheet, tags_text(table, value));
        values_put(&sheet, format, result_net(result, value->value));
        if (!progress_step(report->cache->progress, "Printing", sheet.rows, table->values.count, err))
            return false;
    }
    sheet_close(&sheet);
    return true;
}

bool report_tags(const struct report *report, struct error *err)
{
    struct result *result;

    if (!cache_get(report->cache, &report->settings->query, &result, err))
        return false;

    struct value_format format = values_each(result, report->settings);
    struct tag_table table;
    bool ok = tags_gather(&table, result, report->cache->progress, err);

    if (ok && report->settings->format != FORMAT_TEXT)
        ok = write_sheet(report, result, &format, &table, err);
    else
        array_each (key, &table.keys)
            ok = ok && print_key(report, result, &format, &table, key, err);
    tags_free(&table);
    result_release(result);
    return ok;
}
