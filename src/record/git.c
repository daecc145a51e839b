#include "record/git.h"

#include <unistd.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `index` is a file to use in place of the repository's own, or NULL. */
static bool run_git(struct job *job, const char *folder, const char *index, const char *const *words,
                    text_buffer *output, struct error *err)
{
    /* Each of these could write to the repository, or leave files out of an index of ours. */
    static const char *const settings[] = {"core.fsmonitor=false", "core.hooksPath=/dev/null",
                                           "core.splitIndex=false", "core.sparseCheckout=false"};
    char *index_variable = index ? xformat("GIT_INDEX_FILE=%s", index) : xstrdup("GIT_INDEX_FILE");
    /* In a hook, the variables would name one repository whatever the folder. */
    const char *const *environment =
        WORDS("GIT_OPTIONAL_LOCKS=0", "GIT_DIR", "GIT_WORK_TREE", index_variable);
    ARRAY(const char *) arguments = {0};

    array_push(&arguments, "git");
    for (size_t i = 0; i < (index ? COUNT_OF(settings) : 1); i++) {
        array_push(&arguments, "-c");
        array_push(&arguments, settings[i]);
    }
    do
        array_push(&arguments, *words);
    while (*words++);

    bool ok = job_run(job, (struct job_program){arguments.items, environment, folder}, output, err);

    array_free(&arguments);
    free(index_variable);
    return ok;
}

/* Its first line as a new string, or NULL if it failed. */
static char *ask(struct job *job, const char *folder, const char *const *words, struct error *err)
{
    text_buffer output = {0};
    char *line = run_git(job, folder, NULL, words, &output, err)
                     ? xstrndup(text_of(&output), strcspn(text_of(&output), "\n"))
                     : NULL;

    array_free(&output);
    return line;
}

/* For output with -z. */
static bool list(struct job *job, const char *folder, const char *const *words, string_list *entries,
                 struct error *err)
{
    text_buffer output = {0};
    bool ok = run_git(job, folder, NULL, words, &output, err);

    for (const char *at = text_of(&output), *end = at + output.count; ok && at < end; at += strlen(at) + 1)
        array_push(entries, xstrndup(at, strlen(at) - text_ends_with(at, "/")));
    array_free(&output);
    return ok;
}

bool git_find_top(struct job *job, const char *folder, char **top, struct error *err)
{
    *top = ask(job, folder, WORDS("rev-parse", "--show-toplevel"), err);
    return *top || error_wrap(err, "-bench needs a Git checkout at %s", folder);
}

static char *find_commit(struct job *job, const char *top, const char *revision)
{
    struct error ignored;
    /* In two steps, since :/text would take the suffix for a part of its text. */
    char *object =
        ask(job, top, WORDS("rev-parse", "--quiet", "--verify", "--end-of-options", revision), &ignored);
    char *peeled = object ? xformat("%s^{commit}", object) : NULL;
    char *commit = peeled && *peeled != '^'
                       ? ask(job, top, WORDS("rev-parse", "--quiet", "--verify", peeled), &ignored)
                       : NULL;

    free(object);
    free(peeled);
    return commit;
}

/* A stray file, such as an earlier report, is no change. */
static bool has_changes(struct job *job, const char *top)
{
    string_list entries = {0};
    bool found = false;

    list(job, top, WORDS("status", "--porcelain", "-z", "--untracked-files=all"), &entries,
         &(struct error){0});
    array_each (entry, &entries)
        found |= **entry != '?' || text_ends_with(*entry, ".go");
    string_list_free(&entries);
    return found;
}

/* The latest work: what is not committed, or else the branch, or else the last commit. */
static char *choose_default(struct job *job, const char *top, text_buffer *name)
{
    static const char *const trunks[] = {"origin/HEAD", "origin/main", "origin/master", "main", "master"};
    char *head = find_commit(job, top, "HEAD"), *commit = NULL;

    if (!head || has_changes(job, top)) {
        text_add(name, "HEAD");
        return head;
    }
    for (size_t i = 0; !commit && i < COUNT_OF(trunks); i++) {
        commit = ask(job, top, WORDS("merge-base", "HEAD", trunks[i]), &(struct error){0});
        if (commit && !text_equal(commit, head))
            text_addf(name, "where this branch left %s", trunks[i]);
    }
    if (!name->count) {
        free(commit);
        commit = find_commit(job, top, "HEAD~1");
        text_add(name, "HEAD~1");
    }
    free(head);
    return commit;
}

