/* Joins the profiles of one round's benchmarks into the file of a run. */
#ifndef RECORD_GO_RUN_H
#define RECORD_GO_RUN_H

#include "profile/benchmarks.h"
#include "profile/merge.h"
#include "record/trees.h"

/* Each sample gets the label `benchmark`. Those of the profiler itself are left out. */
bool go_run_add(struct merger *run, const char *path, const char *benchmark, struct error *err);
/* Also keeps both sides' copies of each file of the checkout that it names. The run is used up. */
bool go_run_save(struct merger *run, const struct job *job, const struct trees *trees, enum side side,
                 const benchmark_list *results, const char *path, struct error *err);

#endif
