#include "report/ticket/ticket.h"

#include <math.h>

#include "base/date.h"
#include "query/emptiness.h"
#include "report/findings.h"
#include "report/header.h"
#include "report/ticket/evidence.h"
#include "report/ticket/markdown.h"

enum { MOST_FILES = 3, MOST_QUOTED_LINES = 40 };

static struct query query_of(const struct report *report, enum granularity granularity)
{
    struct query query = query_at(&report->settings->query, granularity);

    query.mean = false;
    return result_has_base(report->cache->profile, &query) ? query_comparing(&query) : query;
}

static uint32_t find_heaviest(const struct result *result, bool only_own)
{
    uint32_t best = NONE;
    double most = 0;

    for (uint32_t node = 0; node < result->nodes.count; node++) {
        double weight = result->comparison ? fabs(comparison_of_node(result, node, SORT_FLAT).delta)
                                           : (double)pair_size(result->costs[node].flat);

        if (!pair_is_zero(result->costs[node].flat) && (best == NONE || weight > most) &&
            (!only_own || result->nodes.items[node].is_own)) {
            most = weight;
            best = node;
        }
    }
    return best;
}

bool ticket_find_heaviest(const struct report *report, char **function, struct error *err)
{
    struct query query = query_of(report, BY_FUNCTIONS);

    *function = NULL;
    for (int only_own = 1; only_own >= 0 && !*function; only_own--) {
        struct result *result;

        query.mine = only_own || report->settings->query.mine;
        if (!cache_get(report->cache, &query, &result, err))
            return false;

        uint32_t node = find_heaviest(result, only_own);
        struct emptiness why =
            only_own ? (struct emptiness){0} : emptiness_find(result, NULL, report->cache->progress);

        *function = node == NONE ? NULL : xstrdup(result_label(result, node));
        error_format(err, "nothing to report: %s%s", why.reason ? why.reason : "no function has a cost",
                     why.reason ? why.hint : "");
        emptiness_free(&why);
        result_release(result);
    }
    return *function;
}

static uint32_t find_node(const struct result *result, const char *label)
{
    uint32_t name = result_find_name(result, label);

    for (uint32_t node = 0; node < result->nodes.count; node++)
        if (result->nodes.items[node].label == name && !pair_is_zero(result->costs[node].cum))
            return node;
    return NONE;
}

/* What is no function may be a package or a file, as the settings have them. */
static bool open_evidence(struct evidence *evidence, const struct report *report, const char *subject,
                          struct error *err)
{
    struct query functions = query_of(report, BY_FUNCTIONS), lines = query_of(report, BY_LINES),
                 shown = query_of(report, (enum granularity)report->settings->query.granularity);

    if (!cache_get(report->cache, &functions, &evidence->result, err))
        return false;
    evidence->node = find_node(evidence->result, subject);
    if (evidence->node != NONE)
        return cache_get(report->cache, &lines, &evidence->lines, err);
    result_release(evidence->result);
    evidence->result = NULL;
    if (!cache_get(report->cache, &shown, &evidence->result, err))
        return false;
    evidence->node = find_node(evidence->result, subject);
    return true;
}

static void print_summary(FILE *out, const struct finding *finding)
{
    if (*finding->name) {
        markdown_code(out, finding->name);
        putc(' ', out);
    }
    sheet_put_markdown(out, finding->summary);
}

static void print_share(FILE *out, const struct finding *finding)
{
    fputs(finding_kind_name(finding->kind), out);
    if (*findings_share(finding).text) {
        fputs(", ", out);
        sheet_put_markdown(out, findings_share(finding).text);
        fputs(" of ", out);
        sheet_put_markdown(out, finding->type);
    }
    if (*finding->file && finding->line) {
        char *place = xformat("%s:%d", finding->file, finding->line);

        fputs(", at ", out);
        markdown_code(out, place);
        free(place);
    }
}

