#include "report/header.h"

#include "base/date.h"
#include "base/path.h"
#include "query/option.h"

/* A longer filter is cut. */
#define FILTER_WIDTH 80

static void add_line(text_buffer *lines, const char *title, const char *text)
{
    char *safe = text_escaped(text);

    text_addf(lines, "%s%s\n", title, safe);
    free(safe);
}

static void add_unless_empty(text_buffer *lines, const char *title, const char *text)
{
    if (*text)
        add_line(lines, title, text);
}

/* A comment may have several lines. */
static void add_comment(text_buffer *lines, const char *comment)
{
    char *copy = xstrdup(comment);

    for (char *rest = copy; rest;)
        add_line(lines, "", strsep(&rest, "\n"));
    free(copy);
}

static void add_duration(text_buffer *lines, const struct result *result, const struct value_format *format,
                         enum header_style style)
{
    double duration =
        style == HEADER_OURS ? result_duration(result, SIDE_NEW) : (double)result->profile->duration_nanos;

    if (duration == 0)
        return;
    text_addf(lines, "Duration: %s, Total samples = %s ", units_format(duration, "ns", "auto").text,
              values_text(format, result->total).text);
    if (result->total && units_is_time(format->from))
        text_addf(
            lines, "(%6s)",
            units_percent(units_convert((double)result->total, format->from, "ns").value, duration).text);
    text_add(lines, "\n");
}

const char *header_program(const struct profile *profile, const char *given)
{
    if (given)
        return path_base(given);
    return profile->mappings.count ? path_base(profile_string(profile, profile->mappings.items[0].file)) : "";
}

void header_describe(text_buffer *lines, const struct report *report, const struct result *result,
                     const struct value_format *format, enum header_style style)
{
    const struct profile *profile = result->profile;

    add_unless_empty(lines, "File: ", header_program(profile, report->program));
    if (profile->mappings.count)
        add_unless_empty(lines, "Build ID: ", profile_string(profile, profile->mappings.items[0].build_id));
    array_each (comment, &profile->comments)
        if (*profile_string(profile, *comment) != '#')
            add_comment(lines, profile_string(profile, *comment));
    if (result->query.mean)
        add_line(lines, "Type: mean_", profile_type_name(profile, result->type));
    else
        add_unless_empty(lines, "Type: ", profile_type_name(profile, result->type));
    add_unless_empty(lines, "Note: ", profile_wall_hint(profile, result->type));
    add_unless_empty(lines, "Doc: ", profile_string(profile, profile->doc_url));
    if (profile->time_nanos)
        add_unless_empty(lines, "Time: ", date_format(profile->time_nanos, "%Y-%m-%d %H:%M:%S %Z").text);
    add_duration(lines, result, format, style);
}

static void add_filter(text_buffer *lines, enum filter filter, const char *sign, const char *value)
{
    char *whole = xformat("%s%s%s", filter_name(filter), sign, value);
    char *shown = xformat("%.*s%s", FILTER_WIDTH, whole, strlen(whole) > FILTER_WIDTH ? "…" : "");

    add_line(lines, "   ", shown);
    free(shown);
    free(whole);
}

static void add_cut(text_buffer *lines, const struct result *result)
{
    array_each (option, &query_options) {
        const char *value = option->cuts && option_is_text(option) ? option_text(option, &result->query) : "";
        char *line = xformat("%s=%s", option->name ? option->name : "", value);

        if (*value)
            add_line(lines, "   ", line);
        free(line);
    }

    char *note = header_describe_cut(result);

    add_unless_empty(lines, "   ", note);
    free(note);
}

char *header_describe_cut(const struct result *result)
{
    size_t whole = result->cut.whole_files;

    if (result->cut.snapshots > 1)
        return xformat("the last of %zu snapshots", result->cut.snapshots);
    return whole ? xformat("%zu file%s without times inside count%s whole", whole, text_plural(whole),
                           whole == 1 ? "s" : "")
                 : xstrdup("");
}

void header_list_filters(text_buffer *lines, const struct result *result)
{
    const struct query *query = &result->query;
    text_buffer filters = {0};

    add_cut(&filters, result);
    for (enum filter filter = 0; filter < FILTER_PRUNE_FROM; filter++) {
        string_list terms = query_terms(query, filter);

        if (filter == FILTER_FOCUS || filter == FILTER_TAGFOCUS || filter == FILTER_TAGIGNORE) {
            for (size_t i = 0; i < terms.count; i++)
                add_filter(&filters, filter, i ? "+=" : "=", terms.items[i]);
        } else if (terms.count) {
            char *joined = query_alternatives(query, filter);

            add_filter(&filters, filter, "=", joined);
            free(joined);
        }
        string_list_free(&terms);
    }
    if (query->mine)
        add_line(&filters, "   mine", "");
    if (filters.count)
        text_addf(lines, "Active filters:\n%s", text_of(&filters));
    array_free(&filters);
}

void header_summarize(text_buffer *lines, const struct report *report, const struct result *result,
                      const struct value_format *format, const struct ranking *ranking,
                      enum header_style style)
{
    int64_t shown = 0;

    array_each (node, &ranking->nodes)
        shown += result_flat(result, *node);
    if (!report->settings->compact_labels)
        header_describe(lines, report, result, format, style);
    header_list_filters(lines, result);
    text_addf(lines, "Showing nodes accounting for %s, %s of %s total\n", values_text(format, shown).text,
              values_percent(format, shown).text, values_text(format, result->total).text);
    if (result->total && ranking->dropped)
        text_addf(lines, "Dropped %zu node%s (cum <= %s)\n", ranking->dropped, text_plural(ranking->dropped),
                  values_text(format, ranking_cutoff(result->total, report->settings->trimming.node_fraction))
                      .text);
    if (result->total && ranking->nodes.count < ranking->eligible)
        text_addf(lines, "Showing top %zu nodes out of %zu\n", ranking->nodes.count, ranking->eligible);
}

static void print_and_free(FILE *out, text_buffer *lines)
{
    fputs(text_of(lines), out);
    array_free(lines);
}

bool report_header(const struct report *report, struct error *err)
{
    struct result *result;
    text_buffer lines = {0};

    if (!cache_get(report->cache, &report->settings->query, &result, err))
        return false;

    struct value_format format = values_each(result, report->settings);

    header_describe(&lines, report, result, &format, HEADER_PPROF);
    print_and_free(report->out, &lines);
    result_release(result);
    return true;
}

bool report_comments(const struct report *report, struct error *err)
{
    const struct profile *profile = report->cache->profile;
    text_buffer lines = {0};

    array_each (comment, &profile->comments)
        add_comment(&lines, profile_string(profile, *comment));
    print_and_free(report->out, &lines);
    return true;
}
