#include "query/query.h"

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
           left->mean == right->mean && left->mine == right->mine &&
           text_equal(left->mine_pattern, right->mine_pattern) &&
           left->collapse_recursion == right->collapse_recursion && left->normalize == right->normalize &&
           left->relative_percentages == right->relative_percentages;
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
