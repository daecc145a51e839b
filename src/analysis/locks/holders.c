/* The evidence that a goroutine holds a mutex. Where it is in doubt, nobody does. */
#include "analysis/locks/mutexes.h"

/* Frames to look at in all. The mutexes with the most waiters get their turn first. */
#define MOST_STEPS 30000000

struct bystanders {
    size_t all, active;
};

struct inquest {
    const struct dump *dump;
    const struct mutex *mutex, *all;
    uint32_t index;
    struct bystanders bystanders;
    bool *matters;     /* for each spot: it may be evidence for this mutex */
    uint32_t *passers; /* for each spot, how many of the mutex's waiters are in it, up the stack */
};

static bool is_waiter(const struct inquest *inquest, const struct routine *routine)
{
    return routine->mutex == inquest->index;
}

/* Whether the receiver is known, and is not the one with this mutex. */
static bool is_other_value(const struct mutex *mutex, uint64_t receiver)
{
    return receiver && mutex->owner && receiver != mutex->owner;
}

/* Whether a function nearer the leaf has given up its caller's lock. */
static bool is_released_below(const struct dump *dump, const struct routine *routine, size_t depth,
                              const struct lock_call *held)
{
    for (size_t below = routine->site; below < depth; below++) {
        const struct go_reading *source = dump_source(dump, dump_spot(dump, routine, below));

        for (size_t i = 0; source && i < source->calls.count; i++)
            if (source->calls.items[i].is_release && lock_calls_match(&source->calls.items[i], held))
                return true;
    }
    return false;
}

/* A waiter may well hold another mutex of the same kind: from.mu while it waits for to.mu. */
static bool locks_twice(const struct dump *dump, const struct routine *routine, size_t depth,
                        const struct lock_call *held)
{
    const struct spot *spot = dump_spot(dump, routine, depth),
                      *site = dump_spot(dump, routine, routine->site);
    const struct go_reading *source = dump_source(dump, site);

    if (!source || !source->is_locking || !lock_calls_match(held, &source->awaited))
        return false;
    if (depth == routine->site)
        return held->text == source->awaited.text;
    return spot->function != site->function || !held->is_passed;
}

static const struct lock_call *find_held(const struct inquest *inquest, const struct routine *routine,
                                         size_t depth, const struct lock_call *awaited)
{
    const struct dump *dump = inquest->dump;

    array_each (call, &dump_spot(dump, routine, depth)->source.calls)
        if (!call->is_release && call->is_read == (inquest->mutex->writer != NONE) &&
            lock_calls_match(call, awaited) &&
            !(call->of_receiver && is_other_value(inquest->mutex, dump_receiver(dump, routine, depth))) &&
            !is_released_below(dump, routine, depth, call) &&
            (!is_waiter(inquest, routine) || locks_twice(dump, routine, depth, call)))
            return call;
    return NULL;
}

/* In a.Transfer(b), a goroutine that waits for b's mutex has probably taken a's. */
static bool waits_for_second(const struct inquest *inquest, const struct routine *routine)
{
    uint64_t owner = inquest->mutex->owner;
    uint64_t awaited = routine->mutex == NONE ? 0 : inquest->all[routine->mutex].owner;

    return owner && awaited && awaited != owner &&
           dump_argument(inquest->dump, routine, routine->site, 0) == owner &&
           dump_has_argument(inquest->dump, routine, routine->site, awaited);
}

/* What one frame says, set against one line where others wait. */
static struct claim weigh_frame(const struct inquest *inquest, const struct routine *routine, size_t depth,
                                const struct routine *waiter)
{
    const struct dump *dump = inquest->dump;
    const struct mutex *mutex = inquest->mutex;
    const struct spot *spot = dump_spot(dump, routine, depth), *site = dump_spot(dump, waiter, waiter->site);
    const struct go_reading *awaited = dump_source(dump, site);
    struct claim claim = {.depth = depth};

    if (awaited && awaited->is_locking && dump_source(dump, spot)) {
        const struct lock_call *call = find_held(inquest, routine, depth, &awaited->awaited);

        if (call)
            claim = (struct claim){EVIDENCE_SOURCE, .depth = depth, call->line, .is_shared = call->is_read};
        return claim;
    }
    /* Only one goroutine can hold it, so it is not held in a line that several waiters have come through. */
    if (inquest->passers[spot - dump->spots.items] > 1 && mutex->writer == NONE)
        return claim;
    if ((is_waiter(inquest, routine) && depth == routine->site) ||
        (spot->type == site->type && is_other_value(mutex, dump_receiver(dump, routine, depth))))
        return claim;
    if (spot->function == site->function) {
        if (spot->place.line > site->place.line && (waiter->wish == WANTS_TO_READ) == (mutex->writer != NONE))
            claim = (struct claim){EVIDENCE_FURTHER, .depth = depth, site->place.line};
        else if (spot == site && depth == routine->site && waits_for_second(inquest, routine))
            claim.evidence = EVIDENCE_RECEIVER;
    } else if (spot->type != NONE && spot->type == site->type && depth >= routine->site + !!routine->wish) {
        uint64_t receiver = dump_receiver(dump, routine, depth);

        if (receiver && (receiver == mutex->owner || receiver == mutex->address))
            claim.evidence = EVIDENCE_RECEIVER;
        else if (!receiver || !mutex->address || mutex->address - receiver < LARGEST_OWNER)
            claim.evidence = EVIDENCE_TYPE;
    }
    return claim;
}

