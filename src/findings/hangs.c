/* Findings among goroutines: deadlocks, queues behind one holder, and senders that nobody hears. */
#include "analysis/locks.h"
#include "base/path.h"
#include "findings/finding.h"
#include "profile/goroutines.h"

#define MOST_OF_A_KIND 3
/* Without the length of their wait, only a great number of senders is a sign. */
#define FEWEST_IN_A_PILE 100

/* A dump is one moment, at which a few always wait. */
static bool is_crowd(const struct result *result, int64_t waiters)
{
    int64_t all = result->whole.of[SIDE_NEW];

    return (waiters >= 10 && waiters >= all / 10) || (waiters >= 3 && waiters > all / 2);
}

static struct finding *add_at(const struct inspection *inspection, enum finding_kind kind,
                              const struct result *result, struct lock_place place, size_t goroutines)
{
    size_t count = 0;

    array_each (known, inspection->findings) { /* each value of a type may be stuck alike */
        if (known->kind == kind && known->name && text_equal(known->name, place.function) &&
            known->line == place.line) {
            known->share = MIN(known->share + (double)goroutines / (double)result->whole.of[SIDE_NEW], 1);
            return NULL;
        }
        count += known->kind == kind;
    }
    if (count == MOST_OF_A_KIND)
        return NULL;

    struct finding *finding = inspection_add(inspection, kind, result, NONE);

    finding->name = xstrdup(place.function);
    finding->file = xstrdup(place.file);
    finding->line = place.line;
    finding->share = MIN((double)goroutines / (double)result->whole.of[SIDE_NEW], 1);
    finding->command = xstrdup("locks");
    return finding;
}

static void add_deadlock(const struct inspection *inspection, const struct result *result,
                         const struct lock_cycle *cycle)
{
    const struct lock_holder *members = cycle->members.items;
    size_t count = cycle->members.count;
    struct finding *finding =
        add_at(inspection, FINDING_DEADLOCK, result, members->held_in, count + cycle->stuck);
    bool has_reader = false;
    text_buffer detail = {0};

    if (!finding)
        return;
    array_each (member, &cycle->members) {
        has_reader |= member->evidence == EVIDENCE_QUEUE;
        text_addf(&detail, "%s %lld %s at %s:%d", detail.count ? "; goroutine" : "Goroutine",
                  (long long)member->goroutine.id,
                  member->evidence == EVIDENCE_QUEUE ? "waits to write, and so keeps readers out,"
                                                     : "has a mutex and asks for one",
                  path_base(member->held_in.file), member->held_in.line);
    }
    if (cycle->stuck)
        text_addf(&detail, "; %zu more %s stuck behind", cycle->stuck, cycle->stuck == 1 ? "is" : "are");
    text_add(&detail, count == 1   ? ". A Go mutex cannot be locked twice."
                      : has_reader ? ". A reader must not take its lock again."
                                   : ". Take the locks in one order everywhere.");
    finding->detail = text_take(&detail);
    if (count == 1)
        finding->summary = xstrdup("likely deadlocks with itself");
    else if (text_equal(members[1].held_in.function, finding->name))
        finding->summary = xstrdup("likely deadlocks with another call of it");
    else
        finding->summary = xformat("likely deadlocks with %s%s", members[1].held_in.function,
                                   count > 2 ? " and others" : "");
}

static void add_queue(const struct inspection *inspection, const struct result *result,
                      const struct lock *lock)
{
    const struct lock_holder *holder = &lock->holder;
    bool is_held = holder->evidence != EVIDENCE_NONE;
    bool is_long = is_crowd(result, (int64_t)lock->stuck);

    if (lock->behind != NONE || !lock->waiters.count || !(is_long || lock->minutes))
        return;

    struct finding *finding = add_at(inspection, FINDING_RUNTIME, result,
                                     is_held ? holder->held_in : lock->waiters.items[0].place, lock->stuck);
    text_buffer detail = {0};

    if (!finding)
        return;
    text_addf(&detail, "%zu goroutine%s", lock->stuck, lock->stuck == 1 ? " waits" : "s wait");
    if (lock->minutes)
        text_addf(&detail, ", for up to %lld min", (long long)lock->minutes);
    if (is_held)
        text_addf(&detail,
                  ", while goroutine %lld is in [%s]. Hold the lock for less, and not while waiting.",
                  (long long)holder->goroutine.id, holder->goroutine.state);
    else
        text_add(&detail, lock->minutes && !lock->rivals
                              ? ". The dump shows no holder: look for a return that skips the Unlock."
                              : ". The dump does not tell who holds it; a mutex profile would.");
    finding->detail = text_take(&detail);
    finding->summary = xstrdup(is_held ? "likely holds a mutex that others wait for" : "waits for a mutex");
}

