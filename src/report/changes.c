#include "report/changes.h"

#include <math.h>

#include "base/date.h"
#include "base/path.h"
#include "report/benchmarks.h"
#include "report/header.h"

/* Longer lists are cut short in text. */
#define MAX_NAMED_FILES 12
#define MAX_REPEATED_FOLDER 32 /* bytes */
#define MAX_NAMED_RENAMES 6

struct value_format changes_format(const struct result *result, const struct settings *settings)
{
    struct value_format format = values_each(result, settings);
    double largest = fmax(fabs(comparison_mean(result->comparison, result->whole, SIDE_BASE)),
                          fabs(comparison_mean(result->comparison, result->whole, SIDE_NEW)));

    format.total = llround(fmin(largest, 0x1p62));
    if (text_equal(format.to, "minimum") && *units_convert(1, format.from, "auto").unit)
        format.to = units_convert(largest * format.ratio / 2, format.from, "auto").unit;
    return format;
}

struct short_text changes_value(const struct value_format *format, double value)
{
    if (format->decimals)
        return values_spell(format, value * format->ratio);

    /* Means of large counts need no decimals. */
    double shown = fabs(value * format->ratio) >= 100 ? round(value * format->ratio) : value * format->ratio;
    struct short_text text = units_format(shown, format->from, format->to);

    return text_equal(text.text, "0") ? units_format(shown, format->from, "auto") : text;
}

struct short_text changes_delta(const struct value_format *format, double delta)
{
    struct short_text size = changes_value(format, fabs(delta)), text;

    snprintf(text.text, sizeof text.text, "%s%.62s",
             text_equal(size.text, "0") ? ""
             : delta < 0                ? "-"
                                        : "+",
             size.text);
    return text;
}

struct short_text changes_relative(struct change change)
{
    struct short_text text;

    if (change.delta == 0)
        return (struct short_text){"0%"};
    if (change.base == 0 || change.new == 0)
        return change.base == 0 ? (struct short_text){"new"} : (struct short_text){"gone"};

    double percent = change.delta / fabs(change.base) * 100;

    if (percent >= 900)
        snprintf(text.text, sizeof text.text, "x%.0f", fmin(percent / 100 + 1, 99999));
    else
        snprintf(text.text, sizeof text.text, fabs(percent) < 9.95 ? "%+.1f%%" : "%+.0f%%",
                 fmax(percent, -9999));
    return text;
}

static void add_file(string_list *names, const struct result *result, uint32_t input)
{
    const char *name = profile_string(result->profile, result->profile->inputs.items[input].name);

    if (!result->cut.is_sliced || !names->count || !text_equal(array_last(names), name))
        array_push(names, xstrdup(name));
}

static string_list files_of(const struct result *result, enum side side)
{
    string_list names = {0};

    for (uint32_t input = 0; input < result->profile->inputs.count; input++)
        if (result_side(result, input) == side)
            add_file(&names, result, input);
    return names;
}

/* What the names share at both ends, around a star: before-*.pb.gz */
static char *common_shape(const string_list *names)
{
    const char *first = names->count ? names->items[0] : "";
    size_t length = strlen(first), head = length, tail = length;

    array_each (name, names) {
        size_t size = strlen(*name), same = 0;

        while (same < head && (*name)[same] == first[same])
            same++;
        head = same;
        for (same = 0; same < MIN(tail, size) && (*name)[size - 1 - same] == first[length - 1 - same];)
            same++;
        tail = same;
    }
    return head == length ? xstrdup(first)
                          : xformat("%.*s*%s", (int)head, first, first + MAX(length - tail, head));
}

/* What tells a server's two sides apart: the query, or else the start of the range. */
static char *describe_served(const struct result *result, enum side side)
{
    const struct profile *profile = result->profile;
    const struct input *inputs[SIDE_COUNT] = {profile->inputs.items, profile->inputs.items};

    for (uint32_t input = 0; input < profile->inputs.count; input++)
        inputs[result_side(result, input) == side] = &profile->inputs.items[input];

    const char *name = profile_string(profile, inputs[true]->name);
    size_t length = (size_t)(strrchr(name, '?') - name);

    if (strncmp(name, profile_string(profile, inputs[false]->name), length + 1) != 0)
        return xstrndup(name, length);
    return xstrdup(date_format(inputs[true]->time_nanos, "%b %d %H:%M").text);
}

char *changes_describe_files(const struct result *result, enum side side)
{
    if (profile_is_served(result->profile, SIDE_NEW) && profile_is_served(result->profile, SIDE_BASE))
        return describe_served(result, side);

    string_list own = files_of(result, side),
                other = files_of(result, side == SIDE_NEW ? SIDE_BASE : SIDE_NEW);
    char *shape = common_shape(&own), *other_shape = common_shape(&other);
    const char *start = path_base(shape);

    /* The folder matters when it is all that tells the sides apart. */
    if (start > shape && (*start == '*' || text_equal(start, path_base(other_shape))))
        for (start--; start > shape && start[-1] != '/';)
            start--;

    char *text = xstrdup(start);

    free(shape);
    free(other_shape);
    string_list_free(&own);
    string_list_free(&other);
    return text;
}