/* Go prints too few receivers for a known one to outweigh an unknown one of the same type. */
static int strength_of(const struct claim *claim)
{
    return claim->evidence <= EVIDENCE_RECEIVER ? claim->evidence != EVIDENCE_NONE
                                                : 2 * (int)claim->evidence + claim->is_bound;
}

static struct claim weigh_routine(const struct inquest *inquest, uint32_t index)
{
    const struct dump *dump = inquest->dump;
    const struct mutex *mutex = inquest->mutex;
    const struct routine *routine = &dump->routines.items[index];
    struct claim best = {0};

    for (size_t depth = routine->site; depth < routine->depth && !routine->is_in_cond; depth++) {
        if (!inquest->matters[dump->stacks.items[routine->first_spot + depth]])
            continue;
        array_each (site, &mutex->sites) {
            struct claim claim = weigh_frame(inquest, routine, depth, &dump->routines.items[*site]);

            claim.is_bound = claim.evidence && (dump_has_argument(dump, routine, depth, mutex->address) ||
                                                dump_has_argument(dump, routine, depth, mutex->owner));
            if (strength_of(&claim) > strength_of(&best))
                best = claim;
        }
    }
    best.routine = index;
    return best;
}

/* The strongest claim of a group, and how many are as strong. */
struct field {
    struct claim best;
    size_t count;
};

/* Every claim to one mutex. */
struct hearing {
    struct field others, waiters; /* the second is of those that wait for it themselves */
    size_t claims, active;        /* of the others */
    enum lock_evidence unblocked; /* the best of a goroutine that waits for no mutex */
};

static void enter(struct field *field, struct claim claim)
{
    int order = strength_of(&claim) - strength_of(&field->best);

    if (order > 0)
        *field = (struct field){claim, 1};
    else if (order == 0)
        field->count++;
}

/* Busy, or soon to be; not parked in a loop that waits for work. */
static bool is_active(const struct routine *routine)
{
    const char *state = routine->shown.state;

    return text_starts_with(state, "run") || text_equal(state, "sleep") || text_equal(state, "syscall");
}

static struct hearing hear_claims(const struct inquest *inquest)
{
    struct hearing hearing = {0};

    for (uint32_t i = 0; i < inquest->dump->routines.count; i++) {
        const struct routine *routine = &inquest->dump->routines.items[i];
        struct claim claim = weigh_routine(inquest, i);

        if (!claim.evidence)
            continue;
        enter(is_waiter(inquest, routine) ? &hearing.waiters : &hearing.others, claim);
        hearing.claims += !is_waiter(inquest, routine);
        hearing.active += is_active(routine);
        if (!routine->is_blocked)
            hearing.unblocked = MAX(hearing.unblocked, claim.evidence);
    }
    return hearing;
}

/* Goroutines in the user's code that might hold a mutex unseen. Neither main nor the dump's writer counts. */
static struct bystanders count_bystanders(const struct dump *dump)
{
    struct bystanders bystanders = {0};

    array_each (routine, &dump->routines) {
        const struct spot *own = NULL;

        for (size_t depth = 0; !own && depth < routine->depth; depth++)
            own = dump_spot(dump, routine, depth)->is_own ? dump_spot(dump, routine, depth) : NULL;
        if (!own || routine->is_blocked || routine->is_dumping ||
            text_equal(own->place.function, "main.main"))
            continue;
        bystanders.all++;
        bystanders.active += is_active(routine) && !dump_source(dump, own);
    }
    return bystanders;
}

/* That a goroutine waits for itself is the last thing to believe. */
static bool holds_what_it_awaits(const struct inquest *inquest, const struct hearing *hearing)
{
    struct claim claim = hearing->waiters.best;

    if (!claim.evidence || hearing->active || hearing->others.best.evidence >= EVIDENCE_FURTHER ||
        (hearing->waiters.count > 1 && !claim.is_shared))
        return false;

    const struct routine *routine = &inquest->dump->routines.items[claim.routine];
    /* Any other holder of a receiver's mutex would be in one of its methods, and so have a claim. */
    bool is_nested_method =
        claim.depth > routine->site && dump_spot(inquest->dump, routine, claim.depth)->type != NONE;

    return claim.evidence == EVIDENCE_SOURCE ||
           (!hearing->others.count &&
            (!inquest->bystanders.all || (claim.evidence == EVIDENCE_FURTHER && is_nested_method)));
}