static void print_item(FILE *out, const char *title, const char *text)
{
    if (*text) {
        fprintf(out, "- %s: ", title);
        sheet_put_markdown(out, text);
        putc('\n', out);
    }
}

/* It frees the text. */
static void print_new_item(FILE *out, const char *title, char *text)
{
    print_item(out, title, text);
    free(text);
}

static void print_heading(const struct evidence *evidence, const struct ticket *ticket)
{
    const struct result *result = evidence->result;
    FILE *out = evidence->out;

    fputs("## ", out);
    if (ticket->finding) {
        print_summary(out, ticket->finding);
        fputs("\n\n", out);
        sheet_put_markdown(out, ticket->finding->detail);
        fputs(*ticket->finding->detail ? "\n\n- Finding: " : "- Finding: ", out);
        print_share(out, ticket->finding);
        putc('\n', out);
        return;
    }
    markdown_code(out, ticket->function);
    if (result->comparison)
        fprintf(out, ": %s in ", evidence_spell(evidence, result->costs[evidence->node].cum).text);
    else
        fprintf(out, ": %s of ", values_percent(&evidence->format, result_cum(result, evidence->node)).text);
    sheet_put_markdown(out, profile_type_name(result->profile, result->type));
    fputs("\n\n", out);
}

static char *describe_cost(const struct evidence *evidence, enum sort_key measure)
{
    const struct result *result = evidence->result;
    const struct value_format *format = &evidence->format;
    int64_t value = (measure == SORT_CUM ? result_cum : result_flat)(result, evidence->node);

    if (!result->comparison)
        return xformat("%s (%s)", values_text(format, value).text, values_percent(format, value).text);

    struct change change = comparison_of_node(result, evidence->node, measure);

    if (change.base == 0 && change.new == 0)
        return xstrdup("0");
    return xformat("%s to %s (%s, %s, %s)", changes_value(format, change.base).text,
                   changes_value(format, change.new).text, changes_delta(format, change.delta).text,
                   changes_relative(change).text, verdict_name(change.verdict));
}

static void print_files(FILE *out, const char *title, const struct result *result, enum side side)
{
    const struct profile *profile = result->profile;
    struct interner names = {0}; /* the slices of a file have its name */

    for (uint32_t input = 0; input < profile->inputs.count; input++)
        if (result_side(result, input) == side)
            intern_string(&names, profile_string(profile, profile->inputs.items[input].name));

    uint32_t count = intern_count(&names), shown = count > MOST_FILES ? MOST_FILES - 1 : count;

    fprintf(out, "- %s: ", title);
    for (uint32_t i = 0; i < shown; i++) {
        fputs(i ? ", " : "", out);
        if (text_equal(intern_item(&names, i), "-"))
            fputs("standard input", out);
        else
            markdown_code(out, intern_item(&names, i));
    }
    if (shown < count)
        fprintf(out, " and %u more", count - shown);
    putc('\n', out);
    intern_free(&names);
}

static void print_time(FILE *out, const struct result *result)
{
    const struct profile *profile = result->profile;
    int64_t date = 0;

    for (uint32_t input = 0; input < profile->inputs.count; input++) {
        int64_t its = profile->inputs.items[input].time_nanos;

        if (result_side(result, input) == SIDE_NEW && its && (!date || its < date))
            date = its;
    }
    if (date)
        print_item(out, "Taken", date_format(date, "%Y-%m-%d %H:%M:%S %Z").text);
    if (result_duration(result, SIDE_NEW) > 0)
        print_item(out, "Duration", units_format(result_duration(result, SIDE_NEW), "ns", "auto").text);
}

