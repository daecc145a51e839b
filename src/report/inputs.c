/* inputs: each file or URL, and how it stands to the others. */
#include "report/inputs.h"

#include <math.h>

#include "base/date.h"
#include "report/changes.h"
#include "report/header.h"

static struct value_format format_for(const struct fleet *fleet, const struct settings *settings,
                                      double typical)
{
    struct value_format format = values_each(fleet->result, settings);

    if (typical > 0 && text_equal(format.to, "minimum") && *units_convert(1, format.from, "auto").unit)
        format.to = units_convert(typical * format.ratio, format.from, "auto").unit;
    return format;
}

struct fleet_words inputs_words(const struct fleet *fleet, const struct settings *settings)
{
    const struct replica *first = fleet->replicas.items;
    struct short_text day = date_format(first->input->time_nanos, "%F");
    struct fleet_words words = {
        fleet,
        format_for(fleet, settings, (double)fleet->result->kept.of[SIDE_NEW] / (double)fleet->replicas.count),
        format_for(fleet, settings, fleet->median), strlen(first->name), "%T"};

    array_each (replica, &fleet->replicas) {
        size_t same = 0;

        while (same < words.shared && replica->name[same] == first->name[same])
            same++;
        while (same && (first->name[same - 1] != '/' || !replica->name[same]))
            same--;
        words.shared = same;
        if (replica->input->time_nanos &&
            !text_equal(date_format(replica->input->time_nanos, "%F").text, day.text))
            words.when = "%m-%d %T";
    }
    return words;
}

const char *inputs_name(const struct fleet_words *words, const struct replica *replica)
{
    return replica->name + words->shared;
}

struct short_text inputs_when(const struct fleet_words *words, const struct replica *replica)
{
    return replica->input->time_nanos ? date_format(replica->input->time_nanos, words->when)
                                      : (struct short_text){""};
}

struct short_text inputs_length(const struct replica *replica)
{
    return replica->input->duration_nanos > 0
               ? units_format((double)replica->input->duration_nanos, "ns", "auto")
               : (struct short_text){""};
}

struct short_text inputs_rate(const struct fleet_words *words, double rate)
{
    double value = rate * words->rates.ratio;
    struct quantity shown = units_convert(value, words->rates.from, words->rates.to);
    double usual =
        units_convert(words->fleet->median * words->rates.ratio, words->rates.from, words->rates.to).value;
    struct short_text text = {""};

    if (words->fleet->per_second)
        snprintf(text.text, sizeof text.text, "%.*f%.20s",
                 usual >= 50  ? 0
                 : usual >= 5 ? 1
                              : 2,
                 shown.value, shown.unit);
    return text;
}

struct short_text inputs_ratio(const struct replica *replica)
{
    struct short_text text = {""};

    if (!isnan(replica->ratio))
        snprintf(text.text, sizeof text.text, fabs(replica->ratio) < 99 ? "%.1fx" : "%.0fx",
                 CLAMP(replica->ratio, -9999, 99999));
    return text;
}

struct short_text inputs_change(const struct fleet_words *words, const struct replica *replica)
{
    /* It is an estimate, so it gets three digits. */
    double step = pow(10, fmax(floor(log10(fabs(replica->change) + 1)) - 2, 0));

    return replica->cause == NONE ? (struct short_text){""}
                                  : changes_delta(&words->totals, round(replica->change / step) * step);
}

const char *inputs_remark(const struct replica *replica)
{
    return replica->standing == STANDING_BUSIER  ? "more of the same"
           : replica->standing != STANDING_IDLER ? ""
           : replica->total == 0                 ? "no samples"
                                                 : "less of the same";
}

char *inputs_summary(const struct fleet_words *words)
{
    const struct fleet *fleet = words->fleet;
    size_t counts[STANDING_USUAL + 1] = {0};
    text_buffer text = {0};

    array_each (replica, &fleet->replicas)
        counts[replica->standing]++;
    if (counts[STANDING_DIFFERS])
        text_addf(&text, "%zu of %zu differ%s", counts[STANDING_DIFFERS], fleet->replicas.count,
                  counts[STANDING_DIFFERS] == 1 ? "s" : "");
    else
        text_addf(&text, "none of %zu differs", fleet->replicas.count);
    for (enum standing standing = STANDING_BUSIER; standing < STANDING_USUAL; standing++)
        if (counts[standing])
            text_addf(&text, ", %zu %s %s", counts[standing], counts[standing] == 1 ? "is" : "are",
                      standing_name(standing));
    if (fleet->per_second)
        text_addf(&text, "; the median is %s per second", inputs_rate(words, fleet->median).text);
    else
        text_addf(&text, "; the median is %s", changes_value(&words->totals, fleet->median).text);
    return text_take(&text);
}

