#include "compare/inquiry.h"

#include <math.h>

struct inquiry inquiry_open(const struct chains *chains, const struct result *lines,
                            const struct progress *progress, struct error *err)
{
    return (struct inquiry){chains,
                            chains->result,
                            lines,
                            xcalloc(chains->all.count, 1),
                            indices_new(chains->all.count),
                            .progress = progress,
                            .err = err};
}

void inquiry_close(struct inquiry *inquiry)
{
    free(inquiry->sets);
    free(inquiry->blamed);
}

bool inquiry_goes_on(struct inquiry *inquiry)
{
    inquiry->cancelled =
        inquiry->cancelled || !progress_report(inquiry->progress, "Weighing causes", -1, inquiry->err);
    return !inquiry->cancelled;
}

void inquiry_take_through(struct inquiry *inquiry, unsigned set, uint32_t function)
{
    struct index_span through = chains_through(inquiry->chains, function);

    for (size_t chain = 0; chain < inquiry->chains->all.count; chain++)
        inquiry_put(inquiry, chain, set, false);
    array_each (chain, &through)
        inquiry_put(inquiry, *chain, set, true);
}

void inquiry_take_owned(struct inquiry *inquiry, unsigned set, const bool *owners)
{
    for (size_t chain = 0; chain < inquiry->chains->all.count; chain++)
        inquiry_put(inquiry, chain, set, owners[inquiry->chains->all.items[chain].owner + 1]);
}

void inquiry_take_owned_by(struct inquiry *inquiry, unsigned set, uint32_t owner)
{
    for (size_t chain = 0; chain < inquiry->chains->all.count; chain++)
        inquiry_put(inquiry, chain, set, inquiry->chains->all.items[chain].owner == owner);
}

void inquiry_narrow(struct inquiry *inquiry, unsigned set, unsigned other)
{
    for (size_t chain = 0; chain < inquiry->chains->all.count; chain++)
        inquiry_put(inquiry, chain, set, inquiry_has(inquiry, chain, set | other, 0));
}

static bool has_row(const struct inquiry *inquiry, size_t row, unsigned all_of, unsigned none_of)
{
    return inquiry->chains->of_row[row] != NONE &&
           inquiry_has(inquiry, inquiry->chains->of_row[row], all_of, none_of);
}

struct finding inquiry_measure(const struct inquiry *inquiry, unsigned all_of, unsigned none_of)
{
    const struct result *result = inquiry->result;
    const struct comparison *comparison = result->comparison;
    const struct runs *runs = &comparison->scaling.runs;
    int64_t *by_run = xcalloc(runs->count, sizeof *by_run);
    struct pair value = {0}, count = {0};

    for (size_t i = 0; i < result->rows.count; i++) {
        if (has_row(inquiry, i, all_of, none_of)) {
            const struct row *row = &result->rows.items[i];

            pair_add(&value, row->value);
            pair_add(&count, result_row_count(result, row));
            by_run[row->input] += pair_either(row->value);
        }
    }

    struct difference difference = comparison_test(comparison, by_run, inquiry->is_own);
    struct finding finding = {
        comparison_change(comparison, value, comparison_verdict(difference, comparison->bar)),
        comparison_change(comparison, count, VERDICT_UNTESTED),
        difference.p,
        {0}};

    finding.change.error = difference.error;
    for (size_t run = 0; run < runs->count; run++)
        finding.samples[runs->items[run].side] += fabs((double)by_run[run]) / runs->items[run].quantum;
    free(by_run);
    return finding;
}

bool inquiry_is_closure(const struct inquiry *inquiry, uint32_t inner, uint32_t outer)
{
    const char *name = result_label(inquiry->result, inner), *start = result_label(inquiry->result, outer);

    return text_starts_with(name, start) && name[strlen(start)] == '.';
}

/* NONE if the row has no such line. */
static uint32_t deepest_line(const struct inquiry *inquiry, size_t row, uint32_t name, struct walk *walk)
{
    const struct result *lines = inquiry->lines;

    result_walk(lines, &lines->rows.items[row], walk);
    for (size_t at = walk->frames.count; at--;) {
        uint32_t node = frame_node(walk->frames.items[at]);

        if (lines->nodes.items[node].function == name)
            return lines->nodes.items[node].line ? node : NONE;
    }
    return NONE;
}

site_list inquiry_sites(struct inquiry *inquiry, unsigned all_of, uint32_t function)
{
    const struct chains *chains = inquiry->chains;
    uint32_t name = result_find_name(inquiry->lines, result_function(inquiry->result, function));
    struct interner known = {0};
    struct walk walk = {0};
    site_list sites = {0};

    for (size_t row = 0; row < inquiry->result->rows.count && (row % 4096 || inquiry_goes_on(inquiry));
         row++) {
        if (!has_row(inquiry, row, all_of, 0))
            continue;

        struct index_span functions = chains_functions(chains, chains->of_row[row]);
        size_t below = functions.count;

        while (below && functions.items[below - 1] != function)
            below--;
        if (!below)
            continue;

        struct site site = {deepest_line(inquiry, row, name, &walk),
                            below < functions.count ? functions.items[below]
                                                    : chains->all.items[chains->of_row[row]].library,
                            {{0}}};
        uint32_t index = intern_pair(&known, site.line, site.callee);

        if (index >= sites.count)
            array_push(&sites, site);
        pair_add(&sites.items[index].value, inquiry->result->rows.items[row].value);
    }
    intern_free(&known);
    walk_free(&walk);
    return sites;
}
