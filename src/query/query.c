#include "query/query.h"

const char *const scale_names[] = {"auto", "raw", "second", "share", "robust", NULL};

struct query query_default(void)
{
    struct query query = {.sample_index = "",
                          .tagroot = "",
                          .tagleaf = "",
                          .unit = "minimum",
                          .source_path = "",
                          .trim_path = "",
                          .mine_pattern = ""};

    for (int filter = 0; filter < FILTER_COUNT; filter++)
        query.filters[filter] = "";
    return query;
}

bool query_equal(const struct query *left, const struct query *right)
{
    for (int filter = 0; filter < FILTER_COUNT; filter++)
        if (!text_equal(left->filters[filter], right->filters[filter]))
            return false;
    return text_equal(left->sample_index, right->sample_index) && text_equal(left->tagroot, right->tagroot) &&
           text_equal(left->tagleaf, right->tagleaf) && text_equal(left->unit, right->unit) &&
           text_equal(left->source_path, right->source_path) &&
           text_equal(left->trim_path, right->trim_path) && left->granularity == right->granularity &&
           left->noinlines == right->noinlines && left->showcolumns == right->showcolumns &&
           left->mean == right->mean && left->keeps_lines == right->keeps_lines &&
           left->mine == right->mine && text_equal(left->mine_pattern, right->mine_pattern) &&
           left->collapse_recursion == right->collapse_recursion && left->split == right->split &&
           left->swapped == right->swapped && left->comparing == right->comparing &&
           (!left->comparing || (left->scale == right->scale && left->match == right->match)) &&
           left->normalize == right->normalize && left->relative_percentages == right->relative_percentages;
}

struct query query_at(const struct query *query, enum granularity granularity)
{
    struct query other = *query;

    other.granularity = (int)granularity;
    other.showcolumns = false;
    return other;
}

struct query query_comparing(const struct query *query)
{
    struct query other = *query;

    other.comparing = true;
    other.mean = other.normalize = false;
    return other;
}

struct query query_unfiltered(const struct query *query)
{
    struct query plain = query_default();

    plain.sample_index = query->sample_index;
    plain.source_path = query->source_path;
    plain.trim_path = query->trim_path;
    plain.mine_pattern = query->mine_pattern;
    plain.split = query->split;
    plain.swapped = query->swapped;
    plain.comparing = true;
    plain.scale = query->scale;
    plain.match = query->match;
    return plain;
}

const char *filter_name(enum filter filter)
{
    static const char *const names[FILTER_COUNT] = {"focus",     "ignore",    "hide",      "show",
                                                    "show_from", "tagfocus",  "tagignore", "tagshow",
                                                    "taghide",   "prune_from"};

    return names[filter];
}

string_list query_terms(const struct query *query, enum filter filter)
{
    return text_split(query->filters[filter], TERM_SEPARATOR);
}

char *query_alternatives(const struct query *query, enum filter filter)
{
    char *joined = xstrdup(query->filters[filter]);

    for (char *at = joined; (at = strpbrk(at, TERM_SEPARATOR));)
        *at = '|';
    return joined;
}
