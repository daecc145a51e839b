#include "query/option.h"

#define AT(field) offsetof(struct query, field)
#define FILTER_AT(filter) (AT(filters) + (filter) * sizeof(const char *))

const char *const scale_names[] = {"auto", "raw", "second", "share", "robust", NULL};
static const char *const granularities[] = {"functions", "filefunctions", "files", "lines",
                                            "addresses", "packages",      NULL};
static const char *const matches[] = {"builds", "exact", NULL};

static const struct option rows[] = {
    {"focus", OPTION_NAME_PATTERN, FILTER_AT(FILTER_FOCUS),
     .help = "Keep samples with a matching frame; += narrows", .is_cleared = true},
    {"ignore", OPTION_NAME_PATTERN, FILTER_AT(FILTER_IGNORE),
     .help = "Drop samples with a matching frame; += adds", .is_cleared = true},
    {"hide", OPTION_NAME_PATTERN, FILTER_AT(FILTER_HIDE),
     .help = "Charge matching frames to their callers; += adds", .is_cleared = true},
    {"show", OPTION_NAME_PATTERN, FILTER_AT(FILTER_SHOW), .help = "Hide all frames but the matching ones"},
    {"show_from", OPTION_NAME_PATTERN, FILTER_AT(FILTER_SHOW_FROM),
     .help = "Start each stack at its first matching frame"},
    {"prune_from", OPTION_NAME_PATTERN, FILTER_AT(FILTER_PRUNE_FROM),
     .help = "End each stack at its last matching frame"},
    {"tagfocus", OPTION_LABEL_PATTERN, FILTER_AT(FILTER_TAGFOCUS),
     .help = "Keep samples by label: key=pattern, or a range such as 1kb:4mb", .is_cleared = true},
    {"tagignore", OPTION_LABEL_PATTERN, FILTER_AT(FILTER_TAGIGNORE),
     .help = "Drop samples by label, written as for tagfocus", .is_cleared = true},
    {"tagshow", OPTION_LABEL_PATTERN, FILTER_AT(FILTER_TAGSHOW),
     .help = "List only the labels whose key matches"},
    {"taghide", OPTION_LABEL_PATTERN, FILTER_AT(FILTER_TAGHIDE),
     .help = "Leave out the labels whose key matches"},
    {"time", OPTION_TEXT, AT(time), .help = "Keep a range of time: 12s..14s, -5m.. or 21:11:44..21:11:47",
     .is_cleared = true, .cuts = true},
    {"base_time", OPTION_TEXT, AT(base_time), .help = "Compare with another range of time, or with the rest",
     .is_cleared = true, .cuts = true},
    {"input", OPTION_TEXT, AT(input), .help = "Keep the files or URLs whose name matches", .is_cleared = true,
     .cuts = true},
    {"base_input", OPTION_TEXT, AT(base_input),
     .help = "Compare with other inputs that match, or with the rest", .is_cleared = true, .cuts = true},
    {"tagroot", OPTION_LABEL_KEYS, AT(tagroot), .help = "Put the values of these labels above each stack"},
    {"tagleaf", OPTION_LABEL_KEYS, AT(tagleaf), .help = "Put the values of these labels below each stack"},
    {"mine", OPTION_BOOL, AT(mine), .help = "Charge libraries to the nearest caller in your own code"},
    {"mine_pattern", OPTION_TEXT, AT(mine_pattern),
     .help = "What counts as your own code, if the guess is wrong", .decides_scale = true},
    {"collapse_recursion", OPTION_BOOL, AT(collapse_recursion),
     .help = "Show a recursion once, however deep it goes"},
    {"merge_generics", OPTION_BOOL, AT(merge_generics),
     .help = "Count all instantiations of a generic function as one"},
    {"sample_index", OPTION_SAMPLE_TYPE, AT(sample_index),
     .help = "What to measure: a sample type's name or number", .decides_scale = true},
    {"mean", OPTION_BOOL, AT(mean), .help = "Divide values by the first sample type, a count"},
    {"unit", OPTION_TEXT, AT(unit), .help = "Unit of values: ms, MB..., auto, or minimum for one that fits"},
    {"normalize", OPTION_BOOL, AT(normalize), .help = "Scale the profile to the total of its base"},
    {"relative_percentages", OPTION_BOOL, AT(relative_percentages),
     .help = "Take percentages of what the filters keep"},
    {"granularity", OPTION_CHOICE, AT(granularity), "What one row stands for", granularities,
     .bare_choices = true},
    {"noinlines", OPTION_BOOL, AT(noinlines), .help = "Charge inlined calls to the function they are in"},
    {"showcolumns", OPTION_BOOL, AT(showcolumns), .help = "Tell the columns of a line apart"},
    {"scale", OPTION_CHOICE, AT(scale), "How a comparison makes runs comparable", .choices = scale_names,
     .decides_scale = true, .only_comparing = true},
    {"match", OPTION_CHOICE, AT(match), "Whether a comparison sees past renamings by the compiler",
     .choices = matches, .decides_scale = true, .only_comparing = true},
    {"swapped", OPTION_BOOL, AT(swapped), .help = "Exchange the base and the new side",
     .decides_scale = true},
    {"split", OPTION_BOOL, AT(split), .help = "Of two merged files, take the first as the base",
     .decides_scale = true},
    {"source_path", OPTION_PATH, AT(source_path), .help = "Folders to search for source, separated by colons",
     .decides_scale = true},
    {"trim_path", OPTION_PATH, AT(trim_path),
     .help = "Prefixes to cut from recorded paths, separated by colons", .decides_scale = true},
    /* Those without a name come last. */
    {.kind = OPTION_BOOL, .offset = AT(keeps_lines)},
    {.kind = OPTION_BOOL, .offset = AT(shows_parts)},
    {.kind = OPTION_BOOL, .offset = AT(last_snapshot), .cuts = true},
    {.kind = OPTION_BOOL, .offset = AT(whole_events), .cuts = true},
    {.kind = OPTION_BOOL, .offset = AT(unpacks), .cuts = true},
    {.kind = OPTION_BOOL, .offset = AT(only_sums), .cuts = true},
    {.kind = OPTION_BOOL, .offset = AT(comparing)},
};

const struct option_table query_options = {rows, COUNT_OF(rows)};

const char *filter_name(enum filter filter)
{
    const struct option *row = rows;

    while (row->offset != FILTER_AT(filter))
        row++;
    return row->name;
}

size_t option_size(const struct option *option)
{
    if (option->kind == OPTION_COUNT || option->kind == OPTION_CHOICE)
        return sizeof(int);
    if (option->kind == OPTION_BOOL)
        return sizeof(bool);
    return option_is_text(option) ? sizeof(const char *) : sizeof(double);
}

bool option_equal(const struct option *option, const void *left, const void *right)
{
    const void *a = (const char *)left + option->offset, *b = (const char *)right + option->offset;

    return option_is_text(option) ? text_equal(*(const char *const *)a, *(const char *const *)b)
                                  : memcmp(a, b, option_size(option)) == 0;
}

void option_copy(const struct option *option, void *to, const void *from)
{
    memcpy((char *)to + option->offset, (const char *)from + option->offset, option_size(option));
}
