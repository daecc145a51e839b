/* The engine against a naive model, and laws that any profile obeys. A failure prints the seed's case. */
#include <inttypes.h>
#include <unistd.h>

#include "analysis/calltree.h"
#include "analysis/edges.h"
#include "support.h"

enum { SEEDS = 400, FUNCTIONS = 7, MAX_SAMPLES = 12, MAX_DEPTH = 6, MAX_INLINED = 3, USERS = 3 };

/* Each function is one letter. A stack begins at the root, and a location with its outermost function. */
struct toy_sample {
    char stack[MAX_DEPTH][MAX_INLINED + 1];
    int depth;
    char user; /* a label, or 0 */
    int64_t value;
};

struct toy {
    struct toy_sample samples[MAX_SAMPLES];
    int count;
};

/* For each filter, the letters that it matches; none if it is not set. */
struct letters {
    char of[FILTER_COUNT][3];
};

static int roll(uint64_t *state, int sides)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)sides);
}

static struct toy random_toy(uint64_t *state)
{
    struct toy toy = {.count = 1 + roll(state, MAX_SAMPLES)};

    for (struct toy_sample *sample = toy.samples; sample < toy.samples + toy.count; sample++) {
        sample->depth = 1 + roll(state, MAX_DEPTH);
        sample->user = (char)(roll(state, 4) ? 'a' + roll(state, USERS) : 0);
        sample->value = 1 + roll(state, 1000);
        for (int i = 0; i < sample->depth; i++)
            for (int line = roll(state, 2) ? 1 : 1 + roll(state, MAX_INLINED); line-- > 0;)
                sample->stack[i][line] = (char)('a' + roll(state, FUNCTIONS));
    }
    return toy;
}

static struct letters random_filters(uint64_t *state)
{
    static const enum filter used[] = {FILTER_FOCUS,     FILTER_IGNORE,     FILTER_HIDE,    FILTER_SHOW,
                                       FILTER_SHOW_FROM, FILTER_PRUNE_FROM, FILTER_TAGFOCUS};
    struct letters filters = {0};

    for (size_t i = 0; i < COUNT_OF(used); i++)
        for (int letter = roll(state, 4) ? 0 : 1 + roll(state, 2); letter-- > 0;)
            filters.of[used[i]][letter] =
                (char)('a' + roll(state, used[i] == FILTER_TAGFOCUS ? USERS : FUNCTIONS));
    return filters;
}

static char *random_text(uint64_t *state, struct toy *toy)
{
    text_buffer text = {0};

    *toy = random_toy(state);
    for (const struct toy_sample *sample = toy->samples; sample < toy->samples + toy->count; sample++) {
        for (int i = 0; i < sample->depth; i++)
            for (const char *at = sample->stack[i]; *at; at++)
                text_addf(&text, "%s%c", at > sample->stack[i] ? "+" : i ? ";" : "", *at);
        text_addf(&text, " %" PRId64, sample->value);
        if (sample->user)
            text_addf(&text, " user=%c", sample->user);
        text_add(&text, "\n");
    }
    return text_take(&text);
}

/* The first of the stack's locations, or else the last, that has one of the letters; -1 if none has. */
static int find_location(const struct toy_sample *sample, const char *letters, bool last)
{
    int found = -1;

    for (int i = 0; i < sample->depth; i++)
        if (strpbrk(sample->stack[i], letters) && (last || found < 0))
            found = i;
    return found;
}

static void remove_front(char *text, const char *new_start)
{
    memmove(text, new_start, strlen(new_start) + 1);
}

static void hide_and_show(char *location, const char *hide, const char *show)
{
    for (char *at = location; *at;) {
        if (strchr(hide, *at) || (*show && !strchr(show, *at)))
            remove_front(at, at + 1);
        else
            at++;
    }
}

