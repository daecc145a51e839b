/* Records Go benchmarks: each by itself, for the same fixed count on both sides. */
#include <math.h>

#include "record/go_build.h"
#include "record/go_output.h"
#include "record/go_run.h"

#define CALIBRATION_TIME "100ms"
/* Seconds for one benchmark on its slower side. Go takes 100 samples in each. */
#define SHORTEST_RUN 0.25
#define LONGEST_RUN 10
/* To start the program and to stop its profiler. */
#define OVERHEAD 0.2
/* Go's own limit. */
#define MOST_ITERATIONS 1e9

enum kind { KIND_CPU, KIND_HEAP, KIND_COUNT };

static const char *const folder_suffixes[KIND_COUNT] = {"", "-heap"};

struct chosen {
    const struct go_package *package;
    char *name, *title; /* the latter tells those of several packages apart */
    double per_second;  /* iterations, on the slower side */
    char count[32];     /* for -test.benchtime */
};

struct bench {
    struct go_build build;
    ARRAY(struct chosen) chosen;
    size_t one_sided;
};

/* One side's part of a round. */
struct run_so_far {
    struct merger profiles[KIND_COUNT];
    benchmark_list results;
};

/* `profiles` are the files to write, or NULL. */
static bool run_program(struct job *job, const struct go_package *package, enum side side,
                        const char *pattern, const char *length, char *const *profiles,
                        benchmark_list *results, struct error *err)
{
    const char *arguments[] = {package->programs[side],
                               "-test.run=^$",
                               "-test.v",
                               "-test.benchmem",
                               "-test.bench",
                               pattern,
                               "-test.benchtime",
                               length,
                               "-test.cpuprofile",
                               profiles ? profiles[KIND_CPU] : "",
                               "-test.memprofile",
                               profiles ? profiles[KIND_HEAP] : "",
                               NULL};
    char *here = xformat("PWD=%s", package->folders[side]);
    text_buffer output = {0};
    bool ok =
        !package->programs[side] ||
        job_run(job, (struct job_program){arguments, (const char *[]){here, NULL}, package->folders[side]},
                &output, err);

    *results = go_output_results(text_of(&output), output.count);
    array_free(&output);
    free(here);
    return ok;
}

static const char *describe_side(enum side side)
{
    return side == SIDE_BASE ? "the base" : "the working tree";
}

static char *make_title(const struct bench *bench, const struct go_package *package, const char *name)
{
    char *title = bench->build.packages.count > 1 ? xformat("%s:%s", package->name, name) : xstrdup(name);

    for (char *space = title; (space = strpbrk(space, " \n"));)
        *space = '_'; /* as Go does in names */
    return title;
}

/* A benchmark may withhold its ns/op, but its count shows how many fit into the calibration. */
static double per_second(const struct benchmark *result)
{
    return result->per_op[PER_OP_NANOS] > 0 ? 1e9 / result->per_op[PER_OP_NANOS] : result->iterations * 10;
}

static bool calibrate(struct job *job, const struct go_package *package, struct error *err)
{
    struct bench *bench = job->state;
    benchmark_list found[SIDE_COUNT] = {0};
    bool ok = true;

    job_step(job, "Calibrating %s", package->name);
    for (enum side side = 0; ok && side < SIDE_COUNT; side++) {
        job_detail(job, "%s", job_side_name(side));
        ok = run_program(job, package, side, job->plan->bench, CALIBRATION_TIME, NULL, &found[side], err) ||
             error_wrap(err, "the benchmarks of %s failed in %s", package->name, describe_side(side));
    }
    for (enum side side = 0; ok && side < SIDE_COUNT; side++) {
        array_each (result, &found[side]) {
            const struct benchmark *other =
                benchmarks_find(&found[side == SIDE_NEW ? SIDE_BASE : SIDE_NEW], result->name);
            char *title = make_title(bench, package, result->name);

            if (!other)
                job_note(job, "%s is left out, as it runs only in %s", title, describe_side(side));
            else if (side == SIDE_NEW)
                array_push(&bench->chosen,
                           (struct chosen){package, xstrdup(result->name), xstrdup(title),
                                           .per_second = fmin(per_second(result), per_second(other))});
            bench->one_sided += !other;
            free(title);
        }
    }
    benchmarks_free(&found[SIDE_BASE]);
    benchmarks_free(&found[SIDE_NEW]);
    return ok;
}

