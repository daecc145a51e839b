#include "compare/length.h"

#include <math.h>

#include "base/statistics.h"

bool lengths_differ_by(const double of_side[SIDE_COUNT], double ratio)
{
    double shorter = fmin(of_side[0], of_side[1]);

    return shorter > 0 && fmax(of_side[0], of_side[1]) >= ratio * shorter;
}

/* A capture of N seconds lasts a little longer than N, while a job that is profiled whole takes any time. */
static bool last_whole_seconds(const struct runs *runs, double of_side[SIDE_COUNT])
{
    array_each (run, runs) {
        double seconds = run->duration / 1e9, whole = floor(seconds + 0.02);

        if (whole < 1 || seconds - whole > 0.22 || (of_side[run->side] != 0 && of_side[run->side] != whole))
            return false;
        of_side[run->side] = whole;
    }
    return true;
}

/*
 * New over base, in events a run, for the typical function. The count of all is only the last resort, since a
 * job that gained many calls of one kind takes longer too.
 */
static double typical_growth(const struct result *result, const struct runs *runs)
{
    struct pair *counts = xcalloc(result_count_names(result), sizeof *counts);
    ARRAY(struct weighted) votes = {0};
    struct walk walk = {0};
    double per_run = (double)runs->on_side[SIDE_BASE] / (double)runs->on_side[SIDE_NEW];
    double growth =
        per_run * (double)result->whole_count.of[SIDE_NEW] / (double)result->whole_count.of[SIDE_BASE];

    array_each (row, &result->rows) {
        result_walk(result, row, &walk);
        pair_add(&counts[walk.frames.count ? result->nodes.items[frame_node(array_last(&walk.frames))].label
                                           : EMPTY_STRING],
                 result_row_count(result, row));
    }
    for (uint32_t name = 0; name < result_count_names(result); name++) {
        double new = (double)counts[name].of[SIDE_NEW], base = (double)counts[name].of[SIDE_BASE];

        if (fmin(new, base) >= VOTING_SAMPLES)
            array_push(&votes, (struct weighted){per_run * new / base, sqrt(fmin(new, base))});
    }
    if (votes.count)
        growth = statistics_weighted_median(votes.items, votes.count);
    array_free(&votes);
    walk_free(&walk);
    free(counts);
    return growth;
}

struct lengths lengths_judge(const struct result *result, const struct runs *runs)
{
    struct lengths lengths = {0};
    double whole[SIDE_COUNT] = {0};

    array_each (run, runs) {
        if (!(run->duration > 0))
            return (struct lengths){0};
        lengths.mean[run->side] += run->duration / (double)runs->on_side[run->side];
    }
    if (profile_type_is(result->profile, result->type, TYPE_SNAPSHOT))
        return lengths;
    if (profile_has_events(result->profile)) {
        /* A longer capture has more events in proportion, and a slower job the same ones: which is nearer? */
        lengths.differ = lengths_differ_by(lengths.mean, SLIGHTLY_LONGER);
        lengths.were_set =
            lengths.differ &&
            log(typical_growth(result, runs)) / log(lengths.mean[SIDE_NEW] / lengths.mean[SIDE_BASE]) > 0.5;
    } else if (last_whole_seconds(runs, whole)) {
        lengths.differ = whole[SIDE_NEW] != whole[SIDE_BASE];
        lengths.were_set = lengths_differ_by(whole, MUCH_LONGER);
    } else {
        lengths.differ = lengths_differ_by(lengths.mean, MUCH_LONGER);
    }
    return lengths;
}
