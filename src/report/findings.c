/* findings: what deserves attention, each with a command that shows it. */
#include "report/findings.h"

#include <math.h>

#include "base/path.h"
#include "report/header.h"

#define INDENT 11
#define TEXT_WIDTH 80

struct short_text findings_share(const struct finding *finding)
{
    struct short_text text = {""};

    if (finding->share > 0)
        snprintf(text.text, sizeof text.text, finding->share < 0.9995 ? "%.1f%%" : "%.0f%%",
                 100 * CLAMP(finding->share, 0.001, 1));
    return text;
}

char *findings_headline(const struct finding *finding)
{
    return xformat("%s%s%s", finding->name, *finding->name ? " " : "", finding->summary);
}

char *findings_place(const struct finding *finding)
{
    return xformat(*finding->file && finding->line > 0 ? "%s:%d" : "%s", path_base(finding->file),
                   finding->line);
}

char *findings_detail(const struct finding *finding, bool is_shown)
{
    return is_shown ? xstrdup(finding->detail) : xformat("(%s) %s", finding->type, finding->detail);
}

struct short_text findings_count(size_t count)
{
    struct short_text text = {"no findings"};

    if (count)
        snprintf(text.text, sizeof text.text, "%zu finding%s", count, text_plural(count));
    return text;
}

const char *findings_explain_none(const struct profile *profile, const struct query *query)
{
    if (result_has_base(profile, query))
        return "Nothing costs clearly more than in the base. compare lists every change.";
    return "No known fault shows here, which does not mean that nothing could be gained. With mine, top "
           "lists the "
           "costs of your own code.";
}

static void print_paragraph(FILE *out, int indent, const char *text)
{
    string_list words = text_split(text, " ");
    size_t column = 0;

    array_each (word, &words) {
        size_t length = text_count_characters(*word);
        bool starts_line = !column || column + 1 + length > TEXT_WIDTH;

        fprintf(out, "%s%*s", column && starts_line ? "\n" : "", starts_line ? indent : 1, "");
        text_print(out, *word);
        column = (starts_line ? (size_t)indent : column + 1) + length;
    }
    if (column)
        putc('\n', out);
    string_list_free(&words);
}

static void print_finding(FILE *out, const struct finding *finding, size_t number, const char *shown_type)
{
    char *headline = findings_headline(finding), *place = findings_place(finding);
    char *first = xformat("%s%s%s", headline, *place ? "  " : "", place);
    char *detail = findings_detail(finding, text_equal(finding->type, shown_type));

    fprintf(out, "\n%2zu %6s  ", number, findings_share(finding).text);
    text_print(out, first);
    putc('\n', out);
    print_paragraph(out, INDENT, detail);
    fprintf(out, "%*s(pprof) ", INDENT, "");
    text_print(out, finding->command);
    putc('\n', out);
    free(detail);
    free(first);
    free(place);
    free(headline);
}

static void write_sheet(struct sheet *sheet, const finding_list *findings, size_t count)
{
    static const struct sheet_column columns[] = {
        {"kind", .formats = FOR_ALL},           {"name", .formats = FOR_SCRIPTS},
        {"share", FOR_ALL, .is_number = true},  {"sample_type", FOR_ALL, .title = "of"},
        {"file", .formats = FOR_ALL},           {"line", FOR_ALL, .is_number = true},
        {"summary", .formats = FOR_ALL},        {"detail", .formats = FOR_ALL},
        {"command", .formats = FOR_ALL},        {"from", FOR_SCRIPTS, .is_number = true},
        {"to", FOR_SCRIPTS, .is_number = true}, {"input", .formats = FOR_SCRIPTS}};

    sheet_start_rows(sheet, "findings", columns, COUNT_OF(columns));
    for (const struct finding *finding = findings->items; count--; finding++) {
        char *headline = findings_headline(finding);
        bool has_range = finding->kind == FINDING_BURST;

        sheet_text(sheet, finding_kind_name(finding->kind));
        sheet_text(sheet, finding->name);
        sheet_number(sheet, roundl(finding->share * 1e4L) / 1e4L, findings_share(finding).text);
        sheet_text(sheet, finding->type);
        sheet_text(sheet, finding->file);
        sheet_number(sheet, finding->line, units_format(finding->line, "", "").text);
        sheet_text(sheet, headline);
        sheet_text(sheet, finding->detail);
        sheet_text(sheet, finding->command);
        sheet_optional(sheet, has_range ? (long double)finding->range.from : NAN, "");
        sheet_optional(sheet, has_range ? (long double)finding->range.to : NAN, "");
        sheet_text(sheet, finding->input);
        free(headline);
    }
    sheet_close(sheet);
}

static void print_findings(const struct report *report, const struct result *result,
                           const finding_list *findings)
{
    struct sheet sheet = sheet_open(report);
    struct value_format format = values_each(result, report->settings);
    size_t wanted = (size_t)settings_trimming(report->settings, 0).node_count;
    size_t count = wanted ? MIN(wanted, findings->count) : findings->count;
    text_buffer lines = {0};

    if (!report->settings->compact_labels)
        header_describe(&lines, report, result, &format, HEADER_OURS);
    header_list_filters(&lines, result);
    text_addf(&lines,
              count < findings->count ? "Findings: %zu, showing %zu\n"
              : count                 ? "Findings: %zu\n"
                                      : "Findings: none\n",
              findings->count, count);
    sheet_introduce(&sheet, text_of(&lines));
    array_free(&lines);
    if (sheet.format != FORMAT_TEXT) {
        write_sheet(&sheet, findings, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        print_finding(report->out, &findings->items[i], i + 1,
                      profile_type_name(result->profile, result->type));
    if (!count)
        print_paragraph(report->out, 0, findings_explain_none(result->loaded, &result->query));
}

bool report_findings(const struct report *report, struct error *err)
{
    finding_list findings = {0};
    struct result *result = NULL;
    bool ok = cache_get(report->cache, &report->settings->query, &result, err) &&
              findings_gather(&findings, report->cache, &report->settings->query, err);

    if (ok)
        print_findings(report, result, &findings);
    findings_free(&findings);
    result_release(result);
    return ok;
}
