/* raw: every record of the filtered profile, as text. */
#include <inttypes.h>
#include <time.h>

#include "report/export/export.h"

#define SECOND INT64_C(1000000000)

/* Prints the line with unsafe characters spelled out, and empties it. */
static void end_line(FILE *out, text_buffer *line)
{
    text_print(out, text_of(line));
    putc('\n', out);
    line->count = 0;
}

/* The part of `value` below `unit`, a power of ten, as decimals with no trailing zeros. */
static void add_fraction(text_buffer *text, int64_t value, int64_t unit)
{
    if (value % unit)
        text_add(text, ".");
    for (; value % unit; unit /= 10)
        text_addf(text, "%d", (int)(value % unit / (unit / 10)));
}

static void add_time(text_buffer *line, int64_t nanos)
{
    time_t seconds = nanos / SECOND - (nanos % SECOND < 0);
    struct tm parts;
    char text[64];

    tzset();
    localtime_r(&seconds, &parts);
    text_append(line, text, strftime(text, sizeof text, "Time: %Y-%m-%d %H:%M:%S", &parts));
    add_fraction(line, nanos % SECOND + SECOND, SECOND);
    text_append(line, text, strftime(text, sizeof text, " %z %Z", &parts));
}

/* pprof shows the first four characters of Go's spelling, such as 1m30.5s. */
static void add_duration(text_buffer *line, int64_t nanos)
{
    static const char *const names[] = {"ns", "µs", "ms", "s"};
    int64_t size = llabs(MAX(nanos, -INT64_MAX)), minutes = size / SECOND / 60, unit = 1;
    size_t power = 0;
    text_buffer whole = {0};

    for (; unit < SECOND && size >= unit * 1000; unit *= 1000)
        power++;
    text_add(&whole, nanos < 0 ? "-" : "");
    if (minutes >= 60)
        text_addf(&whole, "%" PRId64 "h", minutes / 60);
    if (minutes)
        text_addf(&whole, "%" PRId64 "m", minutes % 60);
    text_addf(&whole, "%" PRId64, size % (60 * SECOND) / unit);
    add_fraction(&whole, size, unit);
    text_add(&whole, names[power]);

    const char *start = text_of(&whole), *end = start;

    for (int i = 0; i < 4 && *end; i++)
        end += text_decode(end, &(uint32_t){0});
    text_addf(line, "Duration: %.*s", (int)(end - start), start);
    array_free(&whole);
}

static void print_header(FILE *out, const struct profile *profile, text_buffer *line)
{
    array_each (comment, &profile->comments) {
        text_addf(line, "Comment: %s", profile_string(profile, *comment));
        end_line(out, line);
    }
    if (profile->doc_url != EMPTY_STRING) {
        text_addf(line, "Doc: %s", profile_string(profile, profile->doc_url));
        end_line(out, line);
    }
    text_addf(line, "PeriodType: %s %s", profile_string(profile, profile->period_type.name),
              profile_string(profile, profile->period_type.unit));
    end_line(out, line);
    fprintf(out, "Period: %" PRId64 "\n", profile->inputs.items[0].period);
    if (profile->time_nanos) {
        add_time(line, profile->time_nanos);
        end_line(out, line);
    }
    if (profile->duration_nanos) {
        add_duration(line, profile->duration_nanos);
        end_line(out, line);
    }
    fputs("Samples:\n", out);
    for (uint32_t type = 0; type < profile->types.count; type++) {
        text_join(line, " ", profile_type_name(profile, type));
        text_addf(line, "/%s%s", profile_type_unit(profile, type),
                  profile->types.items[type].name == profile->default_type ? "[dflt]" : "");
    }
    end_line(out, line);
}

