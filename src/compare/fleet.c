#include "compare/fleet.h"

#include <math.h>

#include "base/date.h"
#include "base/pattern.h"
#include "compare/causes.h"
#include "compare/outliers.h"
#include "query/pieces.h"

/* `why` runs for so many replicas, against so many others. The rest name the function that stood out most. */
#define MOST_EXPLAINED 12
#define MOST_PEERS 24
#define MOST_OF 0.8

const char *standing_name(enum standing standing)
{
    return (const char *const[]){"differs", "busier", "idler", "usual"}[standing];
}

char *replica_pattern(const struct replica *replica, const struct profile *profile, const char *short_name)
{
    bool is_enough = true;

    array_each (input, &profile->inputs)
        is_enough &=
            input->name == replica->input->name || !strstr(profile_string(profile, input->name), short_name);

    char *quoted = pattern_quote(is_enough ? short_name : replica->name), *word = pattern_as_word(quoted);
    char *pattern = xformat(is_enough ? "%s" : "^%s$", word);

    free(word);
    free(quoted);
    return pattern;
}

static struct query without_base(const struct query *query, bool base_is_loaded)
{
    struct query plain = query_at(query, BY_FUNCTIONS);

    plain = query_comparing(&plain); /* which keeps the inputs apart */
    if (*plain.base_input && !base_is_loaded)
        plain.input = "";
    plain.base_input = plain.base_time = "";
    plain.split = plain.swapped = plain.last_snapshot = false;
    plain.match = MATCH_EXACT;
    return plain;
}

/* A new array: the seconds of each input, or all 1. */
static double *find_lengths(struct fleet *fleet)
{
    const struct profile *profile = fleet->result->profile;
    double *lengths = xcalloc(profile->inputs.count, sizeof *lengths);

    fleet->per_second = !profile_type_is(profile, fleet->result->type, TYPE_SNAPSHOT);
    array_each (input, &profile->inputs)
        fleet->per_second &= input->duration_nanos > 0;
    for (size_t i = 0; i < profile->inputs.count; i++)
        lengths[i] =
            fleet->per_second ? (double)profile->inputs.items[i].duration_nanos / NANOS_PER_SECOND : 1;
    return lengths;
}

static int compare_replicas(const void *left, const void *right, void *context)
{
    const struct replica *a = left, *b = right;

    if (a->standing != b->standing)
        return ORDER(a->standing, b->standing);

    int order = a->standing == STANDING_DIFFERS  ? ORDER(fabs(b->change), fabs(a->change))
                : a->standing == STANDING_BUSIER ? ORDER(b->rate, a->rate)
                : a->standing == STANDING_IDLER  ? ORDER(a->rate, b->rate)
                                                 : 0;

    return order ? order : ORDER(a->input, b->input);
}

static void list_replicas(struct fleet *fleet, const struct outliers *outliers, const double *lengths)
{
    static const enum standing by_trend[] = {STANDING_IDLER, STANDING_USUAL, STANDING_BUSIER};
    const struct profile *profile = fleet->result->profile;

    fleet->median = outliers->median;
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];
        struct level level = outliers->levels[i];

        array_push(&fleet->replicas, (struct replica){input, profile_string(profile, input->name),
                                                      level.total, level.total / lengths[i], level.ratio,
                                                      by_trend[level.trend + 1], NONE, 0});
    }
    for (size_t i = outliers->oddities.count; i-- > 0;) { /* the likeliest cause comes last, and stays */
        struct oddity oddity = outliers->oddities.items[i];
        struct replica *replica = &fleet->replicas.items[oddity.input];

        replica->standing = STANDING_DIFFERS;
        replica->cause = oddity.node;
        replica->change = oddity.excess;
    }
    array_sort(&fleet->replicas, compare_replicas, NULL);
}

static uint32_t input_of(const struct fleet *fleet, const struct replica *replica)
{
    return (uint32_t)(replica->input - fleet->result->profile->inputs.items);
}

/* `why` does not know what replicas vary by, so its largest cause may be a sawtooth that they all have.
 * It gets its way if its cause stood out too, and has most of what did. */
