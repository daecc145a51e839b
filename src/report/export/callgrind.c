/* callgrind: the cost of each address and of each call, for KCachegrind and callgrind_annotate. */
#include <ctype.h>
#include <inttypes.h>

#include "analysis/edges.h"
#include "analysis/extract.h"
#include "report/export/export.h"

struct callgrind {
    FILE *out;
    const struct result *result;
    struct export_columns columns;
    uint32_t *locations; /* for each node */
    struct interner objects, files, functions;
};

/* A name is spelled once, and then goes by its number. */
static void print_name(FILE *out, const char *key, struct interner *known, const char *name)
{
    uint32_t before = intern_count(known), index = intern_string(known, name);

    fprintf(out, "%s=(%u)", key, index + 1);
    if (index == before) {
        putc(' ', out);
        text_print(out, *name ? name : "???");
    }
    putc('\n', out);
}

static const struct location *location_of(const struct callgrind *to, uint32_t node)
{
    static const struct location nowhere = {.mapping = NONE};

    return to->locations[node] == NONE ? &nowhere
                                       : profile_location(to->result->profile, to->locations[node]);
}

static void print_function(struct callgrind *to, uint32_t node, bool is_callee)
{
    const struct result *result = to->result;
    const struct profile *profile = result->profile;
    uint32_t mapping = location_of(to, node)->mapping;
    const char *name = result_function(result, node);

    print_name(to->out, is_callee ? "cob" : "ob", &to->objects,
               mapping == NONE ? "" : profile_string(profile, profile->mappings.items[mapping].file));
    print_name(to->out, is_callee ? "cfl" : "fl", &to->files,
               result_name(result, result->nodes.items[node].file));
    print_name(to->out, is_callee ? "cfn" : "fn", &to->functions, *name ? name : result_label(result, node));
}

static void print_position(const struct callgrind *to, uint32_t node)
{
    fprintf(to->out, "0x%" PRIx64 " %d", location_of(to, node)->address,
            MAX(to->result->nodes.items[node].line, 0));
}

static void print_costs(const struct callgrind *to, struct pair value)
{
    for (size_t column = to->columns.count; column-- > 0;) /* viewers sort by the first: the new side */
        fprintf(to->out, " %.0Lf", export_value(&to->columns, value, column));
    putc('\n', to->out);
}

static void print_events(const struct callgrind *to)
{
    char *event =
        xformat("%s(%s)", profile_type_name(to->result->profile, to->result->type), to->columns.unit);

    for (char *at = event; *at; at++)
        if (!isgraph((unsigned char)*at))
            *at = '_';
    fprintf(to->out, "# callgrind format\npositions: instr line\nevents: %s", event);
    if (to->columns.count > 1)
        fprintf(to->out, " base_%s", event);
    fputs("\nsummary:", to->out);
    print_costs(to, to->result->kept);
    free(event);
}

static int compare_callers(const void *left, const void *right, void *context)
{
    const struct edge *first = left, *second = right;

    return first->caller != second->caller ? ORDER(first->caller, second->caller)
                                           : ORDER(first->callee, second->callee);
}

/* Samples do not tell how often a call was made, and readers take the cost of 0 calls for the caller's own.
 */
static void print_call(struct callgrind *to, const struct edge *edge)
{
    print_function(to, edge->callee, true);
    fputs("calls=1 ", to->out);
    print_position(to, edge->callee);
    putc('\n', to->out);
    print_position(to, edge->caller);
    print_costs(to, edge->value);
}

static void print_graph(struct callgrind *to, const edge_list *edges)
{
    size_t next = 0;

    print_events(to);
    for (uint32_t node = 0; node < to->result->nodes.count; node++) {
        struct cost cost = to->result->costs[node];

        if (pair_is_zero(cost.flat) && (next == edges->count || edges->items[next].caller != node))
            continue;
        putc('\n', to->out);
        print_function(to, node, false);
        print_position(to, node);
        print_costs(to, cost.flat);
        for (; next < edges->count && edges->items[next].caller == node; next++)
            print_call(to, &edges->items[next]);
    }
}

bool report_callgrind(const struct report *report, struct error *err)
{
    struct query query = query_at(&report->settings->query, BY_ADDRESSES);
    struct result *result;

    query.mean = false;
    if (!cache_get(report->cache, &query, &result, err))
        return false;

    struct callgrind to = {report->out, result, export_columns(result, report->settings),
                           .locations = extract_node_locations(result)};
    bool *all = memset(xcalloc(result->nodes.count, sizeof *all), true, result->nodes.count);
    edge_list edges = {0};
    bool ok = export_check_whole(result->profile, result->type, report->settings, err) &&
              edges_gather(result, (struct edge_request){.into = all}, report->cache->progress, &edges, err);

    if (ok) {
        array_sort(&edges, compare_callers, NULL);
        print_graph(&to, &edges);
    }
    array_free(&edges);
    free(all);
    free(to.locations);
    intern_free(&to.objects);
    intern_free(&to.files);
    intern_free(&to.functions);
    result_release(result);
    return ok;
}
