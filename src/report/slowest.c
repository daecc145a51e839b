/* slowest: the single events that took longest, with their time and labels. */
#include <inttypes.h>
#include <time.h>

#include "analysis/tags.h"
#include "report/stats.h"

#define DEFAULT_EVENTS 20
#define BILLION 1000000000

static const struct row *row_of(const struct stats *stats, const struct timed_event *event)
{
    return &stats->result->rows.items[event->row];
}

struct short_text slowest_time(const struct stats *stats, const struct timed_event *event, bool with_date)
{
    const struct profile *profile = stats->result->profile;
    int64_t nanos = profile_time(profile, event->single), micros = nanos % BILLION / 1000;
    enum sample_clock clock = profile->inputs.items[row_of(stats, event)->input].clock;
    time_t seconds = nanos / BILLION;
    struct short_text out = {""};
    struct tm parts;
    char whole[32];

    if (nanos < 0)
        return out;
    with_date &= clock == SINCE_EPOCH;
    if (clock == SINCE_START)
        snprintf(out.text, sizeof out.text, "+%" PRId64 ".%06" PRId64 "s", nanos / BILLION, micros);
    else if (gmtime_r(&seconds, &parts) &&
             strftime(whole, sizeof whole, with_date ? "%Y-%m-%dT%H:%M:%S" : "%H:%M:%S", &parts))
        snprintf(out.text, sizeof out.text, "%s.%06" PRId64 "%s", whole, micros,
                 clock == SINCE_EPOCH ? "Z" : "");
    return out;
}

static int compare_labels(const void *left, const void *right, void *profile)
{
    return stats_order_keys(profile_string(profile, ((const struct label *)left)->key),
                            profile_string(profile, ((const struct label *)right)->key));
}

string_list slowest_labels(const struct stats *stats, const struct timed_event *event)
{
    const struct profile *profile = stats->result->profile;
    struct label_set set = profile_labels(profile, row_of(stats, event)->labels);
    ARRAY(struct label) shown = {0};
    string_list texts = {0};

    array_each (label, &set)
        if (!stats->result->hidden_keys[label->key])
            array_push(&shown, *label);
    array_sort(&shown, compare_labels, profile);
    array_each (label, &shown) {
        char *value = tags_spell_label(profile, label);

        array_push(&texts, xformat("%s=%s", profile_string(profile, label->key), value));
        free(value);
    }
    array_free(&shown);
    return texts;
}

string_list slowest_stack(const struct stats *stats, const struct timed_event *event)
{
    struct walk walk = {0};
    string_list names = {0};

    result_walk(stats->result, row_of(stats, event), &walk);
    array_each (step, &walk.frames)
        array_push(&names, xstrdup(result_label(stats->result, frame_node(*step))));
    walk_free(&walk);
    return names;
}

const char *slowest_name(const struct stats *stats, const struct timed_event *event)
{
    uint32_t leaf = stats_leaf(stats, event->row);

    return leaf == NONE ? "" : result_label(stats->result, leaf);
}

static void print_event(const struct report *report, const struct stats *stats,
                        const struct timed_event *event)
{
    string_list labels = slowest_labels(stats, event);
    struct short_text time = slowest_time(stats, event, true);

    fprintf(report->out, "%9s  %s%s",
            stats_spell(report->settings, FIGURE_MAX, stats_duration(stats, event)).text, time.text,
            *time.text ? "  " : "");
    text_print(report->out, slowest_name(stats, event));
    fputs(stats_has_failed(stats, event->row) ? " (failed)" : "", report->out);
    array_each (label, &labels) {
        fputs("  ", report->out);
        text_print(report->out, *label);
    }
    putc('\n', report->out);
    string_list_free(&labels);
}

static void write_sheet(const struct report *report, const struct stats *stats, const char *lines,
                        const struct event_run *events)
{
    static const struct sheet_column columns[] = {
        {"name", .formats = FOR_ALL},   {"duration", FOR_ALL, .is_number = true},
        {"time", .formats = FOR_ALL},   {"failed", FOR_ALL, .is_number = true},
        {"labels", .formats = FOR_ALL}, {"stack", .formats = FOR_SCRIPTS}};
    struct sheet sheet = sheet_open(report);

    sheet_introduce(&sheet, lines);
    sheet_start_rows(&sheet, "rows", columns, COUNT_OF(columns));
    for (size_t rank = 0; rank < events->count; rank++) {
        struct timed_event ranked = stats_event(stats, events, rank), *event = &ranked;
        string_list labels = slowest_labels(stats, event), stack = slowest_stack(stats, event);
        bool failed = stats_has_failed(stats, event->row);

        sheet_text(&sheet, slowest_name(stats, event));
        sheet_optional(&sheet, stats_duration(stats, event),
                       stats_spell(report->settings, FIGURE_MAX, stats_duration(stats, event)).text);
        sheet_text(&sheet, slowest_time(stats, event, true).text);
        sheet_number(&sheet, failed, failed ? "yes" : "");
        sheet_list(&sheet, &labels, "; ");
        sheet_list(&sheet, &stack, " > ");
        string_list_free(&labels);
        string_list_free(&stack);
    }
    sheet_close(&sheet);
}

static void print_slowest(const struct report *report, const struct stats *stats)
{
    size_t wanted = (size_t)settings_trimming(report->settings, DEFAULT_EVENTS).node_count;
    struct event_run events = stats->all[SIDE_NEW];
    text_buffer lines = {0};

    events.count = wanted ? MIN(events.count, wanted) : events.count;
    events.count = report->row_limit ? MIN(events.count, report->row_limit) : events.count;
    stats_describe(&lines, report, stats);
    if (!stats_knows(stats, FIGURE_TOTAL))
        text_addf(&lines, "%s\n", stats_caveat(stats));
    text_addf(&lines, "The slowest %zu of %zu event%s%s\n", events.count, stats->all[SIDE_NEW].count,
              text_plural(stats->all[SIDE_NEW].count), stats_has_base(stats) ? " on the new side" : "");
    if (report->settings->format != FORMAT_TEXT) {
        write_sheet(report, stats, text_of(&lines), &events);
    } else {
        fputs(text_of(&lines), report->out);
        for (size_t rank = 0; rank < events.count; rank++) {
            struct timed_event event = stats_event(stats, &events, rank);

            print_event(report, stats, &event);
        }
    }
    array_free(&lines);
}

bool report_slowest(const struct report *report, struct error *err)
{
    struct stats stats;
    bool ok = stats_gather(&stats, report->cache, &report->settings->query, "", err) &&
              (stats_knows(&stats, FIGURE_MAX) ||
               error_set(err, "the capture does not say how long its events took"));

    if (ok)
        print_slowest(report, &stats);
    stats_free(&stats);
    return ok;
}
