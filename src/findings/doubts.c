/* Reasons to doubt the capture itself. */
#include <math.h>

#include "compare/runs.h"
#include "findings/finding.h"

/* With this many, a share of a tenth is known to within a third of itself. */
#define FEWEST_TO_TRUST 100
#define LEAST_CUT 0.1
#define LEAST_NAMELESS 0.2
#define LEAST_STACKLESS 0.05
#define LEAST_FLAT 0.9
#define LEAST_LOST 0.02
/* No profiler cuts stacks shorter. Go's heap profile hides a few of its 32 frames. */
#define SHORTEST_LIMIT 24
/* The collector alone lets a heap double. */
#define MOST_HEAP_PART 0.2
#define LEAST_UNSEEN_BYTES (100 << 20)

#define CUT_STACKS "So cum is too low for outer functions, and the tree has false roots."

/* The value of the samples that have each flaw. */
struct flaws {
    double all, stackless, flat, nameless, lost, cut;
    uint32_t deepest;
};

static const char *function_at(const struct profile *profile, uint32_t location, bool outermost)
{
    const struct location *place = profile_location(profile, location);

    if (!place->line_count)
        return "";
    return profile_string(
        profile,
        profile_function(profile, place->lines[outermost ? place->line_count - 1 : 0].function)->name);
}

static struct stack stack_of(const struct result *result, const struct row *row)
{
    return profile_stack(result->profile, result->profile->samples.items[row->sample].stack);
}

static bool count_flaws(const struct result *result, const struct progress *progress, struct flaws *flaws,
                        struct error *err)
{
    for (size_t i = 0; i < result->rows.count; i++) {
        struct stack stack = stack_of(result, &result->rows.items[i]);
        double value = fabs((double)result->rows.items[i].value.of[SIDE_NEW]);
        const char *leaf = stack.depth ? function_at(result->profile, stack.locations[0], false) : "";

        if (!progress_step(progress, "Looking for findings", i, result->rows.count, err))
            return false;
        flaws->all += value;
        flaws->stackless += stack.depth ? 0 : value;
        flaws->flat += stack.depth == 1 ? value : 0;
        flaws->nameless += stack.depth && inspection_lacks_name(leaf) ? value : 0;
        flaws->lost += text_equal(leaf, "runtime/pprof.lostProfileEvent") ? value : 0;
        flaws->deepest = MAX(flaws->deepest, stack.depth);
    }
    return true;
}

/* Its function, so that two lines of one root are the same. */
static uint32_t root_of(const struct profile *profile, struct stack stack)
{
    const struct location *place = profile_location(profile, stack.locations[stack.depth - 1]);

    return place->line_count ? profile_function(profile, place->lines[place->line_count - 1].function)->name
                             : EMPTY_STRING;
}

/*
 * No format marks a stack that was cut. Such a one is about as deep as the deepest, and begins at a function
 * that no shallow stack begins at, and that others show being called. Go's limit counts inlined calls too.
 */
static double sum_cut(const struct result *result, uint32_t deepest)
{
    enum { BEGINS_SHALLOW = 1, IS_CALLED = 2 };
    const struct profile *profile = result->profile;
    uint8_t *marks = xcalloc(intern_count(&profile->strings), 1);
    double sum = 0;

    array_each (row, &result->rows) {
        struct stack stack = stack_of(result, row);

        if (stack.depth && stack.depth < deepest / 2)
            marks[root_of(profile, stack)] |= BEGINS_SHALLOW;
        for (uint32_t above = 1; above < MIN(stack.depth, 8); above++)
            marks[root_of(profile, (struct stack){stack.locations, stack.depth - above})] |= IS_CALLED;
    }
    array_each (row, &result->rows) {
        struct stack stack = stack_of(result, row);

        if (stack.depth >= deepest * 3 / 4 && root_of(profile, stack) != EMPTY_STRING &&
            marks[root_of(profile, stack)] == IS_CALLED)
            sum += fabs((double)row->value.of[SIDE_NEW]);
    }
    free(marks);
    return sum;
}

/* Takes the summary. */
static void add_doubt(const struct inspection *inspection, const struct result *result, double share,
                      char *summary, const char *detail, const char *command)
{
    struct finding *finding = inspection_add(inspection, FINDING_DATA, result, NONE);

    finding->share = share;
    finding->summary = summary;
    finding->detail = xstrdup(detail);
    finding->command = inspection_command(inspection, result, command, NULL);
}

static void doubt_count(const struct inspection *inspection, const struct result *result)
{
    struct runs runs = runs_describe(result);
    double samples = 0;

    for (size_t i = 0; i < runs.count; i++)
        samples += runs.items[i].total / runs.items[i].quantum;
    if (runs.counting == COUNTS_EXACT && round(samples) < FEWEST_TO_TRUST &&
        round(samples) >= (double)result->rows.count) /* or the stated period is wrong */
        add_doubt(inspection, result, 0,
                  xformat("Only %.0f sample%s, so the shares are rough", samples,
                          text_plural((size_t)round(samples))),
                  "Record for longer, while the program is busy.", "top");
    free(runs.items);
}

