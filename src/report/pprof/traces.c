/* traces: every sample with its labels and its stack. */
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
    fprintf(out, "%10s   ", values_text(format, result_mean(result, row->value, row->count)).text);
    for (size_t i = walk->frames.count; i-- > 0;) {
        text_print(out, result_label(result, frame_node(walk->frames.items[i])));
        fputs(frame_is_inlined(walk->frames.items[i]) ? " (inline)\n" : "\n", out);
        if (i)
            fputs("             ", out);
    }
}

bool report_traces(const struct report *report, struct error *err)
{
    struct result *result;

    if (!cache_get(report->cache, &report->settings->query, &result, err))
        return false;

    struct value_format format = values_each(result, report->settings);
    size_t count = report->row_limit ? MIN(report->row_limit, result->rows.count) : result->rows.count;
    text_buffer header = {0};
    struct walk walk = {0};
    bool ok = true;

    header_describe(&header, report, result, &format, HEADER_PPROF);
    fputs(header.count ? text_of(&header) : "\n", report->out);
    for (size_t i = 0; ok && i < count && !ferror(report->out); i++) {
        result_walk(result, &result->rows.items[i], &walk);
        if (walk.frames.count)
            print_trace(report->out, result, &format, &result->rows.items[i], &walk);
        ok = progress_step(report->cache->progress, "Printing", i, count, err);
    }
    fputs(rule, report->out);
    if (count < result->rows.count)
        fprintf(report->out, "%zu more samples; traces >FILE writes them all\n", result->rows.count - count);
    array_free(&header);
    walk_free(&walk);
    result_release(result);
    return ok;
}
