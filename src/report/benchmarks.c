#include "report/benchmarks.h"

#include <math.h>

#include "base/statistics.h"
#include "profile/benchmarks.h"
#include "report/changes.h"

/* For each unit, and shared among the benchmarks. */
#define SIGNIFICANCE 0.01

static const struct sheet_column columns[] = {
    {"name", .formats = FOR_SCRIPTS},
    {"benchmark", .formats = FOR_READERS},
    {"iterations", FOR_SCRIPTS, .is_number = true},
    {"base_ns_per_op", FOR_SCRIPTS, .is_number = true},
    {"new_ns_per_op", FOR_SCRIPTS, .is_number = true},
    {"ns_verdict", .formats = FOR_SCRIPTS},
    {"ns/op", FOR_READERS, .is_number = true},
    {"base_bytes_per_op", FOR_SCRIPTS, .is_number = true},
    {"new_bytes_per_op", FOR_SCRIPTS, .is_number = true},
    {"bytes_verdict", .formats = FOR_SCRIPTS},
    {"B/op", FOR_READERS, .is_number = true},
    {"base_allocs_per_op", FOR_SCRIPTS, .is_number = true},
    {"new_allocs_per_op", FOR_SCRIPTS, .is_number = true},
    {"allocs_verdict", .formats = FOR_SCRIPTS},
    {"allocs/op", FOR_READERS, .is_number = true},
};

/* A running mean, which stays exact while all values are equal. */
struct figures {
    double count, mean, squares;
};

struct benchmark_row {
    char *name;
    size_t order;
    double iterations;
    struct figures figures[PER_OP_COUNT][SIDE_COUNT];
    struct change changes[PER_OP_COUNT];
};

typedef ARRAY(struct benchmark_row) row_list;

static void add_figure(struct figures *figures, double value)
{
    double step = value - figures->mean;

    figures->mean += step / ++figures->count;
    figures->squares += step * (value - figures->mean);
}

static struct change judge(const struct figures sides[SIDE_COUNT], double threshold)
{
    struct figures base = sides[SIDE_BASE], new = sides[SIDE_NEW];
    struct change change = {.base = base.count > 0 ? base.mean : NAN, .new = new.count > 0 ? new.mean : NAN};

    change.delta = change.new - change.base;
    if (fmin(base.count, new.count) < ENOUGH_RUNS)
        return change;

    double freedom = base.count + new.count - 2;
    double error = sqrt((base.squares + new.squares) / freedom * (1 / base.count + 1 / new.count));
    bool is_real =
        error > 0 ? statistics_student_p(change.delta / error, freedom) <= threshold : change.delta != 0;

    change.verdict = !is_real ? VERDICT_NOISE : change.delta > 0 ? VERDICT_UP : VERDICT_DOWN;
    return change;
}

static double largest_change(const struct benchmark_row *row)
{
    double largest = 0;

    for (const struct change *change = row->changes; change < row->changes + PER_OP_COUNT; change++)
        if (verdict_is_change(change->verdict))
            largest = fmax(largest, fabs(change->delta) / fmax(change->base, change->new));
    return largest;
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct benchmark_row *a = left, *b = right;
    int order = ORDER(largest_change(b), largest_change(a));

    return order ? order : ORDER(a->order, b->order);
}

static row_list gather(const struct result *result)
{
    const struct profile *profile = result->profile;
    struct interner names = {0};
    row_list rows = {0};

    for (uint32_t input = 0; input < profile->inputs.count; input++) {
        benchmark_list list =
            benchmarks_from_comment(profile_string(profile, profile->inputs.items[input].benchmarks));

        array_each (benchmark, &list) {
            uint32_t index = intern_string(&names, benchmark->name);

            if (index >= rows.count)
                array_push(&rows, (struct benchmark_row){xstrdup(benchmark->name), index,
                                                         .iterations = benchmark->iterations});
            for (int unit = 0; unit < PER_OP_COUNT; unit++)
                if (isfinite(benchmark->per_op[unit]))
                    add_figure(&rows.items[index].figures[unit][result_side(result, input)],
                               benchmark->per_op[unit]);
        }
        benchmarks_free(&list);
    }
    array_each (row, &rows)
        for (int unit = 0; unit < PER_OP_COUNT; unit++)
            row->changes[unit] = judge(row->figures[unit], SIGNIFICANCE / (double)rows.count);
    array_sort(&rows, compare_rows, NULL);
    intern_free(&names);
    return rows;
}

static void free_rows(row_list *rows)
{
    array_each (row, rows)
        free(row->name);
    array_free(rows);
}

static struct short_text spell(double value)
{
    struct short_text text;

    snprintf(text.text, sizeof text.text, fabs(value) >= 100 ? "%.0f" : "%.3g", value);
    return text;
}

/* A new string such as "120 to 250 ns/op (+108%)", or "" if a side has no figure. */
static char *describe_change(struct change change, const char *unit)
{
    struct short_text base = spell(change.base), new = spell(change.new);
    const char *gap = *unit ? " " : "";
    bool is_real = verdict_is_change(change.verdict);

    if (isnan(change.delta))
        return xstrdup("");
    if (text_equal(base.text, new.text))
        return xformat("%s%s%s", new.text, gap, unit);
    return xformat("%s to %s%s%s (%s%s%s)", base.text, new.text, gap, unit, changes_relative(change).text,
                   is_real ? "" : ", ", is_real ? "" : verdict_name(change.verdict));
}

string_list benchmarks_describe(const struct result *result)
{
    row_list rows = gather(result);
    string_list lines = {0};

    array_each (row, &rows) {
        text_buffer figures = {0};

        for (int unit = 0; unit < PER_OP_COUNT; unit++) {
            char *text = describe_change(row->changes[unit], per_op_units[unit]);

            if (*text)
                text_join(&figures, ", ", text);
            free(text);
        }
        if (figures.count)
            array_push(&lines, xformat("%s: %s", row->name, text_of(&figures)));
        array_free(&figures);
    }
    free_rows(&rows);
    return lines;
}

static void add_row(struct sheet *sheet, const struct benchmark_row *row)
{
    sheet_text(sheet, row->name);
    sheet_text(sheet, row->name);
    sheet_number(sheet, row->iterations, "");
    for (const struct change *change = row->changes; change < row->changes + PER_OP_COUNT; change++) {
        char *text = describe_change(*change, "");

        sheet_optional(sheet, change->base, "");
        sheet_optional(sheet, change->new, "");
        sheet_text(sheet, verdict_name(change->verdict));
        sheet_text(sheet, text);
        free(text);
    }
}

void benchmarks_print(const struct result *result, struct sheet *sheet)
{
    if (sheet->format == FORMAT_TEXT) {
        string_list lines = benchmarks_describe(result);

        array_each (line, &lines) {
            text_print(sheet->out, *line);
            putc('\n', sheet->out);
        }
        string_list_free(&lines);
        return;
    }

    row_list rows = gather(result);

    if (rows.count && sheet->format != FORMAT_CSV) {
        sheet_start_rows(sheet, "benchmarks", columns, COUNT_OF(columns));
        array_each (row, &rows)
            add_row(sheet, row);
        sheet_end_rows(sheet);
    }
    free_rows(&rows);
}