const char *inputs_caveat(const struct fleet *fleet)
{
    switch (fleet->replicas.count) {
    case 1:
        return "one input has nothing to be compared with";
    case 2:
        return "two inputs have no majority: the lower cost is taken as usual";
    case 3:
    case 4:
        return "with so few inputs, what they vary by is mostly assumed";
    default:
        return NULL;
    }
}

static const struct sheet_column columns[] = {
    {"name", .formats = FOR_ALL},
    {"time", .formats = FOR_ALL},
    {"duration", FOR_ALL, .is_number = true},
    {"total", FOR_ALL, .is_number = true},
    {"per_second", FOR_ALL, .is_number = true},
    {"ratio", FOR_ALL, .is_number = true},
    {"verdict", .formats = FOR_ALL},
    {"cause", .formats = FOR_ALL},
    {"change", FOR_ALL, .is_number = true},
};

static void add_row(struct sheet *sheet, const struct fleet_words *words, const struct replica *replica)
{
    const struct input *input = replica->input;
    double ratio = words->totals.ratio;

    sheet_text(sheet, sheet_is_for_readers(sheet) ? inputs_name(words, replica) : replica->name);
    sheet_text(sheet, sheet_is_for_readers(sheet) || !input->time_nanos
                          ? inputs_when(words, replica).text
                          : date_format(input->time_nanos, "%FT%T%z").text);
    sheet_optional(sheet, input->duration_nanos > 0 ? (long double)input->duration_nanos : NAN,
                   inputs_length(replica).text);
    sheet_number(sheet, replica->total * ratio, changes_value(&words->totals, replica->total).text);
    sheet_optional(sheet, words->fleet->per_second ? replica->rate * ratio : NAN,
                   inputs_rate(words, replica->rate).text);
    sheet_optional(sheet, replica->ratio, inputs_ratio(replica).text);
    sheet_text(sheet, standing_name(replica->standing));
    sheet_text(sheet, replica->cause == NONE ? "" : result_label(words->fleet->result, replica->cause));
    sheet_optional(sheet, replica->cause == NONE ? NAN : round(replica->change) * ratio,
                   inputs_change(words, replica).text);
}

/* A row of text ends in two names, so it is no sheet. */
static void print_rows(FILE *out, const struct fleet_words *words, size_t count)
{
    int when_width = 0;

    array_each (replica, &words->fleet->replicas)
        when_width = MAX(when_width, (int)strlen(inputs_when(words, replica).text));
    fprintf(out, "%*s %10s %*s %7s  %-7s  input\n", when_width, when_width ? "when" : "", "total",
            words->fleet->per_second ? 10 : 0, words->fleet->per_second ? "per second" : "", "median",
            "verdict");
    for (const struct replica *replica = words->fleet->replicas.items; count--; replica++) {
        fprintf(out, "%*s %10s %*s %7s  %-7s  ", when_width, inputs_when(words, replica).text,
                changes_value(&words->totals, replica->total).text, words->fleet->per_second ? 10 : 0,
                inputs_rate(words, replica->rate).text, inputs_ratio(replica).text,
                standing_name(replica->standing));
        text_print(out, inputs_name(words, replica));
        if (replica->cause != NONE) {
            fputs("  ", out);
            text_print(out, result_label(words->fleet->result, replica->cause));
            fprintf(out, " %s", inputs_change(words, replica).text);
        }
        putc('\n', out);
    }
}

static void introduce(struct sheet *sheet, const struct fleet_words *words)
{
    const struct result *result = words->fleet->result;
    const char *caveat = inputs_caveat(words->fleet);
    text_buffer lines = {0};

    changes_add_line(&lines, "Type", xstrdup(profile_type_name(result->profile, result->type)));
    header_list_filters(&lines, result);
    changes_add_line(&lines, "Inputs", inputs_summary(words));
    if (caveat)
        changes_add_line(&lines, "Note", xstrdup(caveat));
    sheet_introduce(sheet, text_of(&lines));
    values_describe(sheet, result, &words->totals);
    sheet_fact_number(sheet, "median", words->fleet->median * words->totals.ratio);
    sheet_fact(sheet, "note", caveat ? caveat : "");
    array_free(&lines);
}

bool report_inputs(const struct report *report, struct error *err)
{
    struct fleet fleet;

    if (!fleet_judge(&fleet, report->cache, &report->settings->query, err))
        return false;

    struct fleet_words words = inputs_words(&fleet, report->settings);
    struct sheet sheet = sheet_open(report);
    size_t wanted = (size_t)settings_trimming(report->settings, 0).node_count;
    size_t count = wanted ? MIN(wanted, fleet.replicas.count) : fleet.replicas.count;

    introduce(&sheet, &words);
    if (sheet.format == FORMAT_TEXT) {
        print_rows(report->out, &words, count);
    } else {
        sheet_start_rows(&sheet, "rows", columns, COUNT_OF(columns));
        for (size_t i = 0; i < count; i++)
            add_row(&sheet, &words, &fleet.replicas.items[i]);
        sheet_close(&sheet);
    }
    fleet_free(&fleet);
    return true;
}
