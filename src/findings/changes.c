/* Findings from comparing: a replica with the others, or the new side with its base. */
#include <math.h>

#include "base/path.h"
#include "compare/causes.h"
#include "compare/fleet.h"
#include "findings/finding.h"
#include "profile/series.h"

/* Two inputs have no majority. */
#define FEWEST_REPLICAS 3
#define MOST_OUTLIERS 3
/* Of the new total. */
#define LEAST_REGRESSION 0.01

/* Another type may have shown the same. */
static bool is_known(const struct inspection *inspection, enum finding_kind kind, const char *text)
{
    array_each (finding, inspection->findings)
        if (finding->kind == kind &&
            text_equal(kind == FINDING_OUTLIER ? finding->input : finding->name, text))
            return true;
    return false;
}

/* The one that is shown comes first. */
static bool inspect_each_type(const struct inspection *inspection,
                              bool (*inspect)(const struct inspection *, uint32_t type, struct error *),
                              struct error *err)
{
    const struct profile *profile = inspection->cache->profile;
    uint32_t shown;
    bool ok = result_find_type(profile, inspection->query.sample_index, &shown, err) &&
              inspect(inspection, shown, err);

    for (uint32_t type = 0; ok && type < profile->types.count; type++)
        if (type != shown && inspection_wants_type(profile, type) &&
            profile->types.items[type].partner != shown)
            ok = inspect(inspection, type, err);
    return ok;
}

static void add_outlier(const struct inspection *inspection, const struct fleet *fleet,
                        const struct replica *replica, const struct result *lines)
{
    uint32_t line = inspection_hottest_line(lines, result_function(fleet->result, replica->cause));

    if (line == NONE || is_known(inspection, FINDING_OUTLIER, replica->name))
        return;

    struct finding *finding = inspection_add(inspection, FINDING_OUTLIER, lines, line);
    const char *name = strstr(replica->name, "://") ? replica->name : path_base(replica->name);
    char *pattern = replica_pattern(replica, inspection->cache->profile, name);
    char *command = xformat("versus %s", pattern);

    finding->input = xstrdup(replica->name);
    finding->share = fmin(fabs(replica->change) / fmax(replica->total - fmin(replica->change, 0), 1), 1);
    finding->summary = xformat("costs %s in %s", replica->change > 0 ? "more" : "less", name);
    finding->detail =
        xformat("It takes %s %s there than in the other %zu inputs, out of %s in all.",
                inspection_spell(lines, fabs(replica->change)).text, replica->change > 0 ? "more" : "less",
                fleet->replicas.count - 1, inspection_spell(lines, replica->total).text);
    finding->command = inspection_command(inspection, lines, command, NULL);
    free(command);
    free(pattern);
}

static bool inspect_replicas(const struct inspection *inspection, uint32_t type, struct error *err)
{
    struct query query = inspection->query;
    struct fleet fleet;
    struct result *lines = NULL;
    size_t differing = 0;

    query.sample_index = profile_type_name(inspection->cache->profile, type);
    if (!fleet_judge(&fleet, inspection->cache, &query, err))
        return false;
    array_each (replica, &fleet.replicas)
        differing += replica->standing == STANDING_DIFFERS;

    /* Where many differ, the inputs are of different jobs. */
    bool has_outliers = differing && differing <= fleet.replicas.count / FEWEST_REPLICAS;
    bool ok = !has_outliers || inspection_run(inspection, type, &lines, err);

    for (size_t i = 0; lines && i < MIN(differing, MOST_OUTLIERS); i++)
        if (fleet.replicas.items[i].cause != NONE)
            add_outlier(inspection, &fleet, &fleet.replicas.items[i], lines);
    result_release(lines);
    fleet_free(&fleet);
    return ok;
}

bool outliers_inspect(const struct inspection *inspection, struct error *err)
{
    const struct profile *profile = inspection->cache->profile;

    return profile->inputs.count < FEWEST_REPLICAS || series_judge(profile, NULL) == INPUTS_SERIES ||
           inspect_each_type(inspection, inspect_replicas, err);
}

static void add_regression(const struct inspection *inspection, const struct causes *causes,
                           const struct cause *cause)
{
    const struct result *result = causes->result;
    const struct comparison *comparison = result->comparison;
    double share =
        cause->change.delta / fmax(comparison_change(comparison, result->whole, VERDICT_UNTESTED).new, 1);
    bool is_tested = cause->change.verdict == VERDICT_UP;

    if (share < LEAST_REGRESSION ||
        is_known(inspection, FINDING_REGRESSION, result_function(result, cause->node)))
        return;

    struct finding *finding =
        cause->line == NONE ? inspection_add(inspection, FINDING_REGRESSION, result, cause->node)
                            : inspection_add(inspection, FINDING_REGRESSION, causes->lines, cause->line);

    free(finding->name); /* the line may have the name that it had in the base */
    finding->name = xstrdup(result_function(result, cause->node));
    finding->share = fmin(share, 1);
    finding->summary =
        xformat("costs %s more than in the base", inspection_spell(result, cause->change.delta).text);
    finding->detail = xformat(
        "%s from %s to %s.%s", cause->scope == SCOPE_CUM ? "It went" : "The part that changed went",
        inspection_spell(result, cause->change.base).text, inspection_spell(result, cause->change.new).text,
        !is_tested                                   ? " That could not be tested against noise."
        : runs_are_enough(&comparison->scaling.runs) ? ""
                                                     : " With under 3 runs a side, this may be noise.");
    finding->command = inspection_command(inspection, result, "why", NULL);
}

static bool inspect_change(const struct inspection *inspection, uint32_t type, struct error *err)
{
    struct query query = query_comparing(&inspection->query);
    struct causes causes;

    query.sample_index = profile_type_name(inspection->cache->profile, type);
    if (!causes_find(&causes, inspection->cache, &query, err))
        return false;
    array_each (cause, &causes.list)
        add_regression(inspection, &causes, cause);
    causes_free(&causes);
    return true;
}

bool regressions_inspect(const struct inspection *inspection, struct error *err)
{
    return inspect_each_type(inspection, inspect_change, err);
}