static void doubt_heap(const struct inspection *inspection, const struct result *result)
{
    double held = 0, seen = (double)result->whole.of[SIDE_NEW];

    array_each (input, &result->profile->inputs)
        held += (double)input->held_bytes;
    if (seen < MOST_HEAP_PART * held && held - seen >= LEAST_UNSEEN_BYTES)
        add_doubt(
            inspection, result, 1 - seen / held,
            xformat("The heap shows %s of the %s that the process holds", inspection_spell(result, seen).text,
                    inspection_spell(result, held).text),
            "The rest is in goroutine stacks, garbage, or freed memory that the system has not got back yet. "
            "See the MemStats at the end of the file, and take a goroutine profile.",
            "top");
}

static void doubt_stacks(const struct inspection *inspection, const struct result *result, struct flaws flaws)
{
    bool is_sampled = profile_type_is(result->profile, result->type, TYPE_CPU | TYPE_WALL | TYPE_SAMPLES);
    bool is_go = result_find_name(result, "runtime.main") != NONE;

    if (flaws.nameless >= LEAST_NAMELESS * flaws.all)
        add_doubt(inspection, result, flaws.nameless / flaws.all,
                  xstrdup("Symbols are missing, so this cost has no function name"),
                  "Name the unstripped program before the profile, or record again where its symbols are.",
                  "top");
    if (flaws.stackless >= LEAST_STACKLESS * flaws.all)
        add_doubt(inspection, result, flaws.stackless / flaws.all, xstrdup("This cost has no stack"),
                  "It counts in the total, but no function is charged with it.", "top");
    if (is_sampled && flaws.flat >= LEAST_FLAT * flaws.all && result->rows.count > 1)
        add_doubt(inspection, result, flaws.flat / flaws.all, xstrdup("The samples have no callers"),
                  "Only flat costs can be read. Record call stacks too, as perf record -g does.", "tree");
    if (flaws.cut >= LEAST_CUT * flaws.all)
        add_doubt(inspection, result, flaws.cut / flaws.all,
                  xstrdup("Deep stacks were cut, and lack their outer callers"),
                  is_go && !is_sampled ? CUT_STACKS
                      " From Go 1.23 on, GODEBUG=profstackdepth=1024 keeps more."
                                       : CUT_STACKS,
                  "tree");
}

static void doubt_losses(const struct inspection *inspection, const struct result *result, struct flaws flaws)
{
    bool is_told = false;

    array_each (input, &result->profile->inputs)
        is_told |= input->lost_samples;
    if (is_told || flaws.lost >= LEAST_LOST * flaws.all)
        add_doubt(inspection, result, flaws.lost / flaws.all,
                  xstrdup("The profiler lost samples, so the numbers are too low"),
                  "Record at a lower rate, or with a larger buffer.", "top");
}

static bool inspect_type(const struct inspection *inspection, const struct result *result, struct error *err)
{
    const struct profile *profile = result->profile;
    struct flaws flaws = {0};

    if (!count_flaws(result, inspection->cache->progress, &flaws, err))
        return false;
    if (flaws.all <= 0)
        return true;
    flaws.cut = flaws.deepest >= SHORTEST_LIMIT ? sum_cut(result, flaws.deepest) : 0;
    doubt_losses(inspection, result, flaws);
    if (profile_has_events(profile)) /* every one is there, with as much of a stack as it has */
        return true;
    if (profile_type_is(profile, result->type, TYPE_CPU | TYPE_WALL | TYPE_SAMPLES))
        doubt_count(inspection, result);
    if (profile_type_is(profile, result->type, TYPE_SNAPSHOT) && units_is_size(result_unit(result)))
        doubt_heap(inspection, result);
    doubt_stacks(inspection, result, flaws);
    return true;
}

bool doubts_inspect(const struct inspection *inspection, struct error *err)
{
    const struct profile *profile = inspection->cache->profile;
    const char *with_data = profile_type_with_data(profile);
    struct inspection whole = *inspection; /* a filter makes a capture no worse */
    struct result *result;
    uint32_t type;

    for (enum filter filter = 0; filter < FILTER_COUNT; filter++)
        whole.query.filters[filter] = "";
    if (!result_find_type(profile, inspection->query.sample_index, &type, err))
        return false;
    if (with_data && profile_type_is_all_zero(profile, type))
        type = profile_find_type(profile, with_data);
    if (!inspection_run(&whole, type, &result, err))
        return false;
    if (!with_data)
        add_doubt(inspection, result, 0, xstrdup("There are no samples"),
                  "The program was idle, or this kind of profiling is switched off.", "top");

    bool ok = inspect_type(inspection, result, err);

    result_release(result);
    return ok;
}
