#include "analysis/surges.h"

#include <math.h>

/* Its rate, over that of the rest and of its neighbourhood. */
#define LEAST_RATIO 2
/* The log of the odds against counting noise. Thousands of windows are tried, on each of many lines. */
#define LEAST_EVIDENCE 16
/* Its rise, over the greatest that any other stretch of its length has. */
#define LEAST_LEAD 1.75
/* And over the standard deviation that such stretches have beyond counting. Real load has long tails. */
#define LEAST_DEVIATIONS 8
/* A window has two surges if this share of it, in one piece, has less than this share of its rise. */
#define LEAST_LULL 0.15
#define MOST_IN_LULL 0.25
/* What lasts longer than this share of the time is usual. */
#define MOST_SHARE 0.4
/* At an end of the capture, the share of its rise by which it must drop at its inner edge. */
#define LEAST_EDGE 0.65
/* A surge this many times smaller is still a peer. */
#define PEER_RATIO 3
#define MOST_CANDIDATES 16

struct part {
    double value, length;
};

struct search {
    struct signal signal;
    bool *taken;
    struct part *sums; /* of the slots before each, without those that are taken */
    size_t *takens;    /* likewise, how many are */
};

static void add_up(struct search *search)
{
    for (size_t i = 0; i < search->signal.count; i++) {
        search->sums[i + 1] = search->sums[i];
        search->takens[i + 1] = search->takens[i] + search->taken[i];
        if (!search->taken[i]) {
            search->sums[i + 1].value += fmax(search->signal.values[i], 0);
            search->sums[i + 1].length += search->signal.lengths[i];
        }
    }
}

static struct part free_part(const struct search *search, size_t from, size_t to)
{
    return (struct part){search->sums[to].value - search->sums[from].value,
                         search->sums[to].length - search->sums[from].length};
}

static struct part whole_part(struct signal signal, size_t from, size_t to)
{
    struct part part = {0};

    for (size_t i = from; i < to; i++)
        part = (struct part){part.value + fmax(signal.values[i], 0), part.length + signal.lengths[i]};
    return part;
}

static double rate_of(struct part part)
{
    return part.length > 0 ? part.value / part.length : 0;
}

static double log_likelihood(struct part part)
{
    return part.value > 0 ? part.value * log(rate_of(part)) : 0;
}

/* That the window has a rate of its own, by Poisson's law, in units of value. 0 unless it is far higher. */
static double evidence_for(const struct search *search, size_t from, size_t to)
{
    size_t count = search->signal.count;
    struct part all = free_part(search, 0, count), in = free_part(search, from, to);
    struct part out = {all.value - in.value, all.length - in.length};

    if (search->takens[to] != search->takens[from] || to - from + search->takens[count] == count ||
        in.value * out.length <= LEAST_RATIO * out.value * in.length ||
        rate_of(in) - rate_of(out) < search->signal.least_rise)
        return 0;
    return log_likelihood(in) + log_likelihood(out) - log_likelihood(all);
}

static void try_window(const struct search *search, size_t from, size_t to, struct surge *best)
{
    double evidence = evidence_for(search, from, to);

    if (evidence > best->evidence)
        *best = (struct surge){from, to, .evidence = evidence};
}

/* Windows of a few lengths, and then the best ends for the best of them. */
static struct surge best_window(const struct search *search)
{
    size_t count = search->signal.count;
    struct surge best = {0};

    for (size_t length = 1; length < count; length += length / 2 + 1)
        for (size_t from = 0; from + length <= count; from += length / 8 + 1)
            try_window(search, from, from + length, &best);
    for (double before = 0; best.evidence > before;) {
        before = best.evidence;
        for (size_t to = best.from + 1; to <= count; to++)
            try_window(search, best.from, to, &best);
        for (size_t from = 0; from < best.to; from++)
            try_window(search, from, best.to, &best);
    }
    return best;
}

/* The stretch of the window that lies furthest below the rate. */
static struct surge find_lull(const struct search *search, struct surge window, double rate)
{
    struct surge lull = {window.from, window.from, .evidence = 0};
    size_t from = window.from;

