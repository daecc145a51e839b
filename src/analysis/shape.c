#include "analysis/shape.h"

#include <math.h>

/* Chance seldom reaches this many standard deviations. */
#define DEVIATIONS 4
/* Fewer snapshots may fail to fall by mere chance. */
#define TELLING_COUNT 10
/* Growth takes this many separate rises, */
#define FEWEST_RISES 3
/* this share of it in the last third of the time, and no more than this in any quarter. */
#define LEAST_LATE_SHARE 0.12
#define MOST_QUARTER_SHARE 0.7
/* A fall that ends a tooth, of all that the reading ranges over. */
#define LEAST_FALL 0.3
/* A step or a tooth, of the higher level. */
#define LEAST_CHANGE 0.1

struct series {
    const double *values;
    const struct interval *times;
    size_t count;
    double quantum;
};

struct moves {
    size_t ups, downs;
    double up_sum, down_squares, low, high;
};

static struct moves count_moves(struct series series)
{
    struct moves moves = {.low = series.values[0], .high = series.values[0]};

    for (size_t i = 1; i < series.count; i++) {
        double move = series.values[i] - series.values[i - 1];

        moves.ups += move > 0;
        moves.downs += move < 0;
        moves.up_sum += fmax(move, 0);
        moves.down_squares += move < 0 ? move * move : 0;
        moves.low = fmin(moves.low, series.values[i]);
        moves.high = fmax(moves.high, series.values[i]);
    }
    return moves;
}

/* What sampling alone makes of the difference between two readings. */
static double sampling_noise(struct series series, double a, double b)
{
    return sqrt(series.quantum * (fabs(a) + fabs(b)));
}

/*
 * The least change that is more than chance. Falls show how much a reading moves by itself. Those moves may
 * add up, but only as far as sampling goes; and objects that stay are not sampled anew, so they make no
 * noise.
 */
static double least_change(struct series series, double a, double b)
{
    struct moves moves = count_moves(series);
    double jitter = moves.downs ? sqrt(moves.down_squares / (double)moves.downs) : 0;
    double wander = sqrt(2 * moves.down_squares);

    wander = series.quantum > 0 ? fmin(wander, sampling_noise(series, a, b)) : wander / 2;
    if (series.count < TELLING_COUNT)
        wander = fmax(wander, 0.6 * sampling_noise(series, a, b));
    return DEVIATIONS * fmax(fmax(jitter, wander), series.quantum * 0.99);
}

static struct shape growth(struct series series, size_t from, size_t to, double rise)
{
    return (struct shape){SHAPE_GROWING,
                          rise * 1e9 / (double)(series.times[to].from - series.times[from].from)};
}

/* The floor is the lowest that the reading is ever to be again. */
static struct shape find_rising_floor(struct series series)
{
    if (series.count < 2)
        return (struct shape){0};

    size_t last = series.count - 1, rises = 0, quarter = MAX(series.count / 4, 1);
    double *floor = xcalloc(series.count, sizeof *floor), steepest = 0;

    floor[last] = series.values[last];
    for (size_t i = last; i-- > 0;) {
        floor[i] = fmin(series.values[i], floor[i + 1]);
        rises += floor[i + 1] - floor[i] > series.quantum / 2;
        steepest = fmax(steepest, floor[MIN(i + quarter, last)] - floor[i]);
    }

    double rise = floor[last] - floor[0], late = floor[last] - floor[last - MAX(last / 3, 1)];
    double net = series.values[last] - series.values[0];
    bool grows = rises >= FEWEST_RISES && late >= LEAST_LATE_SHARE * rise &&
                 steepest <= MOST_QUARTER_SHARE * rise &&
                 net > least_change(series, series.values[0], series.values[last]);

    free(floor);
    return grows ? growth(series, 0, last, net) : (struct shape){0};
}