char *changes_describe_size(const struct result *result, const struct value_format *format, enum side side)
{
    size_t runs = result->comparison->scaling.runs.on_side[side];
    struct short_text mean = changes_value(format, comparison_mean(result->comparison, result->whole, side));

    if (result->cut.by_time && result->comparison->scaling.per_second)
        return xformat("%s in %s", changes_value(format, (double)result->whole.of[side]).text,
                       units_format(result_duration(result, side), "ns", "auto").text);
    return runs == 1 ? xstrdup(mean.text) : xformat("%zu runs, %s each", runs, mean.text);
}

char *changes_describe_total(const struct result *result)
{
    static const char *const judgements[] = {"untested", "within noise", "up", "down"};
    const struct comparison *comparison = result->comparison;

    return xformat("%s%s (%s)", changes_relative(comparison->total).text,
                   comparison->scaling.per_second ? " per second" : "",
                   judgements[comparison->total.verdict]);
}

char *changes_describe_scale(const struct result *result)
{
    const struct scaling *scaling = &result->comparison->scaling;
    text_buffer text = {0};

    text_add(&text, scale_names[scaling->scale]);
    if (scaling->scale != SCALE_RAW)
        text_addf(&text, ", new x%.3g", scaling->factor);
    if (*scaling->reason)
        text_addf(&text, " (%s%s)", result->query.scale == SCALE_AUTO ? "auto: " : "", scaling->reason);
    return text_take(&text);
}

char *changes_describe_lengths(const struct result *result)
{
    const struct scaling *scaling = &result->comparison->scaling;

    if (!scaling->lengths.differ)
        return xstrdup("");
    return xformat("runs of %s and %s, %s", units_format(scaling->lengths.mean[SIDE_BASE], "ns", "auto").text,
                   units_format(scaling->lengths.mean[SIDE_NEW], "ns", "auto").text,
                   scaling->per_second ? "compared per second; scale=raw compares them whole"
                                       : "compared whole; scale=second compares per second");
}

#define NO_COUNTS "no sample counts lie behind these values"
#define MORE_RUNS "more runs are needed, 3 or more a side"

/* Whether the values are counts of ticks that differ in length, which the scale does not make up for. */
static bool mixes_rates(const struct result *result)
{
    const struct profile *profile = result->profile;
    enum scale scale = result->comparison->scaling.scale;
    int64_t period = 0;
    bool differ = false;

    array_each (input, &profile->inputs) {
        differ |= period && input->period && input->period != period;
        period = input->period ? input->period : period;
    }
    return differ && result->type == 0 && profile_type_is(profile, 0, TYPE_CPU) &&
           profile_type_is(profile, 0, TYPE_SAMPLES) && scale != SCALE_ROBUST && scale != SCALE_SHARE;
}

const char *changes_caveat(const struct result *result)
{
    const struct runs *runs = &result->comparison->scaling.runs;

    if (mixes_rates(result))
        return "the sampling rates differ, so counts mislead; use scale=share";
    if (runs->counting == COUNTS_NONE)
        return "untested: " NO_COUNTS;
    if (runs_are_enough(runs))
        return NULL;
    return runs->counting == COUNTS_EXACT ? "the noise between runs is assumed: " MORE_RUNS
                                          : "untested: these values are estimates; " MORE_RUNS;
}

const char *changes_why_untested(const struct result *result)
{
    const struct runs *runs = &result->comparison->scaling.runs;

    if (runs->counting == COUNTS_NONE)
        return NO_COUNTS;
    return runs->counting == COUNTS_EXACT || runs_are_enough(runs) ? "there are too few samples to test"
                                                                   : "these values are estimates; " MORE_RUNS;
}

/* Among own functions that came or went, or else among the others. */
static bool has_changed_row(const struct result *result, bool came_or_went)
{
    for (uint32_t node = 0; node < result->nodes.count; node++) {
        struct change change = comparison_of_node(result, node, SORT_CUM);
        bool is_moved_code = result->nodes.items[node].is_own && (change.base == 0 || change.new == 0);

        if (verdict_is_change(change.verdict) && is_moved_code == came_or_went)
            return true;
    }
    return false;
}

