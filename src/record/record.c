#include "record/record.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/folders.h"
#include "base/units.h"
#include "profile/merge.h"
#include "record/job.h"
#include "record/stopping.h"

#define DEFAULT_BUDGET 120 /* seconds */

static bool relay_progress(void *context, const char *activity, double done)
{
    const struct job *job = context;

    return job->observer->show(job->observer->context, job->step, job->detail);
}

/* Takes the name, which has Xs at its end if it is to be made unique. Programs get it as an absolute path. */
static bool make_folder(char *name, bool is_template, char **path, struct error *err)
{
    folders_make_above(name);

    bool made = is_template ? mkdtemp(name) != NULL : mkdir(name, ACCESSPERMS) == 0 || errno == EEXIST;
    bool ok = (made && (*path = realpath(name, NULL))) ||
              error_set(err, "cannot make %s: %s", name, strerror(errno));

    free(name);
    return ok;
}

static bool make_kept_folder(const struct record_plan *plan, char **path, struct error *err)
{
    char name[64];
    struct tm now;

    if (plan->folder && access(plan->folder, F_OK) == 0 && !folders_is_empty(plan->folder))
        return error_set(err, "-record_dir: %s is not an empty folder", plan->folder);
    if (plan->folder)
        return make_folder(xstrdup(plan->folder), false, path, err);
    strftime(name, sizeof name, "recordings/%Y%m%d-%H%M-XXXXXX", localtime_r(&(time_t){time(NULL)}, &now));

    char *template = folders_state_path(name);

    return template ? make_folder(template, true, path, err)
                    : error_set(err, "HOME is not set, so name a folder for the profiles with -record_dir");
}

static bool make_scratch(char **path, struct error *err)
{
    const char *folder = getenv("TMPDIR");

    return make_folder(xformat("%s/" PACKAGE_NAME "-XXXXXX", folder && *folder ? folder : "/tmp"), true, path,
                       err);
}

void recording_name_sides(const struct recording *recording, struct sources *sources)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        string_list_free(&sources->sides[side]);
        array_push(&sources->sides[side], xstrdup(recording->profiles[side]));
    }
}

/* Compares the runs so far. */
static bool look(struct job *job, const struct sources *options, const struct settings *settings,
                 enum stop *stop, struct error *err)
{
    struct sources sources = sources_with(options, SIDE_NEW, &(string_list){0});
    struct query query = query_comparing(&settings->query);
    struct loaded loaded = {0};
    struct profile *profile = NULL;
    struct causes causes;

    job_detail(job, "comparing");
    recording_name_sides(job->recording, &sources);

    bool ok = load_sources(&sources, &(struct load){.progress = &job->progress}, &loaded, err);
    struct merge_part parts[] = {{loaded.sides[SIDE_NEW], MERGE_KEEP_SIDES},
                                 {loaded.sides[SIDE_BASE], MERGE_AS_BASE}};

    ok = ok && merge_parts(&(part_list){parts, SIDE_COUNT, SIDE_COUNT}, false, NULL, &profile, err);

    struct result_cache cache = {profile, &job->progress, .compare = comparison_attach};

    ok = ok && causes_find(&causes, &cache, &query, err);
    if (ok) {
        *stop = stopping_judge(&causes, settings->fail_above);
        causes_free(&causes);
    }
    cache_clear(&cache);
    profile_free(profile);
    loaded_free(&loaded);
    sources_free(&sources);
    return ok;
}

static void tell_stop(const struct job *job, const struct settings *settings, enum stop stop, size_t runs)
{
    if (stop == STOP_UNCHANGED)
        job_note(job, "stopped at %zu runs a side: the total is the same to within %g%%", runs,
                 stopping_interest(settings->fail_above) * 100);
    else
        job_note(job, "stopped at %zu runs a side: %s", runs,
                 stop == STOP_CHANGED ? "the change is clear" : "these values cannot be tested");
}

static bool add_runs(struct job *job, const struct recorder *recorder, const struct sources *options,
                     const struct settings *settings, struct error *err)
{
    size_t fixed = job->plan->runs, most = fixed ? fixed : MOST_RUNS;
    double budget = job->plan->budget > 0 ? job->plan->budget : DEFAULT_BUDGET;

    job->round_seconds = budget / (double)most;
    if (!recorder->start(job, err))
        return false;

    double start = progress_clock();

    for (size_t runs = 1; runs <= most; runs++) {
        /* Base first, then new, new, base and so on: neither gains from a drift, or from always following. */
        bool new_first = __builtin_parityl(runs - 1), counts = !fixed && stopping_looks_at(runs);
        enum side order[] = {new_first ? SIDE_NEW : SIDE_BASE, new_first ? SIDE_BASE : SIDE_NEW};
        enum stop stop = STOP_NOT_YET;

        job_step(job, "Run %zu of %s%zu", runs, fixed ? "" : "at most ", most);
        /* After the first run, only to find a bad profile or filter before the time is spent. */
        if (!recorder->round(job, order, err) ||
            ((counts || runs == 1) && !look(job, options, settings, &stop, err)))
            return false;
        if (counts && stop != STOP_NOT_YET) {
            tell_stop(job, settings, stop, runs);
            break;
        }
        if (!fixed && runs >= ENOUGH_RUNS && runs < most &&
            (progress_clock() - start) / (double)runs * (double)(runs + 1) > budget) {
            job_note(job, "stopped at %zu runs a side: the -budget of %s is spent", runs,
                     units_format(budget, "s", "s").text);
            break;
        }
    }
    return true;
}

bool record(const struct record_plan *plan, const struct sources *options, const struct settings *settings,
            const struct record_observer *observer, struct recording *out, struct error *err)
{
    const struct recorder *recorder = plan->bench ? &bench_recorder : &command_recorder;
    struct job job = {plan, observer, out, settings->query.sample_index, .progress = {relay_progress, &job}};

    *out = (struct recording){0};
    if (!make_kept_folder(plan, &out->folder, err))
        return false;

    bool ok = make_scratch(&job.scratch, err) && add_runs(&job, recorder, options, settings, err);

    if (job.state)
        recorder->end(&job);
    if (job.scratch)
        folders_remove(job.scratch);
    if (!plan->folder)
        rmdir(out->folder); /* if it is empty */
    free(job.scratch);
    return ok;
}

void recording_free(struct recording *recording)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        free(recording->profiles[side]);
        free(recording->sources[side]);
    }
    free(recording->folder);
    free(recording->checkout);
    array_free(&recording->last_words);
}