/* As in pprof, a cut inside a location applies wherever that location is, not just where the stack is cut. */
static void show_from(struct toy_sample *sample, const char *letters)
{
    bool found = false;

    for (int i = 0; i < sample->depth; i++) {
        const char *match = strpbrk(sample->stack[i], letters);

        if (match || !found)
            remove_front(sample->stack[i], match ? match : "");
        found |= match != NULL;
    }
}

static void prune_from(struct toy_sample *sample, const char *letters)
{
    int last = find_location(sample, letters, true);

    if (last >= 0)
        sample->depth = last + 1;
    for (int i = 0; i < sample->depth; i++)
        if (strpbrk(sample->stack[i], letters))
            for (size_t end = strlen(sample->stack[i]); !strchr(letters, sample->stack[i][end - 1]);)
                sample->stack[i][--end] = '\0';
}

/* A new string: the frames that the filters leave. Empty if the sample goes. */
static char *model_frames(struct toy_sample sample, const struct letters *filters)
{
    const char *focus = filters->of[FILTER_FOCUS], *users = filters->of[FILTER_TAGFOCUS];
    text_buffer frames = {0};

    if ((*focus && find_location(&sample, focus, false) < 0) ||
        find_location(&sample, filters->of[FILTER_IGNORE], false) >= 0 ||
        (*users && !(sample.user && strchr(users, sample.user))))
        return xstrdup("");
    for (int i = 0; i < sample.depth; i++)
        hide_and_show(sample.stack[i], filters->of[FILTER_HIDE], filters->of[FILTER_SHOW]);
    if (*filters->of[FILTER_SHOW_FROM])
        show_from(&sample, filters->of[FILTER_SHOW_FROM]);
    prune_from(&sample, filters->of[FILTER_PRUNE_FROM]);
    for (int i = 0; i < sample.depth; i++)
        text_add(&frames, sample.stack[i]);
    return text_take(&frames);
}

/* Numbers by name, such as "flat a" or "edge ab". */
struct ledger {
    struct interner names;
    ARRAY(int64_t) sums;
};

static void enter(struct ledger *ledger, const char *kind, const char *letters, size_t length, int64_t value)
{
    char *name = xformat("%s %.*s", kind, (int)length, letters);
    uint32_t index = intern_string(&ledger->names, name);

    if (index >= ledger->sums.count)
        array_push(&ledger->sums, 0);
    ledger->sums.items[index] += value;
    free(name);
}

/* Frees the ledger, and returns a new string: the entries that are not 0, in order. */
static char *close_ledger(struct ledger *ledger)
{
    string_list lines = {0};
    text_buffer text = {0};

    for (uint32_t i = 0; i < ledger->sums.count; i++)
        if (ledger->sums.items[i])
            array_push(&lines, xformat("%s=%" PRId64, (const char *)intern_item(&ledger->names, i),
                                       ledger->sums.items[i]));
    string_list_sort(&lines);
    array_each (line, &lines)
        text_join(&text, ", ", *line);
    string_list_free(&lines);
    intern_free(&ledger->names);
    array_free(&ledger->sums);
    return text_take(&text);
}

static void model_sample(struct ledger *ledger, const char *frames, int64_t value)
{
    size_t depth = strlen(frames);
    char reversed[MAX_DEPTH * MAX_INLINED];

    for (size_t i = 0; i < depth; i++) {
        const char *at = frames + i;

        reversed[i] = frames[depth - 1 - i];
        enter(ledger, "down", frames, i + 1, value);
        enter(ledger, "up", reversed, i + 1, value);
        if (strchr(frames, *at) == at)
            enter(ledger, "cum", at, 1, value);
        if (!at[1]) {
            enter(ledger, "flat", at, 1, value);
            enter(ledger, "ends", frames, depth, value);
        } else if (at[1] != *at && memmem(frames, depth, at, 2) == at) {
            enter(ledger, "edge", at, 2, value);
        }
    }
}

