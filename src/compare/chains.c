#include "compare/chains.h"

#include "symbol/words.h"

enum { ALLOCATES = 1, COLLECTS = 2 };

/* A key is the library call, those flags, and then the functions. */
enum { KEY_LIBRARY, KEY_FLAGS, KEY_FUNCTIONS };

static uint8_t *find_heap_roles(const struct result *result)
{
    uint8_t *roles = xcalloc(result->nodes.count, 1);

    for (uint32_t node = 0; node < result->nodes.count; node++) {
        const char *name = result_function(result, node);

        if (text_equal(name, "runtime.mallocgc"))
            roles[node] = ALLOCATES;
        else if (is_one_of(name, strlen(name),
                           "runtime.gcBgMarkWorker runtime.gcDrain runtime.bgsweep runtime.bgscavenge"))
            roles[node] = COLLECTS;
    }
    return roles;
}

static void make_key(const struct chains *chains, const struct walk *walk, const uint8_t *roles,
                     index_list *key)
{
    const struct node *nodes = chains->result->nodes.items;
    size_t end = walk->frames.count, below = end;
    uint32_t flags = 0;

    while (below && !nodes[frame_node(walk->frames.items[below - 1])].is_own)
        below--;
    for (size_t at = below; at < walk->frames.count; at++) {
        uint8_t role = roles[frame_node(walk->frames.items[at])] & (below ? ALLOCATES : COLLECTS);

        flags |= role;
        end = role == COLLECTS ? at + 1 : end; /* nobody can mend the collector's parts */
    }
    key->count = 0;
    array_push(key, below && below < end ? frame_node(walk->frames.items[below]) : NONE);
    array_push(key, flags);
    for (size_t at = 0; at < end; at++)
        if (!below || nodes[frame_node(walk->frames.items[at])].is_own)
            array_push(key, chains_rename(chains, frame_node(walk->frames.items[at])));
}

static bool add_rows(struct chains *chains, const struct progress *progress, struct error *err)
{
    const struct result *result = chains->result;
    uint8_t *roles = find_heap_roles(result);
    struct walk walk = {0};
    index_list key = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];

        ok = progress_step(progress, "Tracing causes", i, result->rows.count, err);
        result_walk(result, row, &walk);
        if (!walk.frames.count)
            continue;
        make_key(chains, &walk, roles, &key);

        uint32_t index = chains->of_row[i] = intern(&chains->keys, key.items, key.count * sizeof *key.items);

        if (index >= chains->all.count)
            array_push(&chains->all, (struct chain){.value = row->value,
                                                    .library = key.items[KEY_LIBRARY],
                                                    .owner = NONE,
                                                    .allocates = key.items[KEY_FLAGS] & ALLOCATES,
                                                    .collects = key.items[KEY_FLAGS] & COLLECTS});
        else
            pair_add(&chains->all.items[index].value, row->value);
    }
    array_free(&key);
    walk_free(&walk);
    free(roles);
    return ok;
}

/* Twice: to count each node's chains into the end of the next node, and then to put them in place. */
static bool index_chains(struct chains *chains, const struct progress *progress, struct error *err)
{
    uint32_t *last_chain = indices_new(chains->result->nodes.count);
    bool ok = true;

    array_each (chain, &chains->all) {
        uint32_t index = (uint32_t)(chain - chains->all.items);
        struct index_span functions = chains_functions(chains, index);

        array_each (node, &functions) {
            if (chains->through && chains_on_both_sides(chains, *node))
                chain->owner = *node;
            if (last_chain[*node] == index)
                continue;
            last_chain[*node] = index;
            if (chains->through) {
                chains->through[chains->ends[*node]++] = index;
            } else {
                chains->ends[*node + 1]++;
                pair_add(&chains->sums[*node], chain->value);
            }
        }
        ok = progress_step(progress, "Tracing causes", index, chains->all.count, err);
        if (!ok)
            break;
    }
    free(last_chain);
    return ok;
}

bool chains_gather(struct chains *chains, const struct result *result, const uint32_t *new_names,
                   const struct progress *progress, struct error *err)
{
    size_t count = result->nodes.count;

    *chains = (struct chains){.result = result,
                              .of_row = indices_new(result->rows.count),
                              .new_names = new_names,
                              .sums = xcalloc(count, sizeof *chains->sums),
                              .ends = xcalloc(count + 1, sizeof *chains->ends)};
    if (!add_rows(chains, progress, err) || !index_chains(chains, progress, err))
        return false;
    for (size_t node = 0; node < count; node++)
        chains->ends[node + 1] += chains->ends[node];
    chains->through = xcalloc(chains->ends[count], sizeof *chains->through);
    return index_chains(chains, progress, err);
}

void chains_free(struct chains *chains)
{
    array_free(&chains->all);
    intern_free(&chains->keys);
    free(chains->of_row);
    free(chains->sums);
    free(chains->through);
    free(chains->ends);
    *chains = (struct chains){0};
}

struct index_span chains_functions(const struct chains *chains, uint32_t chain)
{
    return (struct index_span){(const uint32_t *)intern_item(&chains->keys, chain) + KEY_FUNCTIONS,
                               intern_size(&chains->keys, chain) / sizeof(uint32_t) - KEY_FUNCTIONS};
}

struct index_span chains_through(const struct chains *chains, uint32_t node)
{
    uint32_t first = node ? chains->ends[node - 1] : 0;

    return (struct index_span){chains->through + first, chains->ends[node] - first};
}