/* A holder that waits for a mutex too may close a cycle, so a lesser doubt is enough to name none. */
static bool is_doubtful(const struct inquest *inquest, const struct hearing *hearing)
{
    struct claim claim = hearing->others.best;
    const struct routine *routine = &inquest->dump->routines.items[claim.routine];

    if (!routine->is_blocked)
        return false;
    if (hearing->unblocked >= claim.evidence)
        return true;
    if (claim.evidence == EVIDENCE_SOURCE || routine->shown.minutes)
        return false;
    /* It may be past an Unlock. A false cycle of those that lock in turn takes two unseen holders. */
    return hearing->active || (claim.depth == routine->site && inquest->bystanders.active >= 2);
}

static void find_holder(const struct inquest *inquest, struct mutex *mutex)
{
    struct hearing hearing = hear_claims(inquest);

    if (holds_what_it_awaits(inquest, &hearing))
        mutex->holder = hearing.waiters.best;
    else if (hearing.others.count == 1 && !is_doubtful(inquest, &hearing))
        mutex->holder = hearing.others.best;
    else
        mutex->rivals = hearing.others.count == 1 ? hearing.claims : hearing.others.count;
}

static void mark_spots(const struct inquest *inquest)
{
    const struct dump *dump = inquest->dump;

    for (size_t i = 0; i < dump->spots.count; i++) {
        const struct spot *spot = &dump->spots.items[i];

        inquest->matters[i] = spot->source.calls.count > 0;
        array_each (waiter, &inquest->mutex->sites) {
            const struct routine *routine = &dump->routines.items[*waiter];
            const struct spot *site = dump_spot(dump, routine, routine->site);

            inquest->matters[i] |=
                spot->function == site->function || (spot->type != NONE && spot->type == site->type);
        }
    }
}

static size_t count_steps(const struct inquest *inquest)
{
    size_t steps = 0;

    array_each (spot, &inquest->dump->stacks)
        steps += inquest->matters[*spot] ? inquest->mutex->sites.count : 1;
    return steps;
}

static void count_passers(const struct inquest *inquest, bool clear)
{
    const struct dump *dump = inquest->dump;

    array_each (waiter, &inquest->mutex->waiters) {
        const struct routine *routine = &dump->routines.items[*waiter];

        for (size_t depth = routine->site; depth < routine->depth; depth++) {
            uint32_t *count = &inquest->passers[dump->stacks.items[routine->first_spot + depth]];

            *count = clear ? 0 : *count + 1;
        }
    }
}

static void withdraw(struct mutex *mutex)
{
    mutex->holder = (struct claim){0};
    mutex->rivals = 1;
}

/* One Lock takes one mutex. If it is the evidence for several, it goes to the one that its arguments name. */
static void drop_double_claims(mutex_list *mutexes)
{
    struct interner calls = {0};
    uint32_t *uses = xcalloc(mutexes->count, sizeof *uses);

    for (int pass = 0; pass < 2; pass++) {
        array_each (mutex, mutexes) {
            struct claim *claim = &mutex->holder;
            uint32_t key[] = {claim->routine, (uint32_t)claim->depth, (uint32_t)claim->locked_at};

            if (claim->evidence && !pass)
                uses[intern(&calls, key, sizeof key)]++;
            else if (claim->evidence && uses[intern(&calls, key, sizeof key)] > 1 && !claim->is_bound)
                withdraw(mutex);
        }
    }
    intern_free(&calls);
    free(uses);
}

static int compare_waiters(const void *left, const void *right, void *context)
{
    const struct mutex *all = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = ORDER(all[b].waiters.count, all[a].waiters.count);

    return order ? order : ORDER(a, b);
}

void mutexes_find_holders(mutex_list *mutexes, const struct dump *dump)
{
    struct inquest inquest = {.dump = dump,
                              .all = mutexes->items,
                              .bystanders = count_bystanders(dump),
                              .matters = xcalloc(dump->spots.count, sizeof(bool)),
                              .passers = xcalloc(dump->spots.count, sizeof(uint32_t))};

    index_list order = {0};
    size_t steps = 0;

    for (uint32_t i = 0; i < mutexes->count && !dump->is_mixed; i++)
        if (mutexes->items[i].waiters.count && !mutexes->items[i].is_blurred)
            array_push(&order, i);
    array_sort(&order, compare_waiters, mutexes->items);
    array_each (index, &order) {
        struct mutex *mutex = &mutexes->items[*index];

        inquest.mutex = mutex;
        inquest.index = *index;
        if ((steps += dump->spots.count * mutex->sites.count) > MOST_STEPS)
            break;
        mark_spots(&inquest);
        if ((steps += count_steps(&inquest)) > MOST_STEPS)
            break;
        mutex->is_judged = true;
        count_passers(&inquest, false);
        find_holder(&inquest, mutex);
        count_passers(&inquest, true);
    }
    drop_double_claims(mutexes);
    /* A mutex that has just changed hands is not held by one that sleeps on another. */
    array_each (mutex, mutexes)
        if (mutex->is_moving && mutex->holder.evidence &&
            dump->routines.items[mutex->holder.routine].is_blocked)
            withdraw(mutex);
    array_free(&order);
    free(inquest.matters);
    free(inquest.passers);
}
