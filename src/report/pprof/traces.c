/* traces: every sample with its labels and its stack. */
#include "profile/events.h"
#include "report/header.h"

#define KEY_WIDTH 10

static const char rule[] = "-----------+-------------------------------------------------------\n";

static void print_label_group(FILE *out, const struct result *result, struct label_set set, bool numeric)
{
    const struct profile *profile = result->profile;
    string_list lines = {0};
    text_buffer line = {0};

    array_each (label, &set) {
        const char *key = profile_string(profile, label->key);
        const char *unit = profile_string(profile, profile->label_units[label->key]);
        const struct label *next = label + 1 < set.items + set.count ? label + 1 : NULL;

        if ((label->text == NONE) != numeric || result->hidden_keys[label->key])
            continue;
        if (!line.count)
            text_addf(&line, "%*s%s: ", (int)(KEY_WIDTH - MIN(text_count_characters(key), KEY_WIDTH)), "",
                      key);
        text_join(&line, " ",
                  numeric ? units_format((double)label->number, unit, "auto").text
                          : profile_string(profile, label->text));
        if (!next || next->key != label->key || (next->text == NONE) != numeric)
            array_push(&lines, text_take(&line));
    }
    string_list_sort(&lines);
    array_each (text, &lines) {
        text_print(out, *text);
        putc('\n', out);
    }
    string_list_free(&lines);
    array_free(&line);
}

static void print_trace(FILE *out, const struct result *result, const struct value_format *format,
                        const struct row *row, const struct walk *walk)
{
    fputs(rule, out);
    print_label_group(out, result, profile_labels(result->profile, row->labels), false);
    print_label_group(out, result, profile_labels(result->profile, row->labels), true);
    fprintf(out, "%10s   ",
            values_text(format, result_mean(result, row->value, result_row_count(result, row))).text);
    for (size_t i = walk->frames.count; i-- > 0;) {
        text_print(out, result_label(result, frame_node(walk->frames.items[i])));
        fputs(frame_is_inlined(walk->frames.items[i]) ? " (inline)\n" : "\n", out);
        if (i)
            fputs("             ", out);
    }
}

bool report_traces(const struct report *report, struct error *err)
{
    struct query query = report->settings->query;
    struct result *result;

    query.unpacks = true;
    if (!cache_get(report->cache, &query, &result, err))
        return false;

    struct value_format format = values_each(result, report->settings);
    /* A capture mixes kinds of event, and most have no value of the chosen type. pprof lists zeros too. */
    bool lists_zeros = !profile_has_events(result->profile);
    size_t listed = 0, left_out = 0;
    text_buffer header = {0};
    struct walk walk = {0};
    bool ok = true;

    header_describe(&header, report, result, &format, HEADER_PPROF);
    fputs(header.count ? text_of(&header) : "\n", report->out);
    for (size_t i = 0; ok && i < result->rows.count && !ferror(report->out); i++) {
        const struct row *row = &result->rows.items[i];

        ok = progress_step(report->cache->progress, "Printing", i, result->rows.count, err);
        if (!lists_zeros && pair_is_zero(row->value))
            continue;
        if (report->row_limit && listed++ >= report->row_limit) {
            left_out++;
            continue;
        }
        result_walk(result, row, &walk);
        if (walk.frames.count)
            print_trace(report->out, result, &format, row, &walk);
    }
    fputs(rule, report->out);
    if (left_out)
        fprintf(report->out, "%zu more samples; traces >FILE writes them all\n", left_out);
    array_free(&header);
    walk_free(&walk);
    result_release(result);
    return ok;
}
