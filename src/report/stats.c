/* stats: the count, rate, durations and failures of single events. */
#include "report/stats.h"

#include <math.h>

#include "compare/length.h"
#include "report/header.h"

enum figure stats_order(const struct stats *stats, const struct settings *settings)
{
    enum figure figure = (enum figure)settings->stats_sort;

    return stats_knows(stats, figure) ? figure : FIGURE_COUNT;
}

bool stats_open(struct stats *stats, struct result_cache *cache, const struct settings *settings,
                struct error *err)
{
    if (!stats_gather(stats, cache, &settings->query, settings->by, err))
        return false;
    stats_sort(stats, stats_order(stats, settings));
    return true;
}

const char *stats_caveat(const struct stats *stats)
{
    bool lengths_differ = lengths_differ_by(stats->seconds, SLIGHTLY_LONGER);

    if (stats_knows(stats, FIGURE_TOTAL))
        return lengths_differ ? "The sides differ in length: compare rate/s, not count or total." : NULL;
    return lengths_differ ? "The events have no durations, and the sides differ in length: compare rate/s."
                          : "The capture does not say how long its events took, so there are only counts.";
}

void stats_describe(text_buffer *lines, const struct report *report, const struct stats *stats)
{
    struct value_format format = values_each(stats->result, report->settings);

    if (!report->settings->compact_labels && !stats_has_base(stats))
        header_describe(lines, report, stats->result, &format, HEADER_OURS);
    header_list_filters(lines, stats->result);
}

const char *stats_title(enum figure figure)
{
    return figure == FIGURE_RATE ? "rate/s" : figure_names[figure];
}

static struct short_text three_digits(double value, const char *unit)
{
    struct short_text out;

    if (value >= 99.95)
        snprintf(out.text, sizeof out.text, "%.0f%s", value, unit);
    else
        snprintf(out.text, sizeof out.text, value >= 0.9995 ? "%.3g%s" : "%.2g%s", value, unit);
    return out;
}

struct short_text stats_spell(const struct settings *settings, enum figure figure, long double value)
{
    struct short_text out;
    double number = (double)value;

    if (isnan(number) || number == 0)
        return number == 0 ? (struct short_text){"0"} : (struct short_text){"-"};
    if (figure == FIGURE_COUNT) {
        snprintf(out.text, sizeof out.text, "%.0f", number);
        return out;
    }
    if (figure == FIGURE_RATE)
        return three_digits(number, "");
    if (figure == FIGURE_FAILED) /* so that "100%" means all */
        return three_digits(number < 1 ? fmin(number * 100, 99.9) : 100, "%");
    if (units_is_time(settings->query.unit))
        return units_format(number, "ns", settings->query.unit);

    struct quantity time = units_convert(number, "ns", "auto");

    return three_digits(time.value, time.unit);
}

struct short_text stats_spell_ratio(long double ratio)
{
    if (!isfinite(ratio))
        return isnan(ratio) ? (struct short_text){"-"} : (struct short_text){"new"};
    return three_digits((double)ratio, "x");
}

/* What a line of a group shows, with a base; the first two are the sides. */
enum { PART_RATIO = SIDE_COUNT, PARTS };

static struct short_text spell_part(const struct report *report, const struct stats *stats,
                                    const struct stats_group *group, int part, enum figure figure)
{
    return part == PART_RATIO
               ? stats_spell_ratio(stats_ratio(stats, group, figure))
               : stats_spell(report->settings, figure, stats_figure(stats, group, (enum side)part, figure));
}

static int count_parts(const struct stats *stats)
{
    return stats_has_base(stats) ? PARTS : 1;
}

static const char *name_part(const struct stats *stats, const struct stats_group *group, int part)
{
    return part == SIDE_NEW ? stats_name(stats, group) : part == SIDE_BASE ? "  base" : "  new/base";
}

