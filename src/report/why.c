/* why: the call paths that explain a change. */
#include "report/why.h"

#include <math.h>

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
    {"scope", .formats = FOR_SCRIPTS},
    {"collector_change", FOR_SCRIPTS, .is_number = true},
    {"rose", .formats = FOR_ALL},
    {"fell", .formats = FOR_ALL},
};

/* These two are only for heap profiles. */
enum { COLUMN_BYTES = 10, COLUMN_OBJECTS };

static struct value_format partner_format(const struct causes *causes)
{
    return (struct value_format){profile_type_unit(causes->result->profile, causes->result->count_type),
                                 "auto", .ratio = 1};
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
    const char *file = result_name(causes->lines, line->file);

    /* Other lines then fell, or this one's work was elsewhere before, so its figure would mislead. */
    if (fabs(cause->line_delta) > fabs(cause->change.delta) * (1 + 1e-9))
        return xformat("%s:%d", file, line->line);
    return xformat("%s:%d (%s)", file, line->line, changes_delta(format, cause->line_delta).text);
}

const char *why_name_callee(const struct causes *causes, const struct cause *cause, uint32_t node)
{
    return node == cause->node ? "itself" : result_label(causes->result, node);
}

/* With their changes, if there is a format. */
static string_list names_beneath(const struct causes *causes, const struct cause *cause,
                                 const struct value_format *format, bool rose)
{
    string_list names = {0};

    for (size_t i = 0; i < cause->beneath.count; i++) {
        struct callee_change callee = cause->beneath.items[rose ? i : cause->beneath.count - 1 - i];
        const char *name =
            format ? why_name_callee(causes, cause, callee.node) : result_label(causes->result, callee.node);

        if ((callee.delta > 0) == rose)
            array_push(&names, format ? xformat("%s %s", name, changes_delta(format, callee.delta).text)
                                      : xstrdup(name));
    }
    return names;
}

static char *describe_beneath(const struct causes *causes, const struct cause *cause,
                              const struct value_format *format, bool rose)
{
    string_list names = names_beneath(causes, cause, format, rose);
    text_buffer text = {0};

    array_each (name, &names)
        text_join(&text, ", ", *name);
    string_list_free(&names);
    return text_take(&text);
}

char *why_describe_collector(const struct cause *cause, const struct value_format *format)
{
    return cause->collector == 0
               ? xstrdup("")
               : xformat("%s of it in the garbage collector", changes_delta(format, cause->collector).text);
}

char *why_describe_sides(const struct cause *cause, const struct value_format *format)
{
    static const char *const scopes[] = {"", " in the part that changed", " with the code it replaced"};

    return xformat("%s to %s%s, %s", changes_value(format, cause->change.base).text,
                   changes_value(format, cause->change.new).text, scopes[cause->scope],
                   verdict_name(cause->change.verdict));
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
    putc('\n', out);
    array_each (node, &cause->path)
        text_join(&path, " > ", result_label(causes->result, *node));
    print_detail(out, "", why_describe_sides(cause, format));
    print_detail(out, "", why_describe_partner(causes, cause));
    print_detail(out, "", why_describe_collector(cause, format));
    print_detail(out, "rose  ", describe_beneath(causes, cause, format, true));
    print_detail(out, "fell  ", describe_beneath(causes, cause, format, false));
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
    for (int column = COLUMN_BYTES; column <= COLUMN_OBJECTS; column++) {
        bool is_partner = units_is_size(other.from) == (column == COLUMN_BYTES);
        double delta = is_partner ? cause->partner.delta : cause->change.delta;

        sheet_number(sheet, delta * (is_partner ? 1 : format->ratio),
                     changes_delta(is_partner ? &other : format, delta).text);
    }
    sheet_text(sheet, (const char *const[]){"cum", "part", "with_caller"}[cause->scope]);
    sheet_number(sheet, cause->collector * format->ratio, "");
    for (int rose = 1; rose >= 0; rose--) {
        string_list names = names_beneath(causes, cause, sheet_is_for_readers(sheet) ? format : NULL, rose);

        sheet_list(sheet, &names, ", ");
        string_list_free(&names);
    }
    string_list_free(&path);
    free(described);
}

static void write_sheet(struct sheet *sheet, const struct causes *causes, const struct value_format *format)
{
    struct sheet_column shown[COUNT_OF(columns)];

    memcpy(shown, columns, sizeof shown);
    if (!causes->has_partner)
        shown[COLUMN_BYTES].formats = shown[COLUMN_OBJECTS].formats = 0;
    sheet_start_rows(sheet, "causes", shown, COUNT_OF(shown));
    array_each (cause, &causes->list)
        add_cause(sheet, causes, cause, format);
    sheet_close(sheet);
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

    changes_print_header(causes.result, &causes.renames, &format, &sheet);
    if (sheet.format == FORMAT_TEXT) {
        fprintf(report->out, "Why: %s\n", summary);
        array_each (cause, &causes.list)
            print_cause(report->out, &causes, cause, &format);
    } else {
        sheet_fact_number(&sheet, "explained", causes.explained);
        sheet_introduce(&sheet, summary);
        write_sheet(&sheet, &causes, &format);
    }
    free(summary);
    causes_free(&causes);
    return true;
}