    for (size_t to = from + 1; to <= window.to; to++) {
        struct part part = free_part(search, from, to);
        double lack = rate * part.length - part.value;

        if (lack > lull.evidence)
            lull = (struct surge){from, to, .evidence = lack};
        from = lack > 0 ? from : to;
    }
    return lull;
}

/* Two surges and the lull between them may together have more evidence than either. */
static struct surge without_lulls(const struct search *search, struct surge window)
{
    for (;;) {
        struct part all = free_part(search, 0, search->signal.count),
                    in = free_part(search, window.from, window.to);
        double usual = rate_of((struct part){all.value - in.value, all.length - in.length});
        struct surge lull = find_lull(search, window, usual + MOST_IN_LULL * (rate_of(in) - usual)),
                     side = {0};
        struct part low = free_part(search, lull.from, lull.to),
                    high = {in.value - low.value, in.length - low.length};

        if (low.length <= LEAST_LULL * in.length ||
            log_likelihood(low) + log_likelihood(high) - log_likelihood(in) <=
                LEAST_EVIDENCE / 2.0 * search->signal.quantum)
            return window;
        try_window(search, window.from, lull.from, &side);
        try_window(search, lull.to, window.to, &side);
        if (side.evidence <= LEAST_EVIDENCE * search->signal.quantum)
            return window;
        window = side;
    }
}

/* The rate of the nearest free slots on one side; negative if there are none. */
static double flank_rate(const struct search *search, struct surge surge, bool after)
{
    size_t wanted = (surge.to - surge.from + 1) / 2 + search->signal.count / 100;
    size_t room = after ? search->signal.count - surge.to : surge.from;
    struct part part = {0};

    for (size_t step = 0; step < room && wanted; step++) {
        size_t slot = after ? surge.to + step : surge.from - 1 - step;
        struct part one = free_part(search, slot, slot + 1);

        part = (struct part){part.value + one.value, part.length + one.length};
        wanted -= !search->taken[slot];
    }
    return part.length > 0 ? rate_of(part) : -1;
}

/* Of free stretches as long as the surge. A short slot counts as if it were followed by usual time. */
static double greatest_rise(const struct search *search, struct surge surge, double length, double usual)
{
    size_t slots = surge.to - surge.from;
    double most = 0;

    for (size_t from = 0; from + slots <= search->signal.count; from++) {
        struct part part = free_part(search, from, from + slots);

        most = fmax(most, (part.value - usual * part.length) / fmax(part.length, length));
    }
    return most;
}

/* From neighbouring stretches as long as the surge, so that a drift does not count. Counting is allowed twice
 * its variance, as a few pairs tell little. */
static double extra_deviation(const struct search *search, struct surge surge)
{
    size_t slots = surge.to - surge.from, pairs = 0;
    double variance = 0;

    for (size_t from = 0; from + 2 * slots <= search->signal.count; from += slots / 4 + 1) {
        struct part a = free_part(search, from, from + slots),
                    b = free_part(search, from + slots, from + 2 * slots);

        if (search->takens[from + 2 * slots] != search->takens[from] || a.length <= 0 || b.length <= 0)
            continue;
        variance += pow(rate_of(a) - rate_of(b), 2) -
                    2 * search->signal.quantum * (rate_of(a) / a.length + rate_of(b) / b.length);
        pairs++;
    }
    return variance > 0 ? sqrt(variance / 2 / (double)pairs) : 0;
}

/* At an end of the capture, a warm-up fades away, where a surge stops. */
static bool fades(struct signal signal, struct surge surge, double usual)
{
    size_t edge = (surge.to - surge.from + 2) / 3, margin = signal.count / 50;
    double rise = rate_of(whole_part(signal, surge.from, surge.to)) - usual;
    bool at_start = surge.from <= margin;
    size_t at = at_start ? surge.to : surge.from;
    double before = rate_of(whole_part(signal, at - MIN(at, edge), at));
    double after = rate_of(whole_part(signal, at, MIN(at + edge, signal.count)));

    return (at_start || surge.to + margin >= signal.count) && fabs(before - after) < LEAST_EDGE * rise;
}

