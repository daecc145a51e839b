#include "analysis/locks.h"

#include "analysis/locks/mutexes.h"
#include "profile/goroutines.h"

/* The mutexes of one input, as they become locks. */
struct survey {
    struct locks *locks;
    struct dump dump;
    mutex_list mutexes;
    uint32_t input;
    bool *is_kept; /* for each set of labels; ids make those differ */
    struct tally {
        size_t kept, stuck;
        uint32_t feeders; /* mutexes whose holders wait for this one, and are yet to be counted */
        uint32_t cycle, behind;
    } * tallies;
};

static bool is_kept(const struct survey *survey, uint32_t routine)
{
    uint32_t sample = survey->dump.routines.items[routine].shown.sample;

    return survey->is_kept[survey->dump.result->profile->samples.items[sample].labels];
}

/* The mutex that this one's holder waits for, or NONE. */
static uint32_t next_of(const struct survey *survey, uint32_t mutex)
{
    const struct claim *claim = &survey->mutexes.items[mutex].holder;

    return claim->evidence ? survey->dump.routines.items[claim->routine].mutex : NONE;
}

static struct lock_holder holder_of(const struct dump *dump, struct claim claim)
{
    const struct routine *routine = &dump->routines.items[claim.routine];

    if (!claim.evidence)
        return (struct lock_holder){0};
    return (struct lock_holder){claim.evidence, routine->shown, dump_spot(dump, routine, claim.depth)->place,
                                claim.locked_at};
}

static void add_cycle(struct survey *survey, uint32_t first)
{
    const struct routine *routines = survey->dump.routines.items;
    struct lock_cycle cycle = {.input = survey->input, .is_in_source = true};
    size_t kept_members = 0;

    for (uint32_t at = first; survey->tallies[at].cycle == NONE; at = next_of(survey, at)) {
        struct claim claim = survey->mutexes.items[at].holder;
        uint32_t writer = survey->mutexes.items[next_of(survey, at)].writer;

        survey->tallies[at].cycle = survey->tallies[at].behind = (uint32_t)survey->locks->cycles.count;
        cycle.is_in_source &= claim.evidence == EVIDENCE_SOURCE;
        cycle.stuck += survey->tallies[at].stuck;
        array_push(&cycle.members, holder_of(&survey->dump, claim));
        kept_members += is_kept(survey, claim.routine);
        if (writer != NONE && writer != claim.routine && routines[claim.routine].wish == WANTS_TO_READ) {
            array_push(&cycle.members,
                       holder_of(&survey->dump,
                                 (struct claim){EVIDENCE_QUEUE, writer, .depth = routines[writer].site}));
            kept_members += is_kept(survey, writer);
        }
    }
    cycle.stuck -= MIN(cycle.stuck, kept_members);
    array_push(&survey->locks->cycles, cycle);
}

/* Each mutex leads to at most one other. So what is left, once the loose ends are taken off, is cycles. */
static void follow_holders(struct survey *survey)
{
    struct tally *tallies = survey->tallies;
    index_list ends = {0};

    for (uint32_t i = 0; i < survey->mutexes.count; i++) {
        array_each (waiter, &survey->mutexes.items[i].waiters)
            tallies[i].kept += is_kept(survey, *waiter);
        tallies[i].stuck = tallies[i].kept;
        tallies[i].cycle = tallies[i].behind = NONE;
        if (next_of(survey, i) != NONE)
            tallies[next_of(survey, i)].feeders++;
    }
    for (uint32_t i = 0; i < survey->mutexes.count; i++)
        if (!tallies[i].feeders)
            array_push(&ends, i);
    for (size_t i = 0; i < ends.count; i++) {
        uint32_t end = ends.items[i], next = next_of(survey, end);

        if (next == NONE)
            continue;
        tallies[next].stuck += tallies[end].stuck;
        if (!--tallies[next].feeders)
            array_push(&ends, next);
    }
    /* A cycle shows whole, if the filters keep any goroutine that is stuck in it. */
    for (uint32_t i = 0; i < survey->mutexes.count; i++)
        if (tallies[i].feeders && tallies[i].cycle == NONE && tallies[i].stuck)
            add_cycle(survey, i);
    for (size_t i = ends.count; i-- > 0;)
        if (next_of(survey, ends.items[i]) != NONE)
            tallies[ends.items[i]].behind = tallies[next_of(survey, ends.items[i])].behind;
    array_free(&ends);
}

struct ranked_waiter {
    const struct lock_goroutine *goroutine;
    uint32_t place;
};

static int compare_waiters(const void *left, const void *right, void *context)
{
    const uint32_t *counts = context;
    const struct ranked_waiter *a = left, *b = right;
    int order = ORDER(counts[b->place], counts[a->place]);

    order = order ? order : ORDER(a->place, b->place);
    return order ? order : ORDER(a->goroutine->id, b->goroutine->id);
}