/* Scripts get the number of failures, where the table has their share. */
static long double value_of_part(const struct stats *stats, const struct stats_group *group, int part,
                                 enum figure figure)
{
    if (part == PART_RATIO)
        return stats_ratio(stats, group, figure);
    return figure == FIGURE_FAILED ? group->sides[part].failed
                                   : stats_figure(stats, group, (enum side)part, figure);
}

static void write_sheet(const struct report *report, const struct stats *stats, const char *lines,
                        size_t count)
{
    static const char *const prefixes[PARTS] = {
        [SIDE_NEW] = "", [SIDE_BASE] = "base_", [PART_RATIO] = "ratio_"};
    struct sheet_column columns[1 + PARTS * FIGURES] = {
        {"name", FOR_ALL, .title = *stats->by ? stats->by : NULL}};
    int width = units_is_time(report->settings->query.unit) ? 14 : 8;
    string_list keys = {0}, unknown = {0};
    struct sheet sheet = sheet_open(report);
    bool in_lines = sheet_is_for_readers(&sheet); /* they get the parts one below another */

    for (int part = 0; part < (in_lines ? 1 : count_parts(stats)); part++) {
        for (enum figure figure = 0; figure < FIGURES; figure++) {
            array_push(&keys, xformat("%s%s", prefixes[part], figure_names[figure]));
            columns[keys.count] = (struct sheet_column){array_last(&keys),
                                                        stats_knows(stats, figure) ? FOR_ALL : FOR_SCRIPTS,
                                                        true,
                                                        .gap = 1,
                                                        .width = width,
                                                        .title = stats_title(figure)};
            if (part == SIDE_NEW && !stats_knows(stats, figure))
                array_push(&unknown, xstrdup(figure_names[figure]));
        }
    }
    sheet_introduce(&sheet, lines);
    sheet_fact(&sheet, "sample_type", profile_type_name(stats->result->profile, stats->result->type));
    sheet_fact(&sheet, "unit", result_unit(stats->result));
    sheet_fact(&sheet, "by", stats->by);
    sheet_fact_list(&sheet, "unknown", &unknown);
    sheet_start_rows(&sheet, "rows", columns, 1 + keys.count);
    for (const struct stats_group *group = stats->groups.items; count-- > 0; group++) {
        for (int part = 0; part < count_parts(stats); part++) {
            if (part == SIDE_NEW || in_lines)
                sheet_text(&sheet, name_part(stats, group, part));
            for (enum figure figure = 0; figure < FIGURES; figure++)
                sheet_optional(&sheet, value_of_part(stats, group, part, figure),
                               spell_part(report, stats, group, part, figure).text);
        }
    }
    sheet_close(&sheet);
    string_list_free(&keys);
    string_list_free(&unknown);
}

static void print_stats(const struct report *report, const struct stats *stats)
{
    size_t wanted = (size_t)settings_trimming(report->settings, 0).node_count, count = stats->groups.count;
    text_buffer lines = {0};

    count = wanted ? MIN(count, wanted) : count;
    count = report->row_limit ? MIN(count, report->row_limit) : count;
    stats_describe(&lines, report, stats);
    if (stats_caveat(stats))
        text_addf(&lines, "%s\n", stats_caveat(stats));
    text_addf(&lines, "%zu event%s", stats->all[SIDE_NEW].count, text_plural(stats->all[SIDE_NEW].count));
    if (stats_has_base(stats))
        text_addf(&lines, " against %zu in the base", stats->all[SIDE_BASE].count);
    text_addf(&lines, "; showing %zu of %zu row%s, by %s%s\n", count, stats->groups.count,
              text_plural(stats->groups.count), stats_has_base(stats) ? "the change in " : "",
              figure_names[stats_order(stats, report->settings)]);
    write_sheet(report, stats, text_of(&lines), count);
    array_free(&lines);
}

bool report_stats(const struct report *report, struct error *err)
{
    struct stats stats;
    bool ok = stats_open(&stats, report->cache, report->settings, err);

    if (ok)
        print_stats(report, &stats);
    stats_free(&stats);
    return ok;
}