static void print_labels(FILE *out, const struct profile *profile, struct label_set set, bool numeric,
                         text_buffer *line)
{
    string_list groups = {0};

    array_each (label, &set) {
        const struct label *next = label + 1 < set.items + set.count ? label + 1 : NULL;

        if ((label->text == NONE) != numeric)
            continue;
        if (line->count)
            text_add(line, " ");
        else
            text_addf(line, "%s:[", profile_string(profile, label->key));
        if (numeric)
            text_addf(line, label->unit ? "%" PRId64 " " : "%" PRId64, label->number);
        text_add(line, profile_string(profile, numeric ? label->unit : label->text));
        if (!next || next->key != label->key || (next->text == NONE) != numeric) {
            text_add(line, "]");
            array_push(&groups, text_take(line));
        }
    }
    string_list_sort(&groups);
    array_each (group, &groups)
        text_addf(line, "%*s%s", line->count ? 1 : 16, "", *group);
    if (groups.count)
        end_line(out, line);
    string_list_free(&groups);
}

static void print_sample(FILE *out, const struct profile *profile, size_t index, text_buffer *line)
{
    struct sample sample = profile->samples.items[index];
    struct stack stack = profile_stack(profile, sample.stack);

    for (size_t type = 0; type < profile->types.count; type++)
        fprintf(out, " %10" PRId64, profile_values(profile, index)[type]);
    fputs(": ", out);
    for (uint32_t i = 0; i < stack.depth; i++)
        fprintf(out, "%u ", stack.locations[i] + 1);
    putc('\n', out);
    print_labels(out, profile, profile_labels(profile, sample.labels), false, line);
    print_labels(out, profile, profile_labels(profile, sample.labels), true, line);
}

static void print_location(FILE *out, const struct profile *profile, uint32_t index, text_buffer *line)
{
    const struct location *location = profile_location(profile, index);

    text_addf(line, "%6u: 0x%" PRIx64 " ", index + 1, location->address);
    if (location->mapping != NONE)
        text_addf(line, "M=%u ", location->mapping + 1);
    else if (!profile->mappings.count)
        text_add(line, "M=1 ");
    if (!location->line_count)
        end_line(out, line);
    for (uint32_t i = 0; i < location->line_count; i++) {
        const struct function *function = profile_function(profile, location->lines[i].function);

        text_addf(line, "%*s%s %s:%d:%d s=%d", i ? 13 : 0, "", profile_string(profile, function->name),
                  profile_string(profile, function->file), location->lines[i].number,
                  location->lines[i].column, function->start_line);
        if (function->system_name != function->name)
            text_addf(line, "(%s)", profile_string(profile, function->system_name));
        end_line(out, line);
    }
}

static void print_mapping(FILE *out, const struct profile *profile, uint32_t index, text_buffer *line)
{
    const struct mapping *mapping = &profile->mappings.items[index];

    text_addf(line, "%u: 0x%" PRIx64 "/0x%" PRIx64 "/0x%" PRIx64 " %s %s %s%s%s%s", index + 1, mapping->start,
              mapping->limit, mapping->offset, profile_string(profile, mapping->file),
              profile_string(profile, mapping->build_id), mapping->has_functions ? "[FN]" : "",
              mapping->has_files ? "[FL]" : "", mapping->has_lines ? "[LN]" : "",
              mapping->has_inlines ? "[IN]" : "");
    end_line(out, line);
}

bool report_raw(const struct report *report, struct error *err)
{
    struct profile *profile;
    text_buffer line = {0};
    bool ok = true;

    if (!export_profile(report, false, &profile, err))
        return false;
    print_header(report->out, profile, &line);
    for (size_t i = 0; ok && i < profile->samples.count; i++) {
        print_sample(report->out, profile, i, &line);
        ok = progress_step(report->cache->progress, "Printing", i, profile->samples.count, err);
    }
    fputs("Locations\n", report->out);
    for (uint32_t i = 0; ok && i < intern_count(&profile->locations); i++)
        print_location(report->out, profile, i, &line);
    fputs("Mappings\n", report->out);
    for (uint32_t i = 0; ok && i < profile->mappings.count; i++)
        print_mapping(report->out, profile, i, &line);
    if (!profile->mappings.count) /* pprof makes one up, for all locations */
        fputs("1: 0x0/0x0/0x0   \n", report->out);
    array_free(&line);
    profile_free(profile);
    return ok;
}
