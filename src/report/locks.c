/* locks: the awaited mutexes of a goroutine dump, with their likely holders. */
#include "report/locks.h"

#include <inttypes.h>
#include <math.h>

#include "profile/goroutines.h"
#include "report/sheet.h"

#define IDS_SPELLED 3

char *locks_summary(const struct locks *locks, const struct result *result)
{
    size_t stuck = 0, waiters = 0, cycles = locks->cycles.count, count = locks->items.count;

    array_each (cycle, &locks->cycles)
        stuck += cycle->stuck;
    array_each (lock, &locks->items)
        waiters += lock->waiters.count;
    if (cycles && !stuck)
        return xformat("%zu likely deadlock%s", cycles, text_plural(cycles));
    if (cycles)
        return xformat("%zu likely deadlock%s, with %zu more goroutine%s stuck behind", cycles,
                       text_plural(cycles), stuck, text_plural(stuck));
    if (count)
        return xformat("%zu goroutine%s waiting for %zu mutex%s; no cycle found", waiters,
                       text_plural(waiters), count, count == 1 ? "" : "es");
    return xformat("No goroutine%s waits for a mutex",
                   result->kept.of[SIDE_NEW] < result->whole.of[SIDE_NEW] ? " that the filters keep" : "");
}

char *locks_name(const struct lock *lock)
{
    return lock->address ? xformat("mutex 0x%" PRIx64, lock->address) : xstrdup("mutex (no address)");
}

char *locks_evidence(const struct lock *lock)
{
    const struct lock_holder *holder = &lock->holder;

    switch (holder->evidence) {
    case EVIDENCE_SOURCE:
        return xformat("is past the Lock in line %" PRId32 ", with no Unlock", holder->locked_at);
    case EVIDENCE_FURTHER:
        return xformat("is past line %" PRId32 ", where others wait for it", holder->locked_at);
    case EVIDENCE_RECEIVER:
        return xstrdup(go_receiver_length(holder->held_in.function)
                           ? "is in a method of the value that has the mutex"
                           : "has the mutex's owner as its first argument");
    case EVIDENCE_TYPE:
        return xstrdup("alone is in a method of the waiters' type");
    default:
        if (!lock->is_judged)
            return xstrdup("none was sought, as the mutexes are too many or too alike");
        if (lock->rivals == 1)
            return xstrdup("the evidence is too weak");
        return lock->rivals ? xformat("the evidence fits %zu goroutines", lock->rivals)
                            : xstrdup("nothing in the dump points to one");
    }
}

size_t locks_count_alike(const struct lock *lock, size_t first)
{
    const struct lock_goroutine *waiters = lock->waiters.items;
    size_t end = first;

    while (end < lock->waiters.count && waiters[end].place.function == waiters[first].place.function &&
           waiters[end].place.line == waiters[first].place.line)
        end++;
    return end - first;
}

char *locks_spell_waiters(const struct lock *lock, size_t first, size_t count)
{
    text_buffer text = {0};

    if (count == 1)
        return xformat("goroutine %" PRId64, lock->waiters.items[first].id);
    text_addf(&text, "%zu goroutines (", count);
    for (size_t i = 0; i < MIN(count, IDS_SPELLED); i++)
        text_addf(&text, "%s%" PRId64, i ? ", " : "", lock->waiters.items[first + i].id);
    text_add(&text, count > IDS_SPELLED ? ", ...)" : ")");
    return text_take(&text);
}

/* Frees the text. */
static void print_line(FILE *out, char *text)
{
    text_print(out, text);
    putc('\n', out);
    free(text);
}

static void print_place(FILE *out, const char *words, struct lock_place place)
{
    print_line(out, xformat("    %s %s  %s:%" PRId32, words, place.function, place.file, place.line));
}

static void print_holder(FILE *out, const struct lock *lock)
{
    const struct lock_goroutine *holder = &lock->holder.goroutine;
    char *evidence = locks_evidence(lock);

    if (!lock->holder.evidence) {
        print_line(out, xformat("  no holder named: %s", evidence));
    } else {
        print_line(out, xformat("  likely held by goroutine %" PRId64 ", which %s", holder->id, evidence));
        print_place(out, "in", lock->holder.held_in);

        char *state = xformat("now [%s] in", holder->state);

        print_place(out, state, holder->place);
        free(state);
    }
    free(evidence);
}

static void print_lock(FILE *out, const struct result *result, const struct lock *lock)
{
    const struct profile *profile = result->profile;
    char *name = locks_name(lock);
    text_buffer title = {0};

    text_addf(&title, "%s: %zu waiting", name, lock->waiters.count);
    if (lock->minutes)
        text_addf(&title, ", up to %" PRId64 " min", lock->minutes);
    if (lock->behind != NONE)
        text_addf(&title, ", %s deadlock %" PRIu32, lock->cycle == NONE ? "behind" : "part of",
                  lock->behind + 1);
    if (profile->inputs.count > 1)
        text_addf(&title, ", in %s", profile_string(profile, profile->inputs.items[lock->input].name));
    putc('\n', out);
    print_line(out, text_take(&title));
    print_holder(out, lock);
    for (size_t first = 0, count; first < lock->waiters.count; first += count) {
        count = locks_count_alike(lock, first);

        char *waiters = locks_spell_waiters(lock, first, count);

        fprintf(out, "  awaited by %s\n", waiters);
        print_place(out, "in", lock->waiters.items[first].place);
        free(waiters);
    }
    free(name);
}

