#include "command/record_flags.h"

#include "base/units.h"

#define MAX_RUNS 1000

bool record_flag_text(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    struct record_plan *plan = &invocation->plan;
    const char *kept = pool_keep(&invocation->session->pool, value);

    if (!*value)
        return error_set(err, "-%s needs a value", name);
    if (text_equal(name, "bench"))
        plan->bench = kept;
    else if (text_equal(name, "against"))
        plan->against = kept;
    else if (text_equal(name, "record_dir"))
        plan->folder = kept;
    else if (strstr(value, "{}"))
        plan->commands[text_equal(name, "record_base") ? SIDE_BASE : SIDE_NEW] = kept;
    else
        return error_set(err, "-%s needs {} where the command names the profile to write", name);
    return true;
}

bool record_flag_budget(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    return (units_parse_seconds(value, &invocation->plan.budget) && invocation->plan.budget > 0) ||
           error_set(err, "-%s needs a time such as 30s or 5m, not \"%s\"", name, value);
}

bool record_flag_runs(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    char *end;
    long runs = strtol(value, &end, 10);

    if (*end || runs < 1 || runs > MAX_RUNS)
        return error_set(err, "-%s needs a whole number from 1 to %d, not \"%s\"", name, MAX_RUNS, value);
    invocation->plan.runs = (size_t)runs;
    return true;
}

bool record_flags_check(struct invocation *invocation, struct error *err)
{
    struct record_plan *plan = &invocation->plan;
    struct sources *sources = &invocation->session->sources;
    const char *base = plan->commands[SIDE_BASE], *new = plan->commands[SIDE_NEW];

    if (plan->against && !plan->bench)
        return error_set(err, "-against needs -bench; -bench=. takes all benchmarks");
    if (!record_is_planned(plan))
        return !(plan->budget > 0 || plan->runs || plan->folder) ||
               error_set(err, "-%s needs -bench, or -record_base and -record_new",
                         plan->runs     ? "runs"
                         : plan->folder ? "record_dir"
                                        : "budget");
    if (plan->bench && (base || new))
        return error_set(err, "-bench and -record_%s cannot be used together", base ? "base" : "new");
    if (!plan->bench && !(base && new))
        return error_set(err, "-record_base and -record_new need each other");
    if (sources->sides[SIDE_BASE].count || (!plan->bench && sources->sides[SIDE_NEW].count))
        return error_set(err, "a recording makes both sides, so it takes no profile%s",
                         plan->bench ? "" : "; is each command in quotes?");
    if (session_is_watching(invocation->session))
        return error_set(err, "a recording cannot be watched");
    plan->packages = sources->sides[SIDE_NEW];
    sources->sides[SIDE_NEW] = (string_list){0};
    return true;
}
