/* Findings in the course of time: bursts, and what keeps growing. */
#include <math.h>

#include "analysis/bursts.h"
#include "analysis/chart.h"
#include "base/date.h"
#include "findings/finding.h"
#include "profile/meaning.h"
#include "query/range.h"

#define MOST_BURSTS 3
/* Less time does not show what is usual. */
#define SHORTEST_CAPTURE (2 * NANOS_PER_SECOND)
#define LEAST_RISE 0.2
#define MOST_LINES 200
/* Of all that is held at the end. */
#define LEAST_GROWTH 0.01

static bool open_course(const struct inspection *inspection, const char *type, struct timeline *timeline,
                        struct interval *range, struct error *err)
{
    struct query query = query_at(&inspection->query, BY_FUNCTIONS);

    query.sample_index = type;
    return timeline_open(timeline, inspection->cache->profile, &query, false, inspection->cache->progress,
                         err) &&
           timeline_range(timeline, inspection->query.time, range, err);
}

/* Snapshots of several processes have no course, which is no fault of the query. */
static bool is_no_failure(const struct error *err)
{
    return err->kind != ERROR_CANCELLED;
}

static double cost_of(const struct result *lines, const char *function)
{
    uint32_t name = result_find_name(lines, function);
    bool *nodes = xcalloc(lines->nodes.count + 1, sizeof *nodes);

    for (size_t node = 0; node < lines->nodes.count; node++)
        nodes[node] = lines->nodes.items[node].function == name;

    double cost = (double)result_sum_through(lines, nodes).of[SIDE_NEW];

    free(nodes);
    return cost;
}

static bool adds_work(const struct burst *burst)
{
    return burst->amount >= (1 + LEAST_RISE) * burst->usual;
}

/* A program that is always busy does one thing after another, so a function that comes back is no event. */
static bool is_routine(const burst_list *bursts, const struct burst *burst)
{
    size_t alike = 0;

    array_each (other, bursts)
        alike += other->row == burst->row;
    return !adds_work(burst) && alike > 1;
}

static bool add_burst(const struct inspection *inspection, const struct timeline *timeline,
                      const struct burst *burst, struct error *err)
{
    struct short_text time = range_spell(timeline_round(timeline, burst->range));
    struct query query = inspection->query;
    struct result *lines;

    query.time = time.text;
    query.sample_index = timeline->query.sample_index;
    if (!result_run(timeline->profile, &query, inspection->cache->progress, &lines, err))
        return false;

    uint32_t line = inspection_hottest_line(lines, burst->cause);

    if (line != NONE && !inspection_lacks_name(burst->cause)) {
        struct finding *finding = inspection_add(inspection, FINDING_BURST, lines, line);
        double cost = cost_of(lines, burst->cause);
        char *command = xformat("burst %s", time.text);

        finding->range = burst->range;
        finding->share = fmin(cost / (double)timeline->result->whole.of[SIDE_NEW], 1);
        finding->summary = xformat("causes a burst at %s", time.text);
        finding->detail = xformat(
            adds_work(burst) ? "It takes %s of the %s in that time, where %s in all is usual."
                             : "It takes %s of the %s in that time, in place of the usual work.",
            inspection_spell(lines, cost).text, inspection_spell(lines, fmax(cost, burst->amount)).text,
            inspection_spell(lines, burst->usual).text);
        finding->command = inspection_command(inspection, lines, command, NULL);
        free(command);
    }
    result_release(lines);
    return true;
}

/* A server's series has only totals, so the cause takes another fetch. */
static void add_served_burst(const struct inspection *inspection, const struct timeline *timeline,
                             const struct burst *burst)
{
    const struct axis *axis = &timeline->axis;
    const struct result *totals = timeline->result;
    struct short_text time = date_spell_range(axis->origin + MAX(burst->range.from, 0),
                                              axis->origin + MIN(burst->range.to, axis->length));
    struct finding *finding = inspection_add(inspection, FINDING_BURST, totals, NONE);

    finding->range = burst->range;
    finding->share = fmin((burst->amount - burst->usual) / (double)totals->whole.of[SIDE_NEW], 1);
    finding->summary = xformat("The server's series has a burst at %s", time.text);
    finding->detail =
        xformat("It has %s where %s is usual. The command fetches that time and names the cause.",
                inspection_spell(totals, burst->amount).text, inspection_spell(totals, burst->usual).text);
    finding->command = xformat("burst %s", time.text);
}

static bool has_time(const struct inspection *inspection)
{
    return inspection->cache->profile->course ||
           timeline_applies(inspection->cache->profile, &inspection->query);
}

static int largest_first(const void *left, const void *right, void *context)
{
    const struct burst *a = left, *b = right;

    return ORDER(b->amount - b->usual, a->amount - a->usual);
}