bool git_choose_base(struct job *job, const char *top, char **commit, struct error *err)
{
    const char *given = job->plan->against;
    text_buffer name = {0};

    text_add(&name, given ? given : "");
    *commit = given ? find_commit(job, top, given) : choose_default(job, top, &name);

    char *title =
        *commit
            ? ask(job, top, WORDS("log", "-1", "--no-show-signature", "--format=%h %s", *commit, "--"), err)
            : NULL;
    bool ok = title != NULL;

    if (ok)
        job_note(job, "comparing the working tree with %s (%s)", text_of(&name), title);
    else if (!*commit && given)
        error_format(err, "-against: %s has no commit \"%s\"; is it fetched?", top, given);
    else if (!*commit)
        error_format(err, "%s has no earlier commit to compare with; name one with -against", top);
    free(title);
    array_free(&name);
    return ok;
}

/* A repository, and which of its commits goes where. */
struct export
{
    char *folder, *commit, *into;
};

typedef ARRAY(struct export) export_list;

#define SUBMODULE_ENTRY "160000 commit "

/* One that is not checked out is empty on both sides. */
static void add_submodule(struct job *job, struct export parent, const char *entry, export_list *exports)
{
    const char *id = entry + strlen(SUBMODULE_ENTRY), *path = id + strcspn(id, "\t") + 1;
    char *wanted = xstrndup(id, strcspn(id, "\t")), *folder = xformat("%s/%s", parent.folder, path);
    char *marker = xformat("%s/.git", folder);
    bool is_there = access(marker, F_OK) == 0;
    char *commit = is_there ? find_commit(job, folder, wanted) : NULL;

    if (commit)
        array_push(exports, (struct export){xstrdup(folder), commit, xformat("%s/%s", parent.into, path)});
    else if (is_there)
        job_note(job, "the base lacks the submodule %s, whose commit %.12s is not fetched", path, wanted);
    free(wanted);
    free(folder);
    free(marker);
}

/* git worktree would write to the repository, and git archive leaves out what is marked export-ignore. */
static bool export_one(struct job *job, struct export export, export_list *submodules, struct error *err)
{
    char *index = xformat("%s/index", job->scratch), *prefix = xformat("--prefix=%s/", export.into);
    string_list entries = {0};
    bool ok = run_git(job, export.folder, index, WORDS("read-tree", "--no-recurse-submodules", export.commit),
                      NULL, err) &&
              run_git(job, export.folder, index, WORDS("checkout-index", "--all", prefix), NULL, err) &&
              list(job, export.folder, WORDS("ls-tree", "-r", "-z", export.commit), &entries, err);

    array_each (entry, &entries)
        if (text_starts_with(*entry, SUBMODULE_ENTRY))
            add_submodule(job, export, *entry, submodules);
    unlink(index);
    string_list_free(&entries);
    free(index);
    free(prefix);
    return ok;
}

bool git_export(struct job *job, const char *top, const char *commit, const char *into, struct error *err)
{
    export_list pending = {0};
    bool ok = true;

    array_push(&pending, (struct export){xstrdup(top), xstrdup(commit), xstrdup(into)});
    while (pending.count) {
        struct export export = pending.items[--pending.count];

        ok = ok && export_one(job, export, &pending, err);
        free(export.folder);
        free(export.commit);
        free(export.into);
    }
    array_free(&pending);
    return ok;
}

bool git_list_files(struct job *job, const char *top, string_list *paths, struct error *err)
{
    return list(job, top, WORDS("ls-files", "-z", "--cached", "--others", "--exclude-standard"), paths, err);
}

bool git_list_ignored(struct job *job, const char *top, string_list *paths, struct error *err)
{
    return list(job, top,
                WORDS("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"), paths,
                err);
}