/* The lowest point after each great fall. A reading that climbs and then drops is no noise, however small. */
static index_list find_troughs(struct series series, struct moves moves)
{
    bool climbs = moves.ups >= 3 * moves.downs, is_falling = false;
    index_list troughs = {0};
    double peak = series.values[0];

    for (uint32_t i = 1; i < series.count; i++) {
        double value = series.values[i];
        double least = fmax(fmax(LEAST_FALL * (moves.high - moves.low), LEAST_CHANGE * peak),
                            DEVIATIONS * (climbs ? series.quantum : sampling_noise(series, peak, value)));

        if (is_falling && value <= series.values[array_last(&troughs)]) {
            array_last(&troughs) = i;
            peak = value;
        } else if (peak - value > least) {
            array_push(&troughs, i);
            is_falling = true;
            peak = value;
        } else {
            peak = fmax(peak, value);
            is_falling = is_falling && peak - series.values[array_last(&troughs)] <= least;
        }
    }
    return troughs;
}

static double lowest_of(struct series series, const index_list *troughs, size_t from, size_t to, size_t *at)
{
    *at = troughs->items[from];
    for (size_t i = from; i < to; i++)
        *at = series.values[troughs->items[i]] < series.values[*at] ? troughs->items[i] : *at;
    return series.values[*at];
}

/* A snapshot may come up to one climb after the true bottom of a tooth, so troughs differ by that anyway. */
static struct shape find_rising_troughs(struct series series, struct moves moves, const index_list *troughs)
{
    size_t count = troughs->count, at[3];
    double lows[3];

    for (size_t third = 0; third < 3; third++)
        lows[third] = lowest_of(series, troughs, third * count / 3, (third + 1) * count / 3, &at[third]);

    double rise = lows[2] - lows[0], climb = moves.up_sum / (double)MAX(moves.ups, 1);
    bool grows = rise > climb + DEVIATIONS / 2.0 * sampling_noise(series, lows[0], lows[2]) &&
                 fmin(lows[1] - lows[0], lows[2] - lows[1]) >= LEAST_LATE_SHARE * rise;

    return grows ? growth(series, at[0], at[2], rise) : (struct shape){.kind = SHAPE_SAWTOOTH};
}

static double mean_of(const double *values, size_t count)
{
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

static bool has_step(struct series series)
{
    size_t few = MAX(series.count / 20, 1);
    double first = mean_of(series.values, few), last = mean_of(series.values + series.count - few, few);
    struct moves moves = count_moves(series);
    double change = fabs(last - first);

    /* Noise moves up and down by far more, all told, than it gets anywhere. */
    return change > LEAST_CHANGE * fmax(first, last) && change > DEVIATIONS * series.quantum &&
           (change > DEVIATIONS * sampling_noise(series, first, last) ||
            (series.count >= TELLING_COUNT && change > 2 * (moves.up_sum - fmax(last - first, 0))));
}

static struct series tail_of(struct series series, size_t first)
{
    return (struct series){series.values + first, series.times + first, series.count - first, series.quantum};
}

static struct shape find_teeth_or_growth(struct series series, bool may_lack_teeth)
{
    struct moves moves = count_moves(series);
    index_list troughs = find_troughs(series, moves);
    double fall = LEAST_FALL * (moves.high - moves.low);
    struct shape shape = {0};

    if (troughs.count >= 3)
        shape = find_rising_troughs(series, moves, &troughs);
    else if (troughs.count == 2 ||
             (troughs.count && series.values[series.count - 1] - series.values[*troughs.items] > fall &&
              series.values[0] < moves.high - fall))
        shape.kind = SHAPE_SAWTOOTH;
    else if (!troughs.count && may_lack_teeth)
        shape = find_rising_floor(series);
    array_free(&troughs);
    return shape;
}

struct shape shape_find(const double *values, const struct interval *times, size_t count, double quantum)
{
    struct series series = {values, times, count, quantum};
    struct shape shape = find_teeth_or_growth(series, true);

    /* A leak may follow a step that dwarfs it. The last tooth of a sawtooth is no leak, though. */
    for (size_t sixths = 1; sixths <= 3 && shape.kind != SHAPE_GROWING; sixths++) {
        struct shape late =
            find_teeth_or_growth(tail_of(series, count * sixths / 6), shape.kind != SHAPE_SAWTOOTH);

        shape = late.kind == SHAPE_GROWING ? late : shape;
    }
    if (shape.kind == SHAPE_LEVEL && has_step(series))
        shape.kind = SHAPE_STEP;
    return shape;
}

const char *shape_name(enum shape_kind kind)
{
    static const char *const names[] = {"level", "step", "sawtooth", "growing"};

    return names[kind];
}
