#include "record/go_build.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

static bool run_go(struct job *job, const struct trees *trees, enum side side, const char *folder,
                   const char *const *arguments, text_buffer *output, struct error *err)
{
    const char *workspace = getenv("GOWORK");
    char *temporary = xformat("GOTMPDIR=%s", job->scratch);
    char *moved =
        workspace && *workspace == '/' ? xformat("GOWORK=%s%s", trees->roots[side], workspace) : NULL;
    bool ok = job_run(job, (struct job_program){arguments, (const char *[]){temporary, moved, NULL}, folder},
                      output, err);

    free(temporary);
    free(moved);
    return ok;
}

/* Where to ask Go about a package, and for what. From its own folder, it may be in any module. */
struct place {
    char *folder;
    const char *pattern;
};

static bool find_place(const char *argument, struct place *place, struct error *err)
{
    bool is_tree = text_ends_with(argument, "/...");
    char *folder = xstrndup(argument, strlen(argument) - (is_tree ? strlen("/...") : 0));
    struct stat status;
    bool exists = stat(folder, &status) == 0, is_folder = exists && S_ISDIR(status.st_mode);

    *place = (struct place){realpath(is_folder ? folder : ".", NULL), !is_folder ? argument
                                                                      : is_tree  ? "./..."
                                                                                 : "."};
    free(folder);
    if (!place->folder)
        return error_set(err, "%s: %s", argument, strerror(errno));
    return is_folder || !(*argument == '.' || *argument == '/' || text_ends_with(argument, ".go")) ||
           error_set(err, "%s is not a folder; -bench takes Go packages", argument);
}

static bool add_package(struct go_build *build, const char *folder, struct error *err)
{
    const char *original = trees_original_of(&build->trees, SIDE_NEW, folder);
    const char *within = original ? trees_within(&build->trees, original) : NULL;

    if (!within)
        return error_set(err, "%s is outside the checkout %s", original ? original : folder,
                         build->trees.top);
    array_each (package, &build->packages)
        if (text_equal(package->folders[SIDE_NEW], folder))
            return true;
    array_push(
        &build->packages,
        (struct go_package){xstrdup(*within ? within + 1 : "."),
                            .folders = {[SIDE_NEW] = xstrdup(folder),
                                        [SIDE_BASE] = trees_copy_of(&build->trees, SIDE_BASE, original)}});
    return true;
}

static bool add_packages(struct job *job, struct go_build *build, const char *argument, struct error *err)
{
    struct place place;
    text_buffer output = {0};
    bool ok = find_place(argument, &place, err) &&
              (build->trees.top || trees_make(job, place.folder, &build->trees, err));
    char *folder = ok ? trees_copy_of(&build->trees, SIDE_NEW, place.folder) : NULL;
    const char *arguments[] = {
        "go", "list", "-f", "{{if or .TestGoFiles .XTestGoFiles}}{{.Dir}}{{end}}", "--", place.pattern, NULL};

    ok = ok && (run_go(job, &build->trees, SIDE_NEW, folder, arguments, &output, err) ||
                error_wrap(err, "cannot find the package %s", argument));

    string_list found = text_split(text_of(&output), "\n");

    ok = ok && (found.count || error_set(err, "%s has no test files, so no benchmarks", argument));
    array_each (each, &found)
        ok = ok && add_package(build, *each, err);
    string_list_free(&found);
    array_free(&output);
    free(folder);
    free(place.folder);
    return ok;
}

static bool has_tests(const char *folder)
{
    DIR *entries = opendir(folder);
    bool found = false;

    for (const struct dirent *entry; entries && !found && (entry = readdir(entries));)
        found = text_ends_with(entry->d_name, "_test.go");
    if (entries)
        closedir(entries);
    return found;
}

/* Otherwise a change in that folder would be on both sides, and pass for no change. */
static bool check_apart(struct job *job, const struct trees *trees, const char *folder, struct error *err)
{
    const char *arguments[] = {"go", "list", "-deps", "-test", "-f", "{{if not .Standard}}{{.Dir}}{{end}}",
                               NULL};
    text_buffer output = {0};
    bool ok = run_go(job, trees, SIDE_BASE, folder, arguments, &output, err);
    string_list used = text_split(text_of(&output), "\n");

    array_each (each, &used)
        if (ok && trees_within(trees, *each) && !trees_original_of(trees, SIDE_BASE, *each) &&
            !strstr(*each, "@v"))
            ok = error_set(err,
                           "it would use %s of the working tree; make its path in go.mod or go.work relative",
                           *each);
    string_list_free(&used);
    array_free(&output);
    return ok;
}

static bool build_side(struct job *job, struct go_build *build, struct go_package *package, enum side side,
                       struct error *err)
{
    if (!has_tests(package->folders[side]))
        return true;

    char *program = xformat("%s.%td/%s.test", build->trees.roots[side], package - build->packages.items,
                            path_base(package->folders[side]));
    /* With whole paths, a benchmark can find its data by runtime.Caller, and we can tell whose each file is.
     */
    const char *arguments[] = {"go", "test", "-c", "-vet=off", "-trimpath=false", "-o", program, NULL};

    job_step(job, "Building %s", package->name);
    job_detail(job, "%s", job_side_name(side));

    bool ok = run_go(job, &build->trees, side, package->folders[side], arguments, NULL, err) &&
              (side == SIDE_NEW || check_apart(job, &build->trees, package->folders[side], err));

    if (access(program, X_OK) == 0) /* build tags may have left no tests */
        package->programs[side] = program;
    else
        free(program);
    return ok || error_wrap(err, "cannot build %s in the %s", package->name,
                            side == SIDE_BASE ? "base" : "working tree");
}

bool go_build(struct job *job, struct go_build *build, struct error *err)
{
    bool ok = job->plan->packages.count || add_packages(job, build, ".", err);

    array_each (argument, &job->plan->packages)
        ok = ok && add_packages(job, build, *argument, err);
    array_each (package, &build->packages)
        ok = ok && build_side(job, build, package, SIDE_NEW, err) &&
             build_side(job, build, package, SIDE_BASE, err);
    return ok;
}

void go_build_free(struct go_build *build)
{
    array_each (package, &build->packages) {
        free(package->name);
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            free(package->folders[side]);
            free(package->programs[side]);
        }
    }
    array_free(&build->packages);
    trees_free(&build->trees);
}
