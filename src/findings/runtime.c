#include "findings/evidence.h"
#include "findings/waste.h"
#include "symbol/names.h"

#define GO_ALLOCATOR "runtime.mallocgc* runtime.newobject "
#define GO_HANDOVERS                                                                                         \
    "runtime.chansend* runtime.chanrecv* runtime.selectgo runtime.newproc runtime.Gosched sync.(*Cond).* "
#define SHORTER_LOCKS "Hold the lock for less, or split it."

/* An own function drives a burden if it has this much of what causes it. */
#define DRIVING_SHARE 0.2
/* Less waiting than a second, or than this much of the capture's length, is the usual. */
#define LEAST_WAITING 0.1

static const struct burden {
    enum measure measure;
    double least;     /* the share, in percent, from which it is above the usual */
    const char *what; /* begins a sentence */
    struct sign cost;

    /* With an own function that drives it. */
    struct sign cause; /* unless that is the cost itself */
    const char *cause_name;
    double least_cause; /* the share of the whole that this function's part must have */
    const char *summary, *advice;

    /* Without one; NULL to be silent. */
    const char *bare_summary, *next_step;
} burdens[] = {
    {MEASURE_CPU, 30, "Allocating and collecting take",
     .cost = {GO_ALLOCATOR "runtime.gcBgMarkWorker runtime.bgsweep runtime.bgscavenge runtime.wbBufFlush",
              .through = "*"},
     .cause = {GO_ALLOCATOR, .through = "*"}, .cause_name = "the allocating", .least_cause = 2,
     .summary = "keeps the garbage collector busy",
     .advice = "Allocate less there, or raise GOGC if memory allows.",
     .bare_summary = "collects garbage above the usual",
     .next_step = "An allocs profile shows who allocates; or raise GOGC if memory allows."},
    /* A service with little to do is mostly in the scheduler, so only its own calls can make a finding. */
    {MEASURE_CPU, 25, "Switching goroutines takes",
     .cost = {GO_HANDOVERS "runtime.mcall runtime.schedule", .through = "*"},
     .cause = {.frames = GO_HANDOVERS}, .cause_name = "the starting and waking", .least_cause = 4,
     .summary = "keeps the scheduler busy", .advice = "Hand over work in larger batches."},
    {MEASURE_CPU, 5, "Contended locks take",
     .cost = {"*sync.(*Mutex).lockSlow *sync.(*Mutex).unlockSlow sync.runtime_SemacquireRWMutex* "
              "sync.runtime_SemacquireMutex sync.(*RWMutex).rUnlockSlow *__lll_lock_wait* *__lll_lock_wake* "
              "*__lll_unlock_wake *ObjectMonitor::enter *Mutex::lock_contended",
              .through = "*"},
     .least_cause = 3, .summary = "contends for a lock", .advice = SHORTER_LOCKS},
    {MEASURE_CPU, 20, "The JVM's collector takes",
     .cost = {.frames = "*GCTaskThread::run *GangWorker::run WorkerThread::run libjvm.so.WorkerThread::run "
                        "*ConcurrentGCThread::run *VM_GenCollectForAllocation::doit"},
     .bare_summary = "collects garbage above the usual",
     .next_step = "An allocation profile shows who allocates; or give it a larger heap."},
    {MEASURE_CPU, 20, "V8's collector takes", .cost = {.frames = "(garbage*"},
     .bare_summary = "runs more than is usual",
     .next_step = "A sampling heap profile shows who allocates; or raise --max-semi-space-size."},
    /* A mutex profile charges the wait to the one who unlocks, and a block profile to the one who waits. */
    {MEASURE_DELAY, 50, "Waiting for locks takes",
     .cost = {"sync.(*Mutex).Unlock sync.(*RWMutex).Unlock sync.(*RWMutex).RUnlock", .through = "*"},
     .least_cause = 25, .summary = "holds a lock that others wait for", .advice = SHORTER_LOCKS},
    {MEASURE_DELAY, 10, "Waiting for locks takes",
     .cost = {"sync.(*Mutex).Lock sync.(*RWMutex).Lock sync.(*RWMutex).RLock", .through = "*"},
     .least_cause = 10, .summary = "waits for a lock", .advice = "A mutex profile shows who holds it."},
};