static void print_totals(const struct evidence *evidence)
{
    const struct result *result = evidence->result;
    const char *type = profile_type_name(result->profile, result->type);

    if (!result->comparison) {
        print_new_item(evidence->out, "Total",
                       xformat("%s %s", type, values_text(&evidence->format, result->total).text));
        return;
    }

    char *base = changes_describe_size(result, &evidence->format, SIDE_BASE),
         *new = changes_describe_size(result, &evidence->format, SIDE_NEW),
         *total = changes_describe_total(result);

    print_new_item(evidence->out, "Total", xformat("%s %s; base %s; new %s", type, total, base, new));
    print_new_item(evidence->out, "Scale", changes_describe_scale(result));
    print_item(evidence->out, "Beware", changes_caveat(result) ? changes_caveat(result) : "");
    free(total);
    free(new);
    free(base);
}

static void print_capture(const struct evidence *evidence, const struct report *report)
{
    const struct result *result = evidence->result;
    string_list filters = emptiness_list_filters(&result->query);
    FILE *out = evidence->out;

    fputs("\n### Capture\n\n", out);
    print_files(out, "Profile", result, SIDE_NEW);
    if (result->comparison)
        print_files(out, "Base", result, SIDE_BASE);
    print_item(out, "Program", header_program(result->profile, report->program));
    print_time(out, result);
    print_totals(evidence);
    print_new_item(out, "Shown", header_describe_cut(result));
    array_each (filter, &filters) {
        fputs(filter == filters.items ? "- Filters: " : ", ", out);
        markdown_code(out, *filter);
    }
    fputs(filters.count ? "\n" : "", out);
    string_list_free(&filters);
}

static void print_quoted(FILE *out, const char *printed)
{
    string_list lines = text_split(printed, "\n");
    size_t count = lines.count;

    fputs("\n### Evidence\n\n", out);
    markdown_block(out, "text", &(string_list){lines.items, MIN(count, MOST_QUOTED_LINES), count});
    if (count > MOST_QUOTED_LINES)
        fprintf(out, "\n%zu more lines are left out.\n", count - MOST_QUOTED_LINES);
    string_list_free(&lines);
}

static void print_others(FILE *out, const struct ticket *ticket)
{
    if (ticket->others->count > 1)
        fputs("\n### Other findings\n\n", out);
    array_each (finding, ticket->others) {
        if (finding == ticket->finding)
            continue;
        fputs("- ", out);
        print_summary(out, finding);
        fputs(" (", out);
        print_share(out, finding);
        fputs(")\n", out);
    }
}

static void print_reopening(FILE *out, const struct ticket *ticket)
{
    fputs("\n### To see it\n\n", out);
    if (ticket->command) {
        markdown_block(out, "sh", &(string_list){(char *[]){(char *)ticket->command}, 1, 1});
        return;
    }
    fputs("The capture is in no file: ", out);
    sheet_put_markdown(out, ticket->why_no_command);
    putc('\n', out);
}

static void print_all(const struct evidence *evidence, const struct report *report,
                      const struct ticket *ticket)
{
    FILE *out = evidence->out;

    print_heading(evidence, ticket);
    if (evidence->node != NONE) {
        print_new_item(out, "With what it calls", describe_cost(evidence, SORT_CUM));
        print_new_item(out, "By itself", describe_cost(evidence, SORT_FLAT));
    }
    print_capture(evidence, report);
    if (ticket->printed)
        print_quoted(out, ticket->printed);
    if (evidence->node != NONE) {
        evidence_print_path(evidence);
        evidence_print_lines(evidence);
    }
    if (ticket->others)
        print_others(out, ticket);
    print_reopening(out, ticket);
}

bool ticket_print(const struct report *report, const struct ticket *ticket, struct error *err)
{
    struct evidence evidence = {report->out, .line = ticket->finding ? ticket->finding->line : 0};
    bool ok = open_evidence(&evidence, report, ticket->function, err) &&
              (evidence.node != NONE || ticket->finding ||
               error_set(err, "%s has no cost here; select something else", ticket->function));

    if (ok) {
        evidence.format = evidence.result->comparison ? changes_format(evidence.result, report->settings)
                                                      : values_each(evidence.result, report->settings);
        print_all(&evidence, report, ticket);
    }
    result_release(evidence.lines);
    result_release(evidence.result);
    return ok;
}
