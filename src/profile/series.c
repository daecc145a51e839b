#include "profile/series.h"

#include "base/date.h"
#include "base/text.h"

/* Snapshots this close in time are from a loop over replicas, unless their counters say otherwise. */
#define LOOP_GAP NANOS_PER_SECOND
/* So many counters of different processes are seldom in rising order by chance. */
#define TELLING_COUNTERS 5
/* One process may have been restarted, but not at more than this share of the steps. */
#define MOST_RESTARTS 0.15

struct moment {
    int64_t date, length;
    uint32_t name;
    double total; /* of the first type */
};

typedef ARRAY(struct moment) moment_list;

static bool is_counter(const struct profile *profile, uint32_t type)
{
    return !profile_type_is(profile, type, TYPE_SNAPSHOT) &&
           (profile->types.items[type].partner != NONE || profile_type_is(profile, 0, TYPE_WAITS));
}

static int earliest_first(const void *left, const void *right, void *context)
{
    return ORDER(((const struct moment *)left)->date, ((const struct moment *)right)->date);
}

static moment_list list_moments(const struct profile *profile, const bool *wanted)
{
    double *totals = xcalloc(profile->inputs.count, sizeof *totals);
    moment_list moments = {0};

    if (profile->inputs.count > 1 &&
        (is_counter(profile, 0) || profile_type_is(profile, 0, TYPE_GOROUTINES)) && !profile->times.count)
        for (size_t i = 0; i < profile->samples.count; i++)
            totals[profile->samples.items[i].input] += (double)profile_values(profile, i)[0];
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];

        if (wanted ? wanted[i] : input->side == SIDE_NEW)
            array_push(&moments,
                       (struct moment){input->time_nanos, input->duration_nanos, input->name, totals[i]});
    }
    array_sort(&moments, earliest_first, NULL);
    free(totals);
    return moments;
}

/* A watch of several sources gives each of its rounds one date, and has every name in each round. */
static bool repeats_its_sources(const moment_list *moments)
{
    size_t again = 0;

    array_each (moment, moments)
        again += moment->name == moments->items[0].name && moment->date != moments->items[0].date;
    return again > 0;
}

static bool follow_one_another(const struct profile *profile, const moment_list *moments)
{
    size_t steps = moments->count - 1, overlaps = 0, close = 0, falls = 0, rises = 0, urls = 0;
    bool have_lengths = false;

    for (size_t i = 1; i <= steps; i++) {
        struct moment before = moments->items[i - 1], after = moments->items[i];

        have_lengths |= before.length > 0;
        overlaps += after.date - before.date < before.length / 2;
        close += after.date - before.date < LOOP_GAP;
        falls += after.total < before.total;
        rises += after.total > before.total;
        urls += strstr(profile_string(profile, after.name), "://") != NULL;
    }
    if (have_lengths)
        return overlaps * 4 <= steps && overlaps < steps;
    /* A count of goroutines is free to fall, but one that only rises tells as much as a counter. */
    if (urls == steps || (is_counter(profile, 0) && (double)falls > MOST_RESTARTS * (double)steps))
        return false;
    return close * 2 < steps || (rises + 1 >= TELLING_COUNTERS && !falls);
}

enum arrangement series_judge(const struct profile *profile, const bool *wanted)
{
    moment_list moments = list_moments(profile, wanted);
    enum arrangement arrangement = INPUTS_REPLICAS;

    if (moments.count < 2)
        arrangement = INPUTS_SINGLE;
    else if (moments.items[0].date <= 0)
        arrangement = INPUTS_UNDATED;
    else if (repeats_its_sources(&moments) || follow_one_another(profile, &moments))
        arrangement = INPUTS_SERIES;
    array_free(&moments);
    return arrangement;
}

bool series_has_readings(const struct profile *profile, uint32_t type)
{
    if (profile_type_is(profile, type, TYPE_SNAPSHOT))
        return true;
    array_each (input, &profile->inputs)
        if (input->duration_nanos || input->has_times)
            return false;
    return is_counter(profile, type);
}
