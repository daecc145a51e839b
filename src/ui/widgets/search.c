#include "ui/widgets/search.h"

bool search_matches(const struct view_search *search, const char *text)
{
    return search->text.count && text &&
           (strcasestr(text, search->text.items) ||
            (search->pattern && pattern_matches(search->pattern, text)));
}

static void forget(struct view_search *search)
{
    pattern_free(search->pattern);
    free(search->nodes);
    *search = (struct view_search){.text = search->text};
}

void search_update(struct view_search *search, const struct result *result)
{
    struct error ignored;

    forget(search);
    if (!search->text.count)
        return;

    char *source = xformat("(?i)%s", text_of(&search->text));

    pattern_compile(source, &search->pattern, &ignored);
    free(source);
    if (!result)
        return;
    search->nodes = xcalloc(result->nodes.count, sizeof *search->nodes);
    for (uint32_t node = 0; node < result->nodes.count; node++) {
        search->nodes[node] =
            !pair_is_zero(result->costs[node].cum) && search_matches(search, result_label(result, node));
        search->node_count += search->nodes[node];
    }
}

struct pair search_value(struct view_search *search, const struct result *result)
{
    if (search->node_count && !search->has_value)
        search->value = result_sum_through(result, search->nodes);
    search->has_value = true;
    return search->value;
}

uint32_t search_heaviest(const struct view_search *search, const struct result *result)
{
    uint32_t best = NONE;

    for (uint32_t node = 0; search->nodes && node < result->nodes.count; node++)
        if (search->nodes[node] &&
            (best == NONE || pair_size(result->costs[node].cum) > pair_size(result->costs[best].cum)))
            best = node;
    return best;
}

void search_free(struct view_search *search)
{
    forget(search);
    array_free(&search->text);
}
