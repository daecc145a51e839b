#include "command/options.h"

#include <assert.h>
#include <math.h>
#include <strings.h>

#include "analysis/stats.h"
#include "base/units.h"

#define AT(field) offsetof(struct settings, field)
/* Stands for the rows of query_options that have not yet come, up to this one. */
#define QUERY_ROWS_TO(last)                                                                                  \
    {                                                                                                        \
        .name = (last)                                                                                       \
    }

_Static_assert(AT(query) == 0, "the offsets of the query's rows must hold for the settings");

static const char *const themes[] = {"auto", "dark", "light", "mono", NULL};
static const char *const formats[] = {"text", "json", "csv", "markdown", NULL};
static const char *const orders[] = {"change",       "relative",     "base", "new",
                                     "new_and_gone", "improvements", NULL};
static const char *const sorts[] = {"flat", "cum", NULL};

static const struct option rows[] = {
    QUERY_ROWS_TO("collapse_recursion"),
    {"invert", OPTION_BOOL, AT(invert), .help = "Grow call trees from the leaves: bottom-up"},
    {"call_tree", OPTION_BOOL, AT(call_tree), .help = "In a call graph, give each call path its own node"},
    QUERY_ROWS_TO("unit"),
    {"divide_by", OPTION_DIVISOR, AT(divide_by), .help = "Divide all values by this number"},
    QUERY_ROWS_TO("relative_percentages"),
    {"sort", OPTION_CHOICE, AT(trimming.sort), "Order of rows", sorts, .bare_choices = true},
    QUERY_ROWS_TO("showcolumns"),
    {"nodecount", OPTION_COUNT, AT(trimming.node_count),
     .help = "Most rows to list; 0 for all, -1 for the report's default"},
    {"nodefraction", OPTION_FRACTION, AT(trimming.node_fraction),
     .help = "Leave out rows whose cum is under this part of the total"},
    {"edgefraction", OPTION_FRACTION, AT(trimming.edge_fraction),
     .help = "Leave out calls under this part of the total"},
    {"trim", OPTION_BOOL, AT(trim), .help = "Apply nodecount, nodefraction and edgefraction"},
    {"drop_negative", OPTION_BOOL, AT(trimming.drop_negative),
     .help = "Leave out rows that fell against the base"},
    {"intel_syntax", OPTION_BOOL, AT(intel_syntax), .help = "Disassemble in Intel syntax"},
    {"compact_labels", OPTION_BOOL, AT(compact_labels),
     .help = "Leave the profile's description out of reports"},
    QUERY_ROWS_TO("match"),
    {"measure", OPTION_CHOICE, AT(measure), "What compare shows", .choices = sorts},
    {"order", OPTION_CHOICE, AT(order), "Order of the rows of compare", .choices = orders},
    {"min_change", OPTION_PERCENT, AT(min_change),
     .help = "Leave out of compare what changed by less than this share"},
    QUERY_ROWS_TO("split"),
    {"fail_above", OPTION_PERCENT, AT(fail_above),
     .help = "Exit with 3 if a rise is over this share, such as 2%"},
    {"by", OPTION_LABEL_KEYS, AT(by), .help = "Give stats and timeline a row for each value of this label"},
    {"stats_sort", OPTION_CHOICE, AT(stats_sort), "Order of the rows of stats", .choices = figure_names},
    QUERY_ROWS_TO("source_path"),
    {"base_source_path", OPTION_PATH, AT(base_source_path), .help = "Folders with the source of the base"},
    QUERY_ROWS_TO("trim_path"),
    {"output", OPTION_PATH, AT(output), .help = "Write reports to this file"},
    {"format", OPTION_CHOICE, AT(format),
     "Format of top, tags, findings, locks, compare, why and our other tables", .choices = formats},
    {"watch", OPTION_DURATION, AT(watch), .help = "Read the sources again this often, such as 5s, in the UI"},
    {"theme", OPTION_CHOICE, AT(theme), "Colours of the views; auto suits any background", .choices = themes},
};

struct option_table options;

static void add_row(const struct option *row)
{
    static struct option all[MAX_OPTIONS];

    assert(options.count < MAX_OPTIONS);
    all[options.count++] = *row;
    options.items = all;
}

/* C cannot join two tables as it compiles. */
__attribute__((constructor)) static void join_tables(void)
{
    const struct option *of_query = query_options.items;

    for (const struct option *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (row->help)
            add_row(row);
        while (of_query->name && !option_find(row->name))
            add_row(of_query++);
    }
    while (of_query->name)
        add_row(of_query++);
}

const struct option *option_find(const char *name)
{
    array_each (option, &options)
        if (text_equal(option->name, name))
            return option;
    return NULL;
}

static int choice_index(const struct option *option, const char *word)
{
    for (int i = 0; option->choices[i]; i++)
        if (text_equal(option->choices[i], word))
            return i;
    return -1;
}

bool option_has_choice(const struct option *option, const char *word)
{
    return choice_index(option, word) >= 0;
}

const struct option *option_of_choice(const char *word)
{
    array_each (option, &options)
        if (option->bare_choices && option_has_choice(option, word))
            return option;
    return NULL;
}

