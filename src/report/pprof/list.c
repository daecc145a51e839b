/* list: source with flat and cum beside each line. */
#include "report/pprof/list.h"

#include <inttypes.h>

#include "analysis/routines.h"
#include "query/subject.h"
#include "report/pprof/annotation.h"
#include "symbol/native/binary.h"
#include "symbol/source.h"

/* Lines of context around those with samples. */
#define MARGIN 5

struct listing {
    const struct report *report;
    struct result *lines, *functions;
    struct value_format format;
    bool *shown; /* for each node of `lines` */
};

static void print_source(const struct listing *listing, const struct routine *routine,
                         const struct source_file *file)
{
    const struct node *nodes = listing->lines->nodes.items;
    int64_t first = INT64_MAX, last = 0;
    size_t next = 0;

    for (size_t i = 0; i < routine->count; i++) {
        int64_t line = nodes[routine->nodes[i]].line;

        if (listing->shown[routine->nodes[i]]) {
            first = MIN(first, routine->start_line ? routine->start_line : line - MARGIN);
            last = MAX(last, line + MARGIN);
        }
    }
    for (int64_t line = MAX(first, 1); line <= last && source_line(file, line); line++) {
        int64_t flat = 0, cum = 0;

        for (; next < routine->count && nodes[routine->nodes[next]].line <= line; next++) {
            if (nodes[routine->nodes[next]].line == line && listing->shown[routine->nodes[next]]) {
                flat += result_flat(listing->lines, routine->nodes[next]);
                cum += result_cum(listing->lines, routine->nodes[next]);
            }
        }
        annotation_print_costs(listing->report->out, &listing->format, flat, cum);
        fprintf(listing->report->out, "%6" PRId64 ":", line);
        text_print(listing->report->out, source_line(file, line));
        putc('\n', listing->report->out);
    }
}

static void print_routine(const struct listing *listing, const struct routine *routine, uint32_t function)
{
    FILE *out = listing->report->out;
    struct source_file file;
    struct error err;

    annotation_print_heading(out, &listing->format, routine->function, routine->file,
                             result_flat(listing->functions, function),
                             result_cum(listing->functions, function));
    if (source_open(&file, routine->file, listing->lines->query.source_path, &err)) {
        print_source(listing, routine, &file);
        source_close(&file);
    } else {
        fputs(" Error: ", out);
        text_print(out, err.message);
        putc('\n', out);
    }
}

static bool any_shown(const struct listing *listing, const struct routine *routine)
{
    for (size_t i = 0; i < routine->count; i++)
        if (listing->shown[routine->nodes[i]])
            return true;
    return false;
}

static void print_routines(const struct listing *listing)
{
    FILE *out = listing->report->out;
    struct routine_table table = routines_gather(listing->lines);
    uint32_t *functions = routines_match(&table, listing->functions);

    fprintf(out, "Total: %s\n", values_text(&listing->format, listing->lines->total).text);
    for (size_t i = 0; i < table.routines.count; i++) {
        const struct routine *routine = &table.routines.items[i];
        bool has_more = i + 1 < table.routines.count && routine[1].function == routine->function;

        if (!any_shown(listing, routine))
            continue;
        if (*routine->file) {
            print_routine(listing, routine, functions[i]);
        } else if (!has_more) {
            fputs("No source information for ", out);
            text_print(out, routine->function);
            putc('\n', out);
        }
    }
    free(functions);
    routines_free(&table);
}

bool report_list(const struct report *report, struct error *err)
{
    struct query by_lines = query_at(&report->settings->query, BY_LINES);
    struct query by_functions = query_at(&report->settings->query, BY_FILEFUNCTIONS);
    struct listing listing = {.report = report};
    bool ok = cache_get(report->cache, &by_lines, &listing.lines, err) &&
              subject_match(listing.lines, report->argument, false, &listing.shown, err) &&
              cache_get(report->cache, &by_functions, &listing.functions, err);

    if (ok) {
        struct ranking ranking = ranking_make(
            listing.lines, &(struct trimming){.drop_negative = report->settings->trimming.drop_negative});

        for (size_t node = 0; node < listing.lines->nodes.count; node++)
            listing.shown[node] &= ranking.listed[node];
        ranking_free(&ranking);
        listing.format = values_each(listing.lines, report->settings);
        print_routines(&listing);
    }
    free(listing.shown);
    result_release(listing.lines);
    result_release(listing.functions);
    return ok;
}

/* For a function with no lines: a new string that names the binary that would give them, or NULL. */
static char *explain_binary(const struct result *lines, uint32_t node)
{
    const struct profile *profile = lines->profile;

    for (uint32_t index = 0; index < intern_count(&profile->locations); index++) {
        uint32_t mapping = profile_location(profile, index)->mapping;
        const char *file =
            mapping == NONE ? "" : profile_string(profile, profile->mappings.items[mapping].file);

        if (lines->spans.items[index].count &&
            frame_node(lines->frames.items[lines->spans.items[index].first]) == node &&
            binary_could_exist(file))
            return xformat(
                "lines need the profiled build of %s, with its debug information; name it before the profile",
                file);
    }
    return NULL;
}

char *list_explain_missing(const struct report *report)
{
    struct query by_lines = query_at(&report->settings->query, BY_LINES);
    struct listing listing = {.report = report};
    struct error ignored;
    bool ok = cache_get(report->cache, &by_lines, &listing.lines, &ignored) &&
              subject_match(listing.lines, report->argument, false, &listing.shown, &ignored);
    struct routine_table table = ok ? routines_gather(listing.lines) : (struct routine_table){0};
    char *text = NULL;
    uint32_t lineless = NONE;
    bool has_any_file = false;

    for (size_t i = 0; !text && i < table.routines.count; i++) {
        const struct routine *routine = &table.routines.items[i];
        struct source_file file;

        if (!any_shown(&listing, routine))
            continue;
        has_any_file |= *routine->file != '\0';
        if (!*routine->file) {
            lineless = lineless == NONE ? routine->nodes[0] : lineless;
            continue;
        }
        if (source_open(&file, routine->file, by_lines.source_path, &ignored))
            source_close(&file);
        else
            text = source_explain_missing(routine->file, by_lines.source_path);
    }
    if (!has_any_file && lineless != NONE)
        text = explain_binary(listing.lines, lineless);
    routines_free(&table);
    free(listing.shown);
    result_release(listing.lines);
    return text;
}
