#include "record/trees.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

#include "base/folders.h"
#include "record/git.h"

/* Copies are better, since go:embed refuses links and a benchmark may write through them. */
#define LARGEST_IGNORED_COPY ((size_t)32 << 20)

static const char *after_folder(const char *path, const char *folder)
{
    size_t length = strlen(folder);

    return text_starts_with(path, folder) && (!path[length] || path[length] == '/') ? path + length : NULL;
}

char *trees_copy_of(const struct trees *trees, enum side side, const char *path)
{
    return xformat("%s%s", trees->roots[side], path);
}

const char *trees_original_of(const struct trees *trees, enum side side, const char *path)
{
    return after_folder(path, trees->roots[side]);
}

const char *trees_within(const struct trees *trees, const char *path)
{
    return after_folder(path, trees->top);
}

static bool link_to(const char *original, const char *link, struct error *err)
{
    return symlink(original, link) == 0 || errno == EEXIST || error_set(err, "%s: %s", link, strerror(errno));
}

/* The folders that lead to the copy are made first, so no link takes their place. */
static bool surround(const struct trees *trees, enum side side, struct error *err)
{
    char *inside = xformat("%s%s/", trees->roots[side], trees->top);

    folders_make_above(inside);

    bool ok = access(inside, F_OK) == 0 || error_set(err, "%s: %s", inside, strerror(errno));

    free(inside);
    for (const char *slash = trees->top; ok && slash; slash = strchr(slash + 1, '/')) {
        char *above = xstrndup(trees->top, (size_t)(slash + 1 - trees->top));
        DIR *folder = opendir(above);

        for (const struct dirent *entry; ok && folder && (entry = readdir(folder));) {
            char *original = xformat("%s%s", above, entry->d_name),
                 *link = trees_copy_of(trees, side, original);

            ok = text_equal(entry->d_name, ".git") || link_to(original, link, err);
            free(original);
            free(link);
        }
        if (folder)
            closedir(folder);
        free(above);
    }
    return ok;
}

static bool bring(struct job *job, const struct trees *trees, enum side side, const string_list *paths,
                  bool are_ignored, struct error *err)
{
    bool ok = true;

    for (size_t i = 0; ok && i < paths->count; i++) {
        char *original = xformat("%s/%s", trees->top, paths->items[i]),
             *copy = trees_copy_of(trees, side, original);

        if (are_ignored &&
            (after_folder(job->scratch, original) || folders_exceeds(original, LARGEST_IGNORED_COPY))) {
            folders_make_above(copy);
            ok = link_to(original, copy, err);
        } else {
            ok = folders_copy(original, copy, err);
        }
        ok = ok && progress_report(&job->progress, "", -1, err);
        free(original);
        free(copy);
    }
    return ok;
}

bool trees_make(struct job *job, const char *folder, struct trees *trees, struct error *err)
{
    string_list files = {0}, ignored = {0};
    char *commit = NULL;

    /* Of one length, since a program holds its paths, and the same code should be laid out the same. */
    trees->roots[SIDE_BASE] = xformat("%s/old", job->scratch);
    trees->roots[SIDE_NEW] = xformat("%s/new", job->scratch);
    if (!git_find_top(job, folder, &trees->top, err) || !git_choose_base(job, trees->top, &commit, err)) {
        free(commit);
        return false;
    }
    job_step(job, "Copying both sides");

    char *base = trees_copy_of(trees, SIDE_BASE, trees->top);
    bool ok = git_list_files(job, trees->top, &files, err) &&
              git_list_ignored(job, trees->top, &ignored, err) && surround(trees, SIDE_NEW, err) &&
              surround(trees, SIDE_BASE, err) && bring(job, trees, SIDE_NEW, &files, false, err) &&
              git_export(job, trees->top, commit, base, err);

    /* No revision has them, yet a build may need them: generated code, downloaded data, a private go.work. */
    for (enum side side = 0; ok && side < SIDE_COUNT; side++)
        ok = bring(job, trees, side, &ignored, true, err);
    string_list_free(&files);
    string_list_free(&ignored);
    free(commit);
    free(base);
    return ok;
}

void trees_free(struct trees *trees)
{
    free(trees->top);
    free(trees->roots[SIDE_BASE]);
    free(trees->roots[SIDE_NEW]);
}