/* The summary, and a line for each cycle. */
static char *introduce(const struct locks *locks, const struct result *result)
{
    char *summary = locks_summary(locks, result);
    text_buffer text = {0};

    text_addf(&text, "%s\n", summary);
    array_each (cycle, &locks->cycles) {
        text_addf(&text, "deadlock %td: goroutine ", cycle - locks->cycles.items + 1);
        array_each (member, &cycle->members)
            text_addf(&text, "%" PRId64 "%s waits for ", member->goroutine.id,
                      member == cycle->members.items ? "" : ", which");
        if (cycle->members.count == 1)
            text_add(&text, "itself\n");
        else
            text_addf(&text, "%" PRId64 "\n", cycle->members.items[0].goroutine.id);
        if (!cycle->is_in_source)
            text_add(&text, "  judged from stacks, which show no Unlock; set source_path to check it against "
                            "the source\n");
    }
    free(summary);
    return text_take(&text);
}

static void write_cycles(struct sheet *sheet, const struct locks *locks)
{
    number_list *cycles = xcalloc(locks->cycles.count, sizeof *cycles);

    for (size_t i = 0; i < locks->cycles.count; i++)
        array_each (member, &locks->cycles.items[i].members)
            array_push(&cycles[i], (long double)member->goroutine.id);
    sheet_fact_number_lists(sheet, "cycles", cycles, locks->cycles.count);
    for (size_t i = 0; i < locks->cycles.count; i++)
        array_free(&cycles[i]);
    free(cycles);
}

/* 0 stands for none. */
static void write_count(struct sheet *sheet, int64_t number)
{
    char text[24] = "";

    if (number)
        snprintf(text, sizeof text, "%" PRId64, number);
    sheet_optional(sheet, number ? (long double)number : NAN, text);
}

enum { IN_JSON = 1 << FORMAT_JSON, IN_TABLES = FOR_ALL & ~IN_JSON };

static const struct sheet_column columns[] = {
    {"address", .formats = FOR_ALL},
    {"waiters", FOR_ALL, .is_number = true},
    {"waiting_in", .formats = FOR_ALL},
    {"minutes", FOR_ALL, .is_number = true},
    {"deadlock", FOR_ALL, .is_number = true},
    {"holder", .formats = IN_JSON},
    {"likely_holder", IN_TABLES, .is_number = true},
    {"function", .formats = IN_TABLES},
    {"file", .formats = IN_TABLES},
    {"line", IN_TABLES, .is_number = true},
    {"evidence", .formats = FOR_ALL},
    {"input", .formats = FOR_SCRIPTS},
    {"goroutines", .formats = IN_JSON},
};

static void write_lock(struct sheet *sheet, const struct profile *profile, const struct lock *lock)
{
    const struct lock_holder *holder = &lock->holder;
    struct lock_place place = holder->evidence ? holder->held_in : (struct lock_place){"", "", 0};
    const struct sheet_field fields[] = {{"goroutine", .number = (long double)holder->goroutine.id},
                                         {"function", .text = place.function},
                                         {"file", .text = place.file},
                                         {"line", .number = place.line},
                                         {"state", .text = holder->goroutine.state}};
    char *evidence = locks_evidence(lock), address[24] = "", count[24];
    number_list ids = {0};

    if (lock->address)
        snprintf(address, sizeof address, "0x%" PRIx64, lock->address);
    snprintf(count, sizeof count, "%zu", lock->waiters.count);
    array_each (waiter, &lock->waiters)
        array_push(&ids, (long double)waiter->id);
    sheet_text(sheet, address);
    sheet_number(sheet, lock->waiters.count, count);
    sheet_text(sheet, lock->waiters.count ? lock->waiters.items[0].place.function : "");
    write_count(sheet, lock->minutes);
    write_count(sheet, lock->cycle == NONE ? 0 : lock->cycle + 1);
    sheet_object(sheet, fields, holder->evidence ? COUNT_OF(fields) : 0);
    write_count(sheet, holder->goroutine.id);
    sheet_text(sheet, place.function);
    sheet_text(sheet, place.file);
    write_count(sheet, place.line);
    sheet_text(sheet, evidence);
    sheet_text(sheet, profile_string(profile, profile->inputs.items[lock->input].name));
    sheet_numbers(sheet, ids.items, ids.count);
    array_free(&ids);
    free(evidence);
}

static void write_locks(const struct report *report, const struct result *result, const struct locks *locks)
{
    struct sheet sheet = sheet_open(report);
    char *introduction = introduce(locks, result);

    sheet_introduce(&sheet, introduction);
    free(introduction);
    if (sheet.format == FORMAT_TEXT) {
        array_each (lock, &locks->items)
            print_lock(report->out, result, lock);
        return;
    }
    write_cycles(&sheet, locks);
    sheet_start_rows(&sheet, "locks", columns, COUNT_OF(columns));
    array_each (lock, &locks->items)
        write_lock(&sheet, result->profile, lock);
    sheet_close(&sheet);
}

bool report_locks(const struct report *report, struct error *err)
{
    const struct profile *profile = report->cache->profile;
    struct result *result;
    struct locks locks;

    if (!profile_has_goroutine_ids(profile))
        return error_set(err,
                         "locks needs a goroutine dump%s: fetch /debug/pprof/goroutine?debug=2, or take "
                         "what a Go program prints on SIGQUIT",
                         profile_count_inputs(profile, SIDE_BASE) ? " with no base"
                         : profile_counts_goroutines(profile) ? ", and this profile only counts goroutines"
                                                              : "");
    if (!cache_get(report->cache, &report->settings->query, &result, err))
        return false;

    bool ok = locks_gather(&locks, result, report->cache->progress, err);

    if (ok)
        write_locks(report, result, &locks);
    locks_free(&locks);
    result_release(result);
    return ok;
}
