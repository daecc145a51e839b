#include "query/query.h"

#include "query/option.h"

struct query query_default(void)
{
    struct query query = {0};

    array_each (option, &query_options)
        if (option_is_text(option))
            memcpy((char *)&query + option->offset, &(const char *){""}, option_size(option));
    query.unit = "minimum";
    return query;
}

bool query_equal(const struct query *left, const struct query *right)
{
    array_each (option, &query_options)
        if ((left->comparing || !option->only_comparing) && !option_equal(option, left, right))
            return false;
    return true;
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

    array_each (option, &query_options)
        if (option->decides_scale || option->cuts)
            option_copy(option, &plain, query);
    plain.comparing = true;
    return plain;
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