char *changes_describe_causes(const struct causes *causes)
{
    size_t count = causes->list.count;
    const struct comparison *comparison = causes->result->comparison;

    if (count)
        return xformat("%zu cause%s explain%s %.0f%% of the change", count, text_plural(count),
                       count == 1 ? "s" : "", causes->explained * 100);
    if (verdict_is_change(comparison->total.verdict))
        return xstrdup("no function stands out: all changed alike");
    if (has_changed_row(causes->result, false))
        return xstrdup("no cause is certain, though compare shows changes");
    if (causes->renames.count)
        return xformat("%zu function%s renamed, at no clear cost", causes->renames.count,
                       text_plural(causes->renames.count));
    if (has_changed_row(causes->result, true))
        return xstrdup("code moved, at no clear cost");
    return xstrdup(comparison->bar.tested                ? "no change beyond noise"
                   : comparison_goes_by_size(comparison) ? "no change"
                                                         : "too few samples to tell");
}

void changes_add_line(text_buffer *lines, const char *title, char *text)
{
    char *safe = text_escaped(text);

    text_addf(lines, "%s: %s\n", title, safe);
    free(safe);
    free(text);
}

void changes_add_outcome(text_buffer *lines, const struct result *result)
{
    changes_add_line(lines, "Total", changes_describe_total(result));
    changes_add_line(lines, "Scale", changes_describe_scale(result));
    if (result->comparison->scaling.lengths.differ)
        changes_add_line(lines, "Length", changes_describe_lengths(result));
    if (changes_caveat(result))
        changes_add_line(lines, "Note", xstrdup(changes_caveat(result)));
}

static const char *without_repeated_folder(const char *path, const char *previous)
{
    size_t length = (size_t)(path_base(path) - path);
    bool repeats = path_base(previous) == previous + length && strncmp(path, previous, length) == 0;

    return repeats && length > MAX_REPEATED_FOLDER ? path + length : path;
}

static void add_side(text_buffer *lines, const struct result *result, const struct value_format *format,
                     enum side side, struct sheet *sheet)
{
    string_list files = files_of(result, side);
    char *size = changes_describe_size(result, format, side);
    text_buffer text = {0};

    text_addf(&text, "%s, from", size);
    for (size_t i = 0; i < MIN(files.count, MAX_NAMED_FILES); i++)
        text_join(&text, " ",
                  i ? without_repeated_folder(files.items[i], files.items[i - 1]) : files.items[i]);
    if (files.count > MAX_NAMED_FILES)
        text_addf(&text, " and %zu more", files.count - MAX_NAMED_FILES);
    changes_add_line(lines, side == SIDE_BASE ? "Base" : "New", text_take(&text));
    sheet_fact_list(sheet, side == SIDE_BASE ? "base_files" : "new_files", &files);
    sheet_fact_number(sheet, side == SIDE_BASE ? "base_total" : "new_total",
                      comparison_mean(result->comparison, result->kept, side) * format->ratio);
    free(size);
    string_list_free(&files);
}

/* Scripts get two lists that run in step. */
static void add_renames(text_buffer *lines, const struct result *result, const rename_list *renames,
                        struct sheet *sheet)
{
    string_list from = {0}, to = {0};

    array_each (rename, renames) {
        array_push(&from, xstrdup(result_label(result, rename->from)));
        array_push(&to, xstrdup(result_label(result, rename->to)));
        if (from.count <= MAX_NAMED_RENAMES)
            changes_add_line(lines, "Renamed", xformat("%s to %s", array_last(&from), array_last(&to)));
    }
    if (from.count > MAX_NAMED_RENAMES)
        changes_add_line(lines, "Renamed", xformat("%zu more", from.count - MAX_NAMED_RENAMES));
    sheet_fact_list(sheet, "renamed_from", &from);
    sheet_fact_list(sheet, "renamed_to", &to);
    string_list_free(&from);
    string_list_free(&to);
}

void changes_print_header(const struct result *result, const rename_list *renames,
                          const struct value_format *format, struct sheet *sheet)
{
    const struct comparison *comparison = result->comparison;
    char *lengths = changes_describe_lengths(result);
    text_buffer lines = {0};

    sheet_fact(sheet, "sample_type", profile_type_name(result->profile, result->type));
    sheet_fact(sheet, "unit", result_unit(result));
    changes_add_line(&lines, "Type", xstrdup(profile_type_name(result->profile, result->type)));
    add_side(&lines, result, format, SIDE_BASE, sheet);
    add_side(&lines, result, format, SIDE_NEW, sheet);
    header_list_filters(&lines, result);
    changes_add_outcome(&lines, result);
    sheet_fact(sheet, "total_verdict", verdict_name(comparison->total.verdict));
    sheet_fact(sheet, "scale", scale_names[comparison->scaling.scale]);
    sheet_fact_number(sheet, "scale_factor", comparison->scaling.factor);
    sheet_fact(sheet, "note", changes_caveat(result) ? changes_caveat(result) : "");
    if (*lengths)
        sheet_fact(sheet, "length_note", lengths);
    add_renames(&lines, result, renames, sheet);
    sheet_introduce(sheet, text_of(&lines));
    benchmarks_print(result, sheet);
    free(lengths);
    array_free(&lines);
}