/* The goroutines at one line that wait to send, or on a nil channel. Idle workers wait to receive. */
struct unheard {
    int64_t all, for_minutes;
};

static void count_unheard(struct unheard *counts, const struct result *result, const struct row *row,
                          const index_list *frames)
{
    const struct profile *profile = result->profile;
    struct label_set labels = profile_labels(profile, row->labels);
    bool has_waited = false, is_unheard = false;
    uint32_t own = NONE;

    array_each (label, &labels) {
        const char *key = profile_string(profile, label->key);

        has_waited |= text_equal(key, WAITED_LABEL) && label->number > 0;
        if (text_equal(key, STATE_LABEL) && label->text != NONE)
            is_unheard = text_starts_with(profile_string(profile, label->text), "chan send") ||
                         strstr(profile_string(profile, label->text), "nil chan");
    }
    array_each (step, frames) { /* only a dump has states, and only a profile the runtime's frames */
        own = result->nodes.items[frame_node(*step)].is_own ? frame_node(*step) : own;
        is_unheard |= text_equal(result_function(result, frame_node(*step)), "runtime.chansend1");
    }
    if (is_unheard && own != NONE) {
        counts[own].all += row->value.of[SIDE_NEW];
        counts[own].for_minutes += has_waited ? row->value.of[SIDE_NEW] : 0;
    }
}

static bool is_growing(const finding_list *findings, const char *function)
{
    array_each (finding, findings)
        if (finding->kind == FINDING_GROWTH && finding->name && text_equal(finding->name, function))
            return true;
    return false;
}

static void add_unheard(const struct inspection *inspection, const struct result *result, uint32_t node,
                        struct unheard count)
{
    int64_t all = result->whole.of[SIDE_NEW];
    bool is_stuck = is_crowd(result, count.for_minutes);

    if (!is_stuck && (count.all < FEWEST_IN_A_PILE || count.all <= all / 2 ||
                      is_growing(inspection->findings, result_function(result, node))))
        return;

    struct finding *finding = inspection_add(inspection, FINDING_RUNTIME, result, node);
    long long shown = is_stuck ? count.for_minutes : count.all;

    finding->share = MIN((double)shown / (double)all, 1);
    finding->summary =
        xstrdup(is_stuck ? "leaves goroutines stuck on a channel" : "has goroutines piled up at a channel");
    finding->detail = xformat(
        is_stuck ? "%lld have waited for a minute or more. Look for a receiver that is stuck or has "
                   "left, as after a timeout."
                 : "%lld wait there. That is a leak if the receiver has left, as after a timeout, and "
                   "a backlog if it is slow: a later capture tells which.",
        shown);
    finding->command = inspection_command(inspection, result, "traces", finding->name);
}

static void inspect_channels(const struct inspection *inspection, const struct result *result)
{
    struct unheard *counts = xcalloc(result->nodes.count + 1, sizeof *counts);
    struct walk walk = {0};

    array_each (row, &result->rows) {
        result_walk(result, row, &walk);
        count_unheard(counts, result, row, &walk.frames);
    }
    for (uint32_t node = 0; node < result->nodes.count; node++)
        add_unheard(inspection, result, node, counts[node]);
    walk_free(&walk);
    free(counts);
}

bool hangs_inspect(const struct inspection *inspection, struct error *err)
{
    const struct profile *profile = inspection->cache->profile;
    bool is_dump = profile_has_goroutine_ids(profile);
    struct result *result;
    struct locks locks = {0};

    if (!is_dump && !profile_type_is(profile, 0, TYPE_GOROUTINES))
        return true;
    if (!inspection_run(inspection, 0, &result, err))
        return false;

    bool ok = !is_dump || locks_gather(&locks, result, inspection->cache->progress, err);

    if (ok) {
        array_each (cycle, &locks.cycles)
            add_deadlock(inspection, result, cycle);
        array_each (lock, &locks.items)
            add_queue(inspection, result, lock);
        inspect_channels(inspection, result);
    }
    locks_free(&locks);
    result_release(result);
    return ok;
}