static char *model_numbers(const struct toy *toy, const struct letters *filters)
{
    struct ledger ledger = {0};

    for (const struct toy_sample *sample = toy->samples; sample < toy->samples + toy->count; sample++) {
        char *frames = model_frames(*sample, filters);

        enter(&ledger, "total", "", 0, sample->value);
        enter(&ledger, "kept", "", 0, *frames ? sample->value : 0);
        model_sample(&ledger, frames, sample->value);
        free(frames);
    }
    return close_ledger(&ledger);
}

static void enter_tree(struct ledger *ledger, const struct result *result, bool inverted)
{
    struct calltree tree;
    struct error err;

    require_ok(calltree_init(&tree, result, inverted, NULL, &err), &err);
    for (uint32_t i = 0; i < tree.branches.count; i++) {
        const struct branch *branch = calltree_expand(&tree, i);
        char path[MAX_DEPTH * MAX_INLINED];
        char *end = path + sizeof path, *start = end;

        if (i == TREE_ROOT)
            continue;
        for (uint32_t at = i; at != TREE_ROOT; at = calltree_at(&tree, at)->parent)
            *--start = *result_label(result, calltree_at(&tree, at)->node);
        enter(ledger, inverted ? "up" : "down", start, (size_t)(end - start),
              result_net(result, branch->cum.value));
        if (!inverted)
            enter(ledger, "ends", start, (size_t)(end - start), result_net(result, branch->flat.value));
    }
    calltree_free(&tree);
}

static void enter_edges(struct ledger *ledger, const struct result *result)
{
    bool *all = memset(xcalloc(result->nodes.count, sizeof *all), true, result->nodes.count);
    edge_list edges = {0};
    struct error err;

    require_ok(edges_gather(result, (struct edge_request){.into = all}, NULL, &edges, &err), &err);
    array_each (edge, &edges) {
        char ends[] = {*result_label(result, edge->caller), *result_label(result, edge->callee)};

        enter(ledger, "edge", ends, 2, result_net(result, edge->value));
    }
    array_free(&edges);
    free(all);
}

static struct result *run(const struct profile *profile, const struct letters *filters, string_list *patterns)
{
    struct query query = query_default();
    struct result *result;
    struct error err;

    for (int filter = 0; filter < FILTER_COUNT; filter++) {
        if (*filters->of[filter]) {
            array_push(patterns,
                       xformat("%s^[%s]$", filter == FILTER_TAGFOCUS ? "user=" : "", filters->of[filter]));
            query.filters[filter] = array_last(patterns);
        }
    }
    require_ok(result_run(profile, &query, NULL, &result, &err), &err);
    return result;
}

/* Takes the profile. */
static char *engine_numbers(struct profile *profile, const struct letters *filters)
{
    string_list patterns = {0};
    struct result *result = run(profile, filters, &patterns);
    struct ledger ledger = {0};

    enter(&ledger, "total", "", 0, result->total);
    enter(&ledger, "kept", "", 0, result_net(result, result->kept));
    for (uint32_t node = 0; node < result->nodes.count; node++) {
        enter(&ledger, "flat", result_label(result, node), 1, result_flat(result, node));
        enter(&ledger, "cum", result_label(result, node), 1, result_cum(result, node));
    }
    enter_edges(&ledger, result);
    enter_tree(&ledger, result, false);
    enter_tree(&ledger, result, true);
    result_release(result);
    string_list_free(&patterns);
    profile_free(profile);
    return close_ledger(&ledger);
}

struct trial {
    uint64_t seed;
    struct toy toys[3];
    char *texts[3];
    struct letters filters;
};

/* Frees both. */
static void expect_same(const struct trial *trial, char *actual, char *expected)
{
    if (!text_equal(actual, expected)) {
        print_error("seed %" PRIu64 "\n%s", trial->seed, trial->texts[0]);
        for (enum filter filter = 0; filter < FILTER_COUNT; filter++)
            print_error("%s=%s\n", filter_name(filter), trial->filters.of[filter]);
    }
    assert_owned_equal(actual, expected);
    free(expected);
}

