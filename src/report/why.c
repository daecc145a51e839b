/* why: the call paths that explain a change. */
#include "report/why.h"

static const struct sheet_column columns[] = {
    {"name", .formats = FOR_ALL},
    {"change", FOR_ALL, .is_number = true},
    {"relative", FOR_READERS, .is_number = true},
    {"base", FOR_ALL, .is_number = true},
    {"new", FOR_ALL, .is_number = true},
    {"verdict", .formats = FOR_ALL},
    {"file", .formats = FOR_SCRIPTS},
    {"line", FOR_SCRIPTS, .is_number = true},
    {"hottest line", .formats = FOR_READERS},
    {"path", .formats = FOR_ALL},
    {"bytes_change", FOR_ALL, .is_number = true},
    {"objects_change", FOR_ALL, .is_number = true},
};

/* The last columns are for heap profiles. */
#define HEAP_COLUMNS 2
/* A line's change, as a multiple of its function's. */
#define MOVED_ABOVE 1.05

static struct value_format partner_format(const struct causes *causes)
{
    return (struct value_format){profile_type_unit(causes->result->profile, causes->result->count_type),
                                 "auto", 1, 0, 0};
}

char *why_describe_partner(const struct causes *causes, const struct cause *cause)
{
    struct value_format format = partner_format(causes);

    if (!causes->has_partner)
        return xstrdup("");
    return xformat("%s%s (%s to %s)", changes_delta(&format, cause->partner.delta).text,
                   units_is_size(format.from) ? "" : " objects",
                   changes_value(&format, cause->partner.base).text,
                   changes_value(&format, cause->partner.new).text);
}

char *why_describe_line(const struct causes *causes, const struct cause *cause,
                        const struct value_format *format)
{
    if (cause->line == NONE)
        return xstrdup("");

    const struct node *line = &causes->lines->nodes.items[cause->line];
    struct change change = comparison_of_node(causes->lines, cause->line, SORT_CUM);
    const char *file = result_name(causes->lines, line->file);

    /* A line that moved within its function seems to come or go whole, so its figure would mislead. */
    if ((change.base == 0 || change.new == 0) && change.delta / cause->change.delta > MOVED_ABOVE)
        return xformat("%s:%d", file, line->line);
    return xformat("%s:%d (%s)", file, line->line, changes_delta(format, change.delta).text);
}

static string_list path_names(const struct causes *causes, const struct cause *cause)
{
    string_list names = {0};

    array_each (node, &cause->path)
        array_push(&names, xstrdup(result_label(causes->result, *node)));
    return names;
}

static void print_detail(FILE *out, const char *title, char *text)
{
    if (*text) {
        fprintf(out, "%20s", title);
        text_print(out, text);
        putc('\n', out);
    }
    free(text);
}

static void print_cause(FILE *out, const struct causes *causes, const struct cause *cause,
                        const struct value_format *format)
{
    text_buffer path = {0};

    fprintf(out, "\n%10s %7s  ", changes_delta(format, cause->change.delta).text,
            changes_relative(cause->change).text);
    text_print(out, result_label(causes->result, cause->node));
    fprintf(out, "\n%20s%s to %s, %s\n", "", changes_value(format, cause->change.base).text,
            changes_value(format, cause->change.new).text, verdict_name(cause->change.verdict));
    array_each (node, &cause->path)
        text_join(&path, " > ", result_label(causes->result, *node));
    print_detail(out, "", why_describe_partner(causes, cause));
    print_detail(out, "line  ", why_describe_line(causes, cause, format));
    print_detail(out, "path  ", text_take(&path));
}

static void add_cause(struct sheet *sheet, const struct causes *causes, const struct cause *cause,
                      const struct value_format *format)
{
    const struct node *line = cause->line == NONE ? NULL : &causes->lines->nodes.items[cause->line];
    char *described = why_describe_line(causes, cause, format);
    string_list path = path_names(causes, cause);
    struct value_format other = partner_format(causes);

    sheet_text(sheet, result_label(causes->result, cause->node));
    sheet_number(sheet, cause->change.delta * format->ratio, changes_delta(format, cause->change.delta).text);
    sheet_text(sheet, changes_relative(cause->change).text);
    sheet_number(sheet, cause->change.base * format->ratio, changes_value(format, cause->change.base).text);
    sheet_number(sheet, cause->change.new * format->ratio, changes_value(format, cause->change.new).text);
    sheet_text(sheet, verdict_name(cause->change.verdict));
    sheet_text(sheet, line ? result_name(causes->lines, line->file) : "");
    sheet_number(sheet, line ? line->line : 0, "");
    sheet_text(sheet, described);
    sheet_list(sheet, &path, " > ");
    for (int column = 0; causes->has_partner && column < HEAP_COLUMNS; column++) {
        bool is_partner = units_is_size(other.from) == (column == 0);
        double delta = is_partner ? cause->partner.delta : cause->change.delta;

        sheet_number(sheet, delta * (is_partner ? 1 : format->ratio),
                     changes_delta(is_partner ? &other : format, delta).text);
    }
    string_list_free(&path);
    free(described);
}

bool report_why(const struct report *report, struct error *err)
{
    struct query query = query_comparing(&report->settings->query);
    struct causes causes;

    if (!causes_find(&causes, report->cache, &query, err))
        return false;

    struct value_format format = changes_format(causes.result, report->settings);
    struct sheet sheet = sheet_open(report);
    char *summary = changes_describe_causes(&causes);

    changes_print_header(causes.result, &format, &sheet);
    if (sheet.format == FORMAT_TEXT) {
        fprintf(report->out, "Why: %s\n", summary);
        array_each (cause, &causes.list)
            print_cause(report->out, &causes, cause, &format);
    } else {
        sheet_fact_number(&sheet, "explained", causes.explained);
        sheet_introduce(&sheet, summary);
        sheet_start_rows(&sheet, "causes", columns,
                         COUNT_OF(columns) - (causes.has_partner ? 0 : HEAP_COLUMNS));
        array_each (cause, &causes.list)
            add_cause(&sheet, &causes, cause, &format);
        sheet_close(&sheet);
    }
    free(summary);
    causes_free(&causes);
    return true;
}