/* Each burden has two signs. */
static uint32_t cost_sign(const struct burden *burden)
{
    return 2 * (uint32_t)(burden - burdens);
}

static uint32_t cause_sign(const struct burden *burden)
{
    return cost_sign(burden) + (burden->cause.frames != NULL);
}

static bool waits_long(const struct result *result, double value)
{
    double nanos = value * result->profile->types.items[result->type].nanos;

    return nanos >= MAX(1e9, LEAST_WAITING * result_duration(result, SIDE_NEW));
}

static bool drives(const struct evidence *evidence, const struct burden *burden, const struct charge *charge)
{
    return charge->sign == cause_sign(burden) && charge->is_own &&
           charge->value >= DRIVING_SHARE * evidence->totals[charge->sign] &&
           evidence_shows(evidence, charge->value, burden->least_cause / 100);
}

static char *describe_drivers(const struct evidence *evidence, const struct burden *burden,
                              const struct charge *first)
{
    double caused = evidence->totals[first->sign];
    text_buffer detail = {0};

    text_addf(&detail, "%s %s, and it accounts for %.0f%% of %s", burden->what,
              evidence_amount(evidence, evidence->totals[cost_sign(burden)]).text,
              100 * first->value / caused, burden->cause_name ? burden->cause_name : "that");
    array_each (other, &evidence->charges) {
        if (other == first || !drives(evidence, burden, other))
            continue;

        char *name = name_shorten(result_function(evidence->result, other->node), SHORTEN_PARAMETERS);

        text_addf(&detail, ", %s for %.0f%%", name, 100 * other->value / caused);
        free(name);
    }
    text_addf(&detail, ". %s", burden->advice);
    return text_take(&detail);
}

static void judge(const struct inspection *inspection, const struct evidence *evidence,
                  const struct burden *burden)
{
    double cost = evidence->totals[cost_sign(burden)], explained = 0;

    if (!evidence_shows(evidence, cost, burden->least / 100) ||
        (burden->measure == MEASURE_DELAY && !waits_long(evidence->result, cost)))
        return;
    array_each (charge, &evidence->charges) {
        if (!burden->summary || charge->sign != cause_sign(burden) || !charge->is_own)
            continue;
        /* The waste is why it allocates or starts goroutines, so this would only say it again. */
        if (burden->cause.frames &&
            waste_is_reported(inspection->findings, result_function(evidence->result, charge->node), "")) {
            explained += charge->value;
        } else if (drives(evidence, burden, charge)) {
            evidence_report(evidence, inspection, FINDING_RUNTIME, charge->node, charge->value,
                            burden->summary)
                ->detail = describe_drivers(evidence, burden, charge);
            return;
        }
    }
    if (explained > DRIVING_SHARE * evidence->totals[cause_sign(burden)])
        return;
    array_each (charge, &evidence->charges) {
        if (burden->bare_summary && charge->sign == cost_sign(burden) && !charge->is_own) {
            evidence_report(evidence, inspection, FINDING_RUNTIME, charge->node, cost, burden->bare_summary)
                ->detail =
                xformat("%s %s. %s", burden->what, evidence_amount(evidence, cost).text, burden->next_step);
            return;
        }
    }
}

bool runtime_inspect(const struct inspection *inspection, struct error *err)
{
    static const enum measure measures[] = {MEASURE_CPU, MEASURE_DELAY};
    const struct sign *signs[2 * COUNT_OF(burdens)];
    bool ok = true;

    for (size_t i = 0; i < COUNT_OF(burdens); i++) {
        signs[2 * i] = &burdens[i].cost;
        signs[2 * i + 1] = &burdens[i].cause;
    }
    for (size_t m = 0; ok && m < COUNT_OF(measures); m++) {
        struct evidence evidence;

        ok = evidence_gather(&evidence, inspection, measures[m], signs, COUNT_OF(signs), err);
        for (size_t i = 0; evidence.result && i < COUNT_OF(burdens); i++)
            if (burdens[i].measure == measures[m])
                judge(inspection, &evidence, &burdens[i]);
        evidence_free(&evidence);
    }
    return ok;
}