static void for_each_seed(void (*check)(const struct trial *trial))
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t state = seed;
        struct trial trial = {.seed = seed};

        for (size_t i = 0; i < COUNT_OF(trial.texts); i++)
            trial.texts[i] = random_text(&state, &trial.toys[i]);
        trial.filters = random_filters(&state);
        check(&trial);
        for (size_t i = 0; i < COUNT_OF(trial.texts); i++)
            free(trial.texts[i]);
    }
}

static void check_model(const struct trial *trial)
{
    expect_same(trial, engine_numbers(test_profile(trial->texts[0]), &trial->filters),
                model_numbers(&trial->toys[0], &trial->filters));
}

static void check_flat_sum(const struct trial *trial)
{
    struct profile *profile = test_merged(trial->texts[0], trial->texts[1], NULL);
    struct result *result = run(profile, &(struct letters){0}, &(string_list){0});
    int64_t sum = 0;

    for (uint32_t node = 0; node < result->nodes.count; node++)
        sum += result_flat(result, node);
    expect_same(trial, xformat("%" PRId64, sum), xformat("%" PRId64, result->total));
    result_release(result);
    profile_free(profile);
}

/* Only the total remains, since it is the base's. */
static void check_against_itself(const struct trial *trial)
{
    int64_t total = 0;

    for (int i = 0; i < trial->toys[0].count; i++)
        total += trial->toys[0].samples[i].value;
    expect_same(trial, engine_numbers(test_merged(trial->texts[0], NULL, trial->texts[0]), &trial->filters),
                xformat("total =%" PRId64, total));
}

static void check_merge_order(const struct trial *trial)
{
    char *const *texts = trial->texts;
    char *joined = xformat("%s%s", texts[0], texts[1]);

    expect_same(trial, engine_numbers(test_merged(texts[0], texts[1], texts[2]), &trial->filters),
                engine_numbers(test_merged(texts[1], texts[0], texts[2]), &trial->filters));
    expect_same(trial, engine_numbers(test_merged(texts[1], texts[0], NULL), &trial->filters),
                engine_numbers(test_profile(joined), &trial->filters));
    free(joined);
}

/* Every other seed has a base, which the export must keep apart. */
static void check_round_trip(const struct trial *trial)
{
    const char *base = trial->seed % 2 ? trial->texts[2] : NULL;
    struct session *session = test_session_on(test_merged(trial->texts[0], trial->texts[1], base));
    char *path = xformat("round-trip-%ld.pb.gz", (long)getpid()), *command = xformat("proto >%s", path);
    struct sources sources = {0};
    struct loaded imported;
    struct error err;

    test_run(session, command);
    array_push(&sources.sides[SIDE_NEW], path);
    require_ok(load_sources(&sources, &(struct load){0}, &imported, &err), &err);
    unlink(path);
    expect_same(trial, engine_numbers(profile_retain(imported.sides[SIDE_NEW]), &trial->filters),
                engine_numbers(test_merged(trial->texts[0], trial->texts[1], base), &trial->filters));
    loaded_free(&imported);
    sources_free(&sources);
    free(command);
    test_session_free(session);
}

static void the_engine_agrees_with_the_model(void **state)
{
    for_each_seed(check_model);
}

static void flat_sums_to_the_total(void **state)
{
    for_each_seed(check_flat_sum);
}

static void a_profile_against_itself_is_zero(void **state)
{
    for_each_seed(check_against_itself);
}

static void merge_order_changes_no_number(void **state)
{
    for_each_seed(check_merge_order);
}

static void export_then_import_changes_nothing(void **state)
{
    for_each_seed(check_round_trip);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_engine_agrees_with_the_model),   cmocka_unit_test(flat_sums_to_the_total),
        cmocka_unit_test(a_profile_against_itself_is_zero),   cmocka_unit_test(merge_order_changes_no_number),
        cmocka_unit_test(export_then_import_changes_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