/* A ramp or a drift has a neighbourhood that is nearly as high. */
static bool stands_out(const struct search *search, struct surge surge)
{
    struct signal signal = search->signal;
    struct part in = whole_part(signal, surge.from, surge.to);
    double usual = rate_of(free_part(search, 0, signal.count)), rate = rate_of(in);
    double before = flank_rate(search, surge, false), after = flank_rate(search, surge, true);
    double around = fmax(usual, fmax(before, after));

    return rate >= LEAST_RATIO * around && rate - around >= signal.least_rise &&
           !fades(signal, surge, usual) &&
           rate - usual >= LEAST_DEVIATIONS * extra_deviation(search, surge) &&
           rate - usual >= LEAST_LEAD * greatest_rise(search, surge, in.length, usual);
}

static int earliest_first(const void *left, const void *right, void *context)
{
    return ORDER(((const struct surge *)left)->from, ((const struct surge *)right)->from);
}

/* The peak of a surge may be found first, and its shoulders later. */
static void join_neighbours(surge_list *found)
{
    size_t kept = 0;

    array_sort(found, earliest_first, NULL);
    array_each (surge, found) {
        struct surge *last = kept ? &found->items[kept - 1] : NULL;

        if (last && (surge->from - last->to) * 4 <= MIN(last->to - last->from, surge->to - surge->from))
            *last = (struct surge){last->from, surge->to, .evidence = last->evidence + surge->evidence};
        else
            found->items[kept++] = *surge;
    }
    found->count = kept;
}

static double excess_of(const struct search *search, struct surge surge)
{
    struct part in = whole_part(search->signal, surge.from, surge.to);

    return in.value - in.length * rate_of(free_part(search, 0, search->signal.count));
}

/* Takes the windows that counting cannot explain. Returns one that lasts too long, or else an empty one. */
static struct surge take_candidates(struct search *search, surge_list *found)
{
    double length = whole_part(search->signal, 0, search->signal.count).length;

    for (add_up(search); found->count < MOST_CANDIDATES; add_up(search)) {
        struct surge best = best_window(search);

        if (best.evidence <= LEAST_EVIDENCE * search->signal.quantum)
            break;
        best = without_lulls(search, best);
        if (free_part(search, best.from, best.to).length > MOST_SHARE * length)
            return best;
        for (size_t slot = best.from; slot < best.to; slot++)
            search->taken[slot] = true;
        array_push(found, best);
    }
    return (struct surge){0};
}

/* Returns the stretch in which to look again, with its own idea of what is usual. */
static struct surge search_part(struct signal signal, size_t offset, surge_list *surges)
{
    struct search search = {signal, xcalloc(signal.count, sizeof(bool)),
                            xcalloc(signal.count + 1, sizeof(struct part)),
                            xcalloc(signal.count + 1, sizeof(size_t))};
    surge_list found = {0};
    struct surge plateau = take_candidates(&search, &found);
    double length = whole_part(signal, 0, signal.count).length;

    join_neighbours(&found);
    array_each (surge, &found) {
        if (whole_part(signal, surge->from, surge->to).length > MOST_SHARE * length ||
            !stands_out(&search, *surge))
            continue;

        struct surge kept = {surge->from + offset, surge->to + offset, .evidence = surge->evidence};

        array_each (other, &found)
            kept.peers += excess_of(&search, *other) * PEER_RATIO >= excess_of(&search, *surge);
        array_push(surges, kept);
    }
    array_free(&found);
    free(search.taken);
    free(search.sums);
    free(search.takens);
    return plateau;
}

void surges_find(struct signal signal, surge_list *surges)
{
    enum { FEWEST_SLOTS = 4, MOST_PLATEAUS = 3 };
    size_t offset = 0;

    for (int round = 0; round < MOST_PLATEAUS && signal.count >= FEWEST_SLOTS; round++) {
        struct surge plateau = search_part(signal, offset, surges);

        offset += plateau.from;
        signal.values += plateau.from;
        signal.lengths += plateau.from;
        signal.count = plateau.to - plateau.from;
    }
}