/* V8 samples unevenly on a busy machine, and more samples in a stretch are then no more work. */
static const char *type_for_bursts(const struct inspection *inspection)
{
    const struct profile *profile = inspection->cache->profile;
    uint32_t shown = profile_find_type(profile, inspection->query.sample_index);

    for (uint32_t type = 0; shown != NONE && type < profile->types.count; type++)
        if (profile_type_is(profile, shown, TYPE_SAMPLES) && profile_type_is(profile, type, TYPE_CPU) &&
            profile->types.items[type].nanos > 0 && meaning_counter(profile, type) == shown)
            return profile_type_name(profile, type);
    return inspection->query.sample_index;
}

bool bursts_inspect(const struct inspection *inspection, struct error *err)
{
    struct timeline timeline;
    struct interval range;
    size_t count = 0;

    if (!has_time(inspection))
        return true;

    bool is_open = open_course(inspection, type_for_bursts(inspection), &timeline, &range, err);
    bool ok = is_open || is_no_failure(err);
    burst_list bursts =
        is_open && timeline.axis.length >= SHORTEST_CAPTURE ? bursts_find(&timeline) : (burst_list){0};

    array_sort(&bursts, largest_first, NULL);
    array_each (burst, &bursts) {
        if (!ok || !intervals_overlap(burst->range, range) || is_routine(&bursts, burst) ||
            count++ >= MOST_BURSTS)
            continue;
        if (timeline_is_served(&timeline))
            add_served_burst(inspection, &timeline, burst);
        else
            ok = burst_find_cause(burst, &timeline, inspection->cache->progress, err) &&
                 add_burst(inspection, &timeline, burst, err);
    }
    bursts_free(&bursts);
    timeline_free(&timeline);
    return ok;
}

static void add_growth(const struct inspection *inspection, const struct result *lines, const char *name,
                       const struct chart *chart, const struct chart_line *line)
{
    double seconds = (double)interval_length(chart->range) / NANOS_PER_SECOND;
    double grown = fmin(line->shape.rate * seconds, line->amount);
    bool of_goroutines = profile_type_is(lines->profile, lines->type, TYPE_GOROUTINES);
    bool by_hour = line->shape.rate * 60 < 10;
    uint32_t node = inspection_hottest_line(lines, name);
    bool is_total = inspection->cache->profile->course != NULL;

    if ((node == NONE && !is_total) || grown < LEAST_GROWTH * chart->total.amount)
        return;

    struct finding *finding = inspection_add(inspection, FINDING_GROWTH, lines, node);

    finding->share = fmin(line->amount / chart->total.amount, 1);
    finding->summary = xformat("%s%s: +%s/%s", is_total ? "The service " : "",
                               of_goroutines ? "has ever more goroutines" : "holds ever more memory",
                               inspection_spell(lines, line->shape.rate * (by_hour ? 3600 : 60)).text,
                               by_hour ? "h" : "min");
    finding->detail =
        xformat("It rose to %s over %zu %s in %s, and has not levelled off. %s",
                inspection_spell(lines, line->amount).text, chart->snapshots,
                is_total ? "steps" : "snapshots", units_format(round(seconds), "s", "auto").text,
                is_total        ? "To see what grew, choose a late range in Timeline and press W."
                : of_goroutines ? "Look for what should end their wait."
                                : "Look for what keeps the objects that this line allocates.");
    finding->command = inspection_command(inspection, lines, "timeline", NULL);
}

static bool inspect_snapshots(const struct inspection *inspection, uint32_t type, struct error *err)
{
    struct timeline timeline;
    struct interval range;
    struct result *lines = NULL;
    bool is_open =
        open_course(inspection, profile_type_name(inspection->cache->profile, type), &timeline, &range, err);
    bool ok = is_open ? inspection_run(inspection, type, &lines, err) : is_no_failure(err);

    if (lines && timeline.of_snapshots) {
        struct chart chart =
            chart_make(&timeline, (struct chart_plan){&timeline.functions, range, .most_lines = MOST_LINES});

        array_each (line, &chart.lines)
            if (line->shape.kind == SHAPE_GROWING)
                add_growth(inspection, lines, timeline_name(&timeline, line->row), &chart, line);
        chart_free(&chart);
    }
    result_release(lines);
    timeline_free(&timeline);
    return ok;
}

bool growth_inspect(const struct inspection *inspection, struct error *err)
{
    const struct profile *profile = inspection->cache->profile;
    bool ok = true;

    if (!has_time(inspection))
        return true;
    for (uint32_t type = 0; ok && type < profile->types.count; type++)
        if (profile_type_is(profile, type, TYPE_SNAPSHOT) && inspection_wants_type(profile, type))
            ok = inspect_snapshots(inspection, type, err);
    return ok;
}