static void list_waiters(const struct survey *survey, const struct mutex *mutex, struct lock *lock)
{
    ARRAY(struct ranked_waiter) ranked = {0};
    uint32_t *counts = xcalloc(mutex->waiters.count, sizeof *counts);
    struct interner places = {0};

    array_each (waiter, &mutex->waiters) {
        const struct lock_goroutine *goroutine = &survey->dump.routines.items[*waiter].shown;
        uintptr_t key[] = {(uintptr_t)goroutine->place.function, (uintptr_t)goroutine->place.line};

        if (!is_kept(survey, *waiter))
            continue;
        array_push(&ranked, (struct ranked_waiter){goroutine, intern(&places, key, sizeof key)});
        counts[array_last(&ranked).place]++;
        lock->minutes = MAX(lock->minutes, goroutine->minutes);
    }
    array_sort(&ranked, compare_waiters, counts);
    array_each (waiter, &ranked)
        array_push(&lock->waiters, *waiter->goroutine);
    array_free(&ranked);
    intern_free(&places);
    free(counts);
}

static void add_locks(struct survey *survey)
{
    for (uint32_t i = 0; i < survey->mutexes.count; i++) {
        const struct mutex *mutex = &survey->mutexes.items[i];
        const struct tally *tally = &survey->tallies[i];
        struct lock lock = {mutex->address,
                            survey->input,
                            .holder = holder_of(&survey->dump, mutex->holder),
                            .is_judged = mutex->is_judged,
                            .rivals = mutex->rivals,
                            .stuck = tally->stuck,
                            .cycle = tally->cycle,
                            .behind = tally->behind};

        if (!tally->kept && tally->cycle == NONE)
            continue;
        list_waiters(survey, mutex, &lock);
        array_push(&survey->locks->items, lock);
    }
}

static int compare_cycles(const void *left, const void *right, void *context)
{
    const struct lock_cycle *all = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = ORDER(all[b].stuck, all[a].stuck);

    return order ? order : ORDER(a, b);
}

static int compare_locks(const void *left, const void *right, void *context)
{
    const struct lock *a = left, *b = right;
    int order = ORDER(a->cycle, b->cycle);

    order = order ? order : ORDER(b->waiters.count, a->waiters.count);
    order = order ? order : ORDER(a->input, b->input);
    return order ? order : ORDER(a->address, b->address);
}

static void sort_locks(struct locks *locks)
{
    uint32_t count = (uint32_t)locks->cycles.count, *order = indices_new(count), *rank = indices_new(count);
    struct lock_cycle *sorted = xcalloc(count, sizeof *sorted);

    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    sort_items(order, count, sizeof *order, compare_cycles, locks->cycles.items);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = locks->cycles.items[order[i]];
        rank[order[i]] = i;
    }
    for (uint32_t i = 0; i < count; i++)
        locks->cycles.items[i] = sorted[i];
    array_each (lock, &locks->items) {
        lock->cycle = lock->cycle == NONE ? NONE : rank[lock->cycle];
        lock->behind = lock->behind == NONE ? NONE : rank[lock->behind];
    }
    array_sort(&locks->items, compare_locks, NULL);
    free(order);
    free(rank);
    free(sorted);
}

static void survey_input(struct survey *survey, const index_list *samples)
{
    dump_read(&survey->dump, samples);
    survey->mutexes = mutexes_gather(&survey->dump);
    survey->tallies = xcalloc(survey->mutexes.count, sizeof *survey->tallies);
    mutexes_find_holders(&survey->mutexes, &survey->dump);
    follow_holders(survey);
    add_locks(survey);
    free(survey->tallies);
    mutexes_free(&survey->mutexes);
}

bool locks_gather(struct locks *locks, const struct result *result, const struct progress *progress,
                  struct error *err)
{
    const struct profile *profile = result->profile;

    *locks = (struct locks){0};
    if (!profile_has_goroutine_ids(profile))
        return true;

    struct survey survey = {locks, .is_kept = xcalloc(intern_count(&profile->label_sets), sizeof(bool))};
    index_list *samples = xcalloc(profile->inputs.count, sizeof *samples);
    bool ok = true;

    array_each (row, &result->rows)
        survey.is_kept[row->labels] = true;
    for (uint32_t i = 0; i < profile->samples.count; i++)
        array_push(&samples[profile->samples.items[i].input], i);
    dump_init(&survey.dump, result);
    for (; survey.input < profile->inputs.count; survey.input++) {
        ok = ok && progress_step(progress, "Following locks", survey.input, profile->inputs.count, err);
        if (ok && result_side(result, survey.input) == SIDE_NEW)
            survey_input(&survey, &samples[survey.input]);
        array_free(&samples[survey.input]);
    }
    dump_free(&survey.dump);
    free(survey.is_kept);
    free(samples);
    sort_locks(locks);
    if (!ok)
        locks_free(locks);
    return ok;
}

void locks_free(struct locks *locks)
{
    array_each (lock, &locks->items)
        array_free(&lock->waiters);
    array_each (cycle, &locks->cycles)
        array_free(&cycle->members);
    array_free(&locks->items);
    array_free(&locks->cycles);
}
