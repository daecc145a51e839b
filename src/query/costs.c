/*
 * A cum does not depend on the order of frames, nor on their merging. So this does without result_walk, and
 * takes a location's first frame, most often its only one, straight from a table.
 */
#include "query/costs.h"

#include "base/thread.h"

/* For each span of one side. */
struct leads {
    uint32_t *nodes; /* of its first frame; an empty span has a spare one */
    bool *has_more;
};

/* For each node and the spare one, on one side. */
struct tallies {
    int64_t *cums;
    uint32_t *last_rows; /* so that recursion counts once */
};

struct adding {
    const struct result *result;
    bool use_count;
    struct leads leads, base_leads;
    struct cost *costs[2]; /* for each half of the rows; NULL for one that did not run */
};

static struct leads find_leads(const struct result *result, const span_list *spans)
{
    struct leads leads = {xreallocarray(NULL, spans->count, sizeof(uint32_t)),
                          xcalloc(spans->count, sizeof(bool))};

    for (size_t i = 0; i < spans->count; i++) {
        struct span span = spans->items[i];

        leads.nodes[i] =
            span.count ? frame_node(result->frames.items[span.first]) : (uint32_t)result->nodes.count;
        leads.has_more[i] = span.count > 1;
    }
    return leads;
}

static void leads_free(struct leads leads)
{
    free(leads.nodes);
    free(leads.has_more);
}

static inline void count_once(struct tallies tallies, uint32_t node, uint32_t row, int64_t amount)
{
    tallies.cums[node] +=
        amount * (tallies.last_rows[node] != row); /* a branch would often be guessed wrong */
    tallies.last_rows[node] = row;
}

/* `longer` is scratch, with room for the row's locations. */
static void add_cum(const struct adding *adding, uint32_t index, int64_t amount, struct tallies tallies,
                    uint32_t *longer)
{
    const struct result *result = adding->result;
    const struct row *row = &result->rows.items[index];
    const struct leads leads = result_reads_as_base(result, row) ? adding->base_leads : adding->leads;
    const struct span *spans = result_spans(result, row);
    size_t count = 0;

    for (const uint32_t *at = row->locations, *end = at + row->depth; at < end; at++) {
        uint32_t location = *at;

        count_once(tallies, leads.nodes[location], index, amount);
        longer[count] = location;
        count += leads.has_more[location];
    }
    while (count) {
        struct span span = spans[longer[--count]];

        for (uint32_t i = 1; i < span.count; i++)
            count_once(tallies, frame_node(result->frames.items[span.first + i]), index, amount);
    }
}

static void add_flat(const struct result *result, const struct row *row, struct pair amount,
                     struct cost *costs)
{
    const struct span *spans = result_spans(result, row);

    for (uint32_t i = 0; i < row->depth; i++) {
        struct span span = spans[row->locations[i]];

        if (span.count) {
            pair_add(&costs[frame_node(result->frames.items[span.first + span.count - 1])].flat, amount);
            return;
        }
    }
}

static bool add_up_half(void *context, int half, size_t begin, size_t end, const struct progress *progress,
                        struct error *err)
{
    struct adding *adding = context;
    const struct result *result = adding->result;
    size_t nodes = result->nodes.count;
    struct cost *costs = adding->costs[half] = xcalloc(nodes, sizeof *costs);
    struct tallies tallies[SIDE_COUNT];
    index_list scratch = {0};
    bool ok = true;

    for (int side = 0; side < SIDE_COUNT; side++)
        tallies[side] = (struct tallies){xcalloc(nodes + 1, sizeof(int64_t)), indices_new(nodes + 1)};
    for (uint32_t i = (uint32_t)begin; ok && i < end; i++) {
        const struct row *row = &result->rows.items[i];
        struct pair amount = adding->use_count ? result_row_count(result, row) : row->value;

        ok = progress_step(progress, "Adding up", i, end, err);
        if (pair_is_zero(amount))
            continue;
        row_prefetch_next(row);
        array_reserve(&scratch, row->depth);
        for (int side = 0; side < SIDE_COUNT; side++)
            if (amount.of[side])
                add_cum(adding, i, amount.of[side], tallies[side], scratch.items);
        add_flat(result, row, amount, costs);
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (size_t node = 0; node < nodes; node++)
            costs[node].cum.of[side] = tallies[side].cums[node];
        free(tallies[side].cums);
        free(tallies[side].last_rows);
    }
    array_free(&scratch);
    return ok;
}

bool costs_add_up(const struct result *result, bool use_count, struct cost **out,
                  const struct progress *progress, struct error *err)
{
    struct adding adding = {result,
                            use_count,
                            find_leads(result, &result->spans),
                            find_leads(result, &result->base_spans),
                            {NULL, NULL}};
    bool ok = thread_split(result->rows.count, add_up_half, &adding, progress, err);

    for (size_t node = 0; adding.costs[1] && node < result->nodes.count; node++) {
        pair_add(&adding.costs[0][node].flat, adding.costs[1][node].flat);
        pair_add(&adding.costs[0][node].cum, adding.costs[1][node].cum);
    }
    free(adding.costs[1]);
    leads_free(adding.leads);
    leads_free(adding.base_leads);
    *out = adding.costs[0];
    return ok;
}