static bool start_bench(struct job *job, struct error *err)
{
    struct bench *bench = job->state = xcalloc(1, sizeof *bench);
    bool wants_heap =
        text_starts_with(job->sample_index, "alloc_") || text_starts_with(job->sample_index, "inuse_");
    bool ok = go_build(job, &bench->build, err);

    array_each (package, &bench->build.packages)
        ok = ok && calibrate(job, package, err);
    if (!ok)
        return false;
    if (!bench->chosen.count)
        return error_set(err,
                         bench->one_sided ? "no benchmark that matches \"%s\" runs on both sides"
                                          : "no benchmark matches \"%s\"",
                         job->plan->bench);

    double seconds = job->round_seconds / SIDE_COUNT / (double)bench->chosen.count - OVERHEAD;

    seconds = CLAMP(seconds, SHORTEST_RUN, LONGEST_RUN);
    array_each (chosen, &bench->chosen)
        snprintf(chosen->count, sizeof chosen->count, "%.0fx",
                 CLAMP(seconds * chosen->per_second, 1, MOST_ITERATIONS));
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        job->recording->profiles[side] =
            job_side_folder(job, side, folder_suffixes[wants_heap ? KIND_HEAP : KIND_CPU]);
        job->recording->sources[side] = job_side_folder(job, side, "-source");
    }
    job->recording->checkout = xstrdup(bench->build.trees.top);
    return true;
}

static bool profile_one(struct job *job, const struct chosen *chosen, enum side side, struct run_so_far *run,
                        struct error *err)
{
    char *profiles[KIND_COUNT] = {xformat("%s/cpu.pb.gz", job->scratch),
                                  xformat("%s/heap.pb.gz", job->scratch)};
    char *pattern = go_output_pattern(chosen->name);
    benchmark_list results;

    job_detail(job, "%s, %s %s", job_side_name(side), chosen->title, chosen->count);

    bool ok = run_program(job, chosen->package, side, pattern, chosen->count, profiles, &results, err);
    const struct benchmark *result = benchmarks_find(&results, chosen->name);

    ok = ok && (result || error_set(err, "it gave no result when run alone"));
    if (ok) {
        array_push(&run->results, *result);
        array_last(&run->results).name = xstrdup(chosen->title);
    }
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        ok = ok && go_run_add(&run->profiles[kind], profiles[kind], chosen->title, err);
        free(profiles[kind]);
    }
    benchmarks_free(&results);
    free(pattern);
    return ok || error_wrap(err, "%s failed in %s", chosen->title, describe_side(side));
}

/* The sides take turns at each benchmark, so that the two meet the machine in the same state. */
static bool run_round(struct job *job, const enum side order[SIDE_COUNT], struct error *err)
{
    const struct bench *bench = job->state;
    struct run_so_far runs[SIDE_COUNT] = {0};
    bool ok = true;

    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (enum kind kind = 0; kind < KIND_COUNT; kind++)
            merger_init(&runs[side].profiles[kind]);
    array_each (chosen, &bench->chosen)
        for (int turn = 0; ok && turn < SIDE_COUNT; turn++)
            ok = profile_one(job, chosen, order[turn], &runs[order[turn]], err);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
            char *path = ok ? job_next_file(job, side, folder_suffixes[kind], "pb.gz") : NULL;

            ok = ok && go_run_save(&runs[side].profiles[kind], job, &bench->build.trees, side,
                                   &runs[side].results, path, err);
            merger_discard(&runs[side].profiles[kind]);
            free(path);
        }
        job->recording->runs[side] += ok;
        benchmarks_free(&runs[side].results);
    }
    return ok;
}

static void end_bench(struct job *job)
{
    struct bench *bench = job->state;

    array_each (chosen, &bench->chosen) {
        free(chosen->name);
        free(chosen->title);
    }
    array_free(&bench->chosen);
    go_build_free(&bench->build);
    free(bench);
}

const struct recorder bench_recorder = {start_bench, run_round, end_bench};