static void adopt_cause(const struct fleet *fleet, struct replica *replica, const struct causes *causes,
                        const oddity_list *oddities)
{
    double least = MOST_OF * fabs(replica->change);

    array_each (cause, &causes->list) {
        array_each (oddity, oddities) {
            if (oddity->input != input_of(fleet, replica) || fabs(oddity->excess) < least ||
                oddity->excess * cause->change.delta <= 0 ||
                !text_equal(result_label(fleet->result, oddity->node),
                            result_label(causes->result, cause->node)))
                continue;
            replica->cause = oddity->node;
            replica->change = oddity->excess;
            return;
        }
    }
}

/* Against replicas that do not differ, the usual ones first. */
static bool explain(const struct fleet *fleet, struct replica *replica, const oddity_list *oddities,
                    const struct result_cache *outer, struct error *err)
{
    struct result_cache cache = {.progress = outer->progress, .compare = outer->compare};
    struct query query = fleet->result->query;
    struct profile *sides = NULL;
    struct causes causes = {0};
    piece_list pieces = {0};

    array_push(&pieces, (struct piece){.input = input_of(fleet, replica), .side = SIDE_NEW});
    for (const struct replica *peer = &array_last(&fleet->replicas);
         peer->standing != STANDING_DIFFERS && pieces.count <= MOST_PEERS; peer--)
        array_push(&pieces, (struct piece){.input = input_of(fleet, peer), .side = SIDE_BASE});
    query.input = query.time = ""; /* the result's profile is cut already */
    query.scale = SCALE_AUTO;

    bool ok = pieces_join(fleet->result->profile, &pieces, 0, 1, cache.progress, &sides, err);

    cache.profile = sides;
    ok = ok && (pieces.count == 1 || causes_find(&causes, &cache, &query, err));
    adopt_cause(fleet, replica, &causes, oddities);
    causes_free(&causes);
    cache_clear(&cache);
    profile_free(sides);
    array_free(&pieces);
    return ok;
}

static bool judge(struct fleet *fleet, const struct result *unfiltered, const struct result_cache *cache,
                  struct error *err)
{
    struct outliers outliers;
    double *lengths = find_lengths(fleet);
    bool ok = outliers_find(&outliers, fleet->result, unfiltered, lengths, cache->progress, err);

    if (ok)
        list_replicas(fleet, &outliers, lengths);
    for (size_t i = 0; ok && i < MIN(fleet->replicas.count, MOST_EXPLAINED); i++)
        if (fleet->replicas.items[i].standing == STANDING_DIFFERS)
            ok = explain(fleet, &fleet->replicas.items[i], &outliers.oddities, cache, err);
    array_sort(&fleet->replicas, compare_replicas, NULL); /* by the causes that they have now */
    outliers_free(&outliers);
    free(lengths);
    return ok;
}

bool fleet_judge(struct fleet *fleet, const struct result_cache *cache, const struct query *query,
                 struct error *err)
{
    bool has_base = profile_count_inputs(cache->profile, SIDE_BASE) > 0;
    struct query filtered = without_base(query, has_base), plain = query_unfiltered(&filtered);
    struct result *unfiltered = NULL;

    *fleet = (struct fleet){0};
    if (!profile_count_inputs(cache->profile, SIDE_NEW))
        return error_set(err, "there is only a base, and inputs lists the new side");

    bool ok = !has_base || pieces_drop_base(cache->profile, cache->progress, &fleet->new_side, err);
    const struct profile *profile = has_base ? fleet->new_side : cache->profile;

    ok = ok && result_run(profile, &filtered, cache->progress, &fleet->result, err) &&
         (query_equal(&filtered, &plain) || result_run(profile, &plain, cache->progress, &unfiltered, err)) &&
         judge(fleet, unfiltered ? unfiltered : fleet->result, cache, err);
    result_release(unfiltered);
    if (!ok)
        fleet_free(fleet);
    return ok;
}

void fleet_free(struct fleet *fleet)
{
    array_free(&fleet->replicas);
    result_release(fleet->result);
    profile_free(fleet->new_side);
    *fleet = (struct fleet){0};
}
