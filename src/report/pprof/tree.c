/* tree and peek: each node between its callers and its callees. */
#include "analysis/edges.h"
#include "query/subject.h"
#include "report/table.h"

#define TREE_NODES 80

static const char rule[] = "----------------------------------------------------------+-------------\n";

/* For each node, a chain through the edges that have it at one end. */
struct chains {
    uint32_t *first, *next;
    bool by_callee;
};

static struct chains chain_edges(const edge_list *edges, size_t node_count, bool by_callee)
{
    struct chains chains = {indices_new(node_count), indices_new(edges->count), by_callee};

    for (size_t i = edges->count; i-- > 0;) {
        uint32_t node = by_callee ? edges->items[i].callee : edges->items[i].caller;

        chains.next[i] = chains.first[node];
        chains.first[node] = (uint32_t)i;
    }
    return chains;
}

static void print_edges(const struct node_report *table, const edge_list *edges, const struct chains *chains,
                        uint32_t node)
{
    FILE *out = table->report->out;

    for (uint32_t i = chains->first[node]; i < edges->count; i = chains->next[i]) {
        const struct edge *edge = &edges->items[i];
        int64_t value = result_net(table->result, edge->value);

        fprintf(out, "%50s %6s |   ", values_text(&table->format, value).text,
                units_percent((double)value, (double)result_cum(table->result, node)).text);
        text_print(out, result_label(table->result, chains->by_callee ? edge->caller : edge->callee));
        fputs(edge->inlined ? " (inline)\n" : "\n", out);
    }
}

static bool print_tree(struct node_report *table, const bool *shown, struct error *err)
{
    FILE *out = table->report->out;
    edge_list edges;

    if (!edges_gather(table->result, (struct edge_request){&table->ranking, shown, shown},
                      table->report->cache->progress, &edges, err))
        return false;

    struct chains callers = chain_edges(&edges, table->result->nodes.count, true);
    struct chains callees = chain_edges(&edges, table->result->nodes.count, false);

    table_print_header(table, HEADER_PPROF);
    fprintf(out, "%s      flat  flat%%   sum%%        cum   cum%%   calls calls%% + context \t \t \n", rule);
    array_each (node, &table->ranking.nodes) {
        if (!shown[*node])
            continue;
        fputs(rule, out);
        print_edges(table, &edges, &callers, *node);
        table_print_numbers(table, *node);
        fputs("                | ", out);
        text_print(out, result_label(table->result, *node));
        putc('\n', out);
        print_edges(table, &edges, &callees, *node);
    }
    if (table->ranking.nodes.count)
        fputs(rule, out);
    free(callers.first);
    free(callers.next);
    free(callees.first);
    free(callees.next);
    array_free(&edges);
    return true;
}

bool report_tree(const struct report *report, struct error *err)
{
    struct node_report table;
    bool ok = table_open(&table, report, settings_trimming(report->settings, TREE_NODES), err) &&
              print_tree(&table, table.ranking.listed, err);

    table_close(&table);
    return ok;
}

static bool any_listed(const struct ranking *ranking, const bool *matches)
{
    array_each (node, &ranking->nodes)
        if (matches[*node])
            return true;
    return false;
}

bool report_peek(const struct report *report, struct error *err)
{
    const struct trimming *wanted = &report->settings->trimming;
    struct node_report table;
    bool *matches = NULL;
    bool ok =
        table_open(&table, report,
                   (struct trimming){.sort = wanted->sort, .drop_negative = wanted->drop_negative}, err) &&
        subject_match(table.result, report->argument, true, &matches, err) &&
        (any_listed(&table.ranking, matches) ||
         error_set(err, "no function that matches '%s' has a cost", report->argument)) &&
        print_tree(&table, matches, err);

    free(matches);
    table_close(&table);
    return ok;
}