bool option_takes_terms(const struct option *option)
{
    return option->kind == OPTION_NAME_PATTERN || option->kind == OPTION_LABEL_PATTERN;
}

const char *pool_keep(string_list *pool, const char *text)
{
    array_push(pool, xstrdup(text));
    return array_last(pool);
}

bool option_parse_bool(const char *text, bool *value, struct error *err)
{
    static const char *const words[] = {"false", "true", "0", "1", "f",   "t",
                                        "no",    "yes",  "n", "y", "off", "on"};

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return error_set(err, "'%s' is neither true nor false", text);
}

static bool parse_count(const char *text, int *value, struct error *err)
{
    char *end;
    long number = strtol(text, &end, 10);

    if (end == text || *end)
        return error_set(err, "'%s' is not a whole number", text);
    *value = (int)CLAMP(number, -1, INT32_MAX);
    return true;
}

static bool parse_real(const char *text, bool may_be_zero, double *value, struct error *err)
{
    char *end;
    double number = strtod(text, &end);

    if (end == text || *end || !isfinite(number))
        return error_set(err, "'%s' is not a number", text);
    if (may_be_zero ? number < 0 : !(number > 1e-300))
        return error_set(err, may_be_zero ? "must not be negative" : "must be more than zero");
    *value = number;
    return true;
}

/* Without the sign, 0.02 might mean 2% as well as 0.02%. */
static bool parse_percent(const char *text, double *value, struct error *err)
{
    char *end;
    double number = strtod(text, &end);

    if (*text &&
        (end == text || !isfinite(number) || number < 0 || !(text_equal(end, "%") || (!*end && number == 0))))
        return error_set(err, "'%s' is not a percentage such as 2%%", text);
    *value = *text ? number / 100 : -1;
    return true;
}

static bool parse_duration(const char *text, double *seconds, struct error *err)
{
    char *unit;
    double number = strtod(text, &unit), ratio = text_equal(unit, "m")   ? 60
                                                 : text_equal(unit, "h") ? 3600
                                                                         : 1;

    if ((*unit && ratio == 1 && (unit == text || !units_ratio(unit, "s", &ratio))) || !isfinite(number) ||
        number < 0)
        return error_set(err, "'%s' is not a time such as 5s", text);
    *seconds = number * ratio;
    return true;
}

static bool parse_choice(const struct option *option, const char *text, int *value, struct error *err)
{
    int index = *text ? choice_index(option, text) : 0;
    text_buffer all = {0};

    if (index >= 0) {
        *value = index;
        return true;
    }
    for (const char *const *choice = option->choices; *choice; choice++)
        text_join(&all, ", ", *choice);
    error_format(err, "'%s' is not one of %s", text, text_of(&all));
    array_free(&all);
    return false;
}

static bool set_field(const struct option *option, void *field, const char *value, bool add,
                      string_list *pool, struct error *err)
{
    const char **text = field;

    if (add && !option_takes_terms(option))
        return error_set(err, "only a filter takes +=");
    switch (option->kind) {
    case OPTION_BOOL:
        return option_parse_bool(*value ? value : "true", field, err);
    case OPTION_COUNT:
        return parse_count(value, field, err);
    case OPTION_FRACTION:
    case OPTION_DIVISOR:
        return parse_real(value, option->kind == OPTION_FRACTION, field, err);
    case OPTION_DURATION:
        return parse_duration(value, field, err);
    case OPTION_PERCENT:
        return parse_percent(value, field, err);
    case OPTION_CHOICE:
        return parse_choice(option, value, field, err);
    default:
        if (!add || !**text) {
            *text = pool_keep(pool, value);
        } else if (*value) {
            array_push(pool, xformat("%s" TERM_SEPARATOR "%s", *text, value));
            *text = array_last(pool);
        }
        return true;
    }
}

bool option_set(const struct option *option, struct settings *settings, const char *value, bool add,
                string_list *pool, struct error *err)
{
    return set_field(option, (char *)settings + option->offset, value, add, pool, err) ||
           error_wrap(err, "%s", option->name);
}

char *option_get(const struct option *option, const struct settings *settings)
{
    const void *field = (const char *)settings + option->offset;

    switch (option->kind) {
    case OPTION_BOOL:
        return xstrdup(*(const bool *)field ? "true" : "false");
    case OPTION_COUNT:
        return xformat("%d", *(const int *)field);
    case OPTION_FRACTION:
    case OPTION_DIVISOR:
        return xformat("%.15g", *(const double *)field);
    case OPTION_DURATION:
        return xformat("%gs", *(const double *)field);
    case OPTION_PERCENT:
        return *(const double *)field < 0 ? xstrdup("") : xformat("%.12g%%", *(const double *)field * 100);
    case OPTION_CHOICE:
        return xstrdup(option->choices[*(const int *)field]);
    default:
        return xstrdup(*(const char *const *)field);
    }
}

bool option_was_changed(const struct option *option, const struct settings *settings)
{
    struct settings defaults = settings_default();

    defaults.compact_labels = true;
    return !option_equal(option, settings, &defaults);
}

bool settings_equal(const struct settings *left, const struct settings *right)
{
    array_each (option, &options)
        if (!option_equal(option, left, right))
            return false;
    return true;
}
