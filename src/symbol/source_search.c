#include "symbol/source_search.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "symbol/jvm_source.h"
#include "symbol/origin.h"
#include "symbol/words.h"

struct root {
    char *folder;
    char *module;  /* named in its go.mod, or NULL */
    bool is_stray; /* reached from a folder that does not exist, so no ground for a guess */
    bool is_top;   /* of a project, as far as we can tell */
};

struct search {
    const char *path;
    ARRAY(struct root) roots; /* each folder to search, then its parents */
    bool has_module;
    text_buffer *places;
    char *found;
};

/* The path comes from the profile, and opening a pipe or a device could block or worse. */
static bool is_plain_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
           status.st_size <= MAX_SOURCE_SIZE;
}

/* Takes the candidate. The first that exists wins. */
static void try_file(struct search *search, char *candidate)
{
    if (!search->found && is_plain_file(candidate))
        search->found = candidate;
    else
        free(candidate);
}

/* A new string: the rest of the first line that has the prefix. Or NULL. */
static char *read_field(const char *folder, const char *name, const char *prefix)
{
    char *path = xformat("%s/%s", folder, name), *line = NULL, *field = NULL;
    FILE *in = is_plain_file(path) ? fopen(path, "re") : NULL;
    size_t size = 0;

    while (in && !field && getline(&line, &size, in) > 0)
        if (text_starts_with(line, prefix))
            field = xstrdup(text_trim(line + strlen(prefix)));
    if (in)
        fclose(in);
    free(line);
    free(path);
    return field;
}

static char *read_module(const char *folder)
{
    char *field = read_field(folder, "go.mod", "module");
    const char *name = field ? field + (*field == '"') : NULL;
    char *module = name ? xstrndup(name, strcspn(name, "\" \t")) : NULL;

    free(field);
    return module;
}

static void add_roots(struct search *search, const char *folder)
{
    char *start = path_clean(folder);
    size_t first = search->roots.count;
    bool in_module = false, stray = access(start, F_OK) != 0;

    for (size_t length = strlen(start);;) {
        struct root root = {.folder = length || *start == '/' ? xstrndup(start, length) : xstrdup(".")};

        root.is_stray = stray;
        root.module = stray ? NULL : read_module(root.folder);
        root.is_top = root.module && !in_module;
        in_module |= root.is_top;
        array_push(&search->roots, root);
        if (length == 0)
            break;
        while (length && start[--length] != '/')
            continue;
    }
    search->roots.items[first].is_top |= !in_module && !stray;
    search->has_module |= in_module;
    free(start);
}

static void try_roots(struct search *search, const char *suffix)
{
    array_each (root, &search->roots)
        if (!root->is_stray || suffix == search->path)
            try_file(search, xformat("%s/%s", root->folder, suffix));
}

/* A new string: the variable's value, or else a folder in the home. */
static char *setting(const char *variable, const char *in_home)
{
    const char *value = getenv(variable), *home = getenv("HOME");

    return value && *value ? xstrdup(value) : xformat("%s/%s", home ? home : "", in_home);
}

/* A new string, or NULL. The go command lies in GOROOT/bin, often behind a link. */
static char *find_goroot(void)
{
    const char *given = getenv("GOROOT"), *path = getenv("PATH");

    if (given && *given)
        return xstrdup(given);

    string_list folders = text_split(path ? path : "", ":");
    char *root = NULL;

    for (size_t i = 0; !root && i < folders.count; i++) {
        char *command = xformat("%s/go", folders.items[i]), *real = realpath(command, NULL);

        if (real && text_ends_with(real, "/bin/go"))
            root = xstrndup(real, strlen(real) - strlen("/bin/go"));
        free(real);
        free(command);
    }
    string_list_free(&folders);
    return root;
}

/* The 22 of go1.22.3, go-1.22 or go/1.22.3; 0 if the text names no release. */
static long go_release(const char *text)
{
    for (const char *at = text; (at = strstr(at, "go")); at++) {
        const char *number = at + 2 + strspn(at + 2, "-/@");

        if (text_starts_with(number, "1."))
            return strtol(number + 2, NULL, 10);
    }
    return 0;
}

/* The path below GOROOT/src, unless what comes before is no name for a Go installation. */
static const char *standard_part(const char *path)
{
    const char *rest = origin_go_standard(path);

    if (!rest || rest == path || strstr(path, "GOROOT/") || go_release(path))
        return rest;

    char *before = xstrndup(path, (size_t)(rest - path));
    bool installed = text_ends_with(before, "/go/src/") || text_ends_with(before, "/golang/src/") ||
                     text_ends_with(before, "/libexec/src/") || text_ends_with(before, "/go_sdk/src/");

    free(before);
    return installed ? rest : NULL;
}

bool source_is_gos_own(const char *path)
{
    return standard_part(path) != NULL;
}

static void try_goroot(struct search *search, const char *rest)
{
    char *root = find_goroot(), *version = root ? read_field(root, "VERSION", "") : NULL;
    long wanted = go_release(search->path), installed = version ? go_release(version) : 0;

    text_join(search->places, ", ", "GOROOT");
    if (!root) {
        text_add(search->places, " (not set, and no go on PATH)");
    } else if (wanted && installed && wanted != installed) { /* its lines would not be the profile's */
        text_addf(search->places, " (has Go 1.%ld, not 1.%ld)", installed, wanted);
    } else {
        text_addf(search->places, " (%s)", root);
        try_file(search, xformat("%s/src/%s", root, rest));
    }
    free(version);
    free(root);
}

/* The cache spells each capital as ! and the small letter, for file systems that ignore case. */
static char *respell_module(const char *module, size_t length, bool escaped)
{
    text_buffer out = {0};

    for (size_t i = 0; i < length; i++) {
        int letter = (unsigned char)module[i];

        if (letter == '!' && i + 1 < length)
            letter = toupper((unsigned char)module[++i]);
        text_addf(&out, escaped && isupper(letter) ? "!%c" : "%c", escaped ? tolower(letter) : letter);
    }
    return text_take(&out);
}

static void try_module_cache(struct search *search, const char *module, const char *rest)
{
    const char *given = getenv("GOMODCACHE");
    char *gopath = setting("GOPATH", "go"), *escaped = respell_module(module, (size_t)(rest - module), true);
    char *cache =
        given && *given ? xstrdup(given) : xformat("%.*s/pkg/mod", (int)strcspn(gopath, ":"), gopath);

    text_join(search->places, ", ", "the module cache");
    text_addf(search->places, " (%s)", cache);
    try_file(search, xformat("%s/%s%s", cache, escaped, rest));
    free(cache);
    free(escaped);
    free(gopath);
}

static void try_dependency(struct search *search, const char *version)
{
    const char *cached = strstr(search->path, "pkg/mod/"), *rest = strchr(version, '/');
    const char *module = cached && cached < version ? cached + strlen("pkg/mod/") : search->path;
    char *name = respell_module(module, (size_t)(version - module), false);
    char *wanted = respell_module(version + 1, (size_t)(rest - version - 1), false);
    char *heading = xformat("# %s ", name);

    try_module_cache(search, module, rest);
    text_join(search->places, ", ", "vendor/");
    array_each (root, &search->roots) {
        char *vendored = read_field(root->folder, "vendor/modules.txt", heading);

        if (!vendored || is_one_of(wanted, strlen(wanted), vendored))
            try_file(search, xformat("%s/vendor/%s%s", root->folder, name, rest));
        free(vendored);
    }
    free(heading);
    free(wanted);
    free(name);
}

/* The folder of the index has a hash in its name, which differs between releases of Cargo. */
static void try_cargo(struct search *search, const char *index)
{
    const char *crate = strchr(index, '/');
    char *home = setting("CARGO_HOME", ".cargo"), *registry = xformat("%s/registry/src", home);
    DIR *indexes = crate ? opendir(registry) : NULL;

    text_join(search->places, ", ", "the Cargo registry");
    text_addf(search->places, " (%s)", registry);
    for (const struct dirent *entry; indexes && (entry = readdir(indexes));)
        if (*entry->d_name != '.')
            try_file(search, xformat("%s/%s%s", registry, entry->d_name, crate));
    if (indexes)
        closedir(indexes);
    free(registry);
    free(home);
}

static void try_modules(struct search *search)
{
    array_each (root, &search->roots) {
        if (!root->module)
            continue;

        char *inside = xformat("/%s/", root->module);
        const char *at = *search->path == '/' ? strstr(search->path, inside) : NULL;

        text_join(search->places, ", ", "module ");
        text_add(search->places, root->module);
        if (at)
            try_file(search, xformat("%s/%s", root->folder, at + strlen(inside)));
        else if (text_starts_with(search->path, inside + 1))
            try_file(search, xformat("%s/%s", root->folder, search->path + strlen(inside + 1)));
        try_file(search, xformat("%s/vendor/%s", root->folder, search->path));
        free(inside);
    }
}

/* A base name proves little, so the recorded folder must look like the top of a project too. */
static void try_base_name(struct search *search)
{
    const char *base = path_base(search->path);
    char *folder = xstrndup(search->path, (size_t)(base - search->path - 1));
    const char *name = path_base(folder);
    bool container =
        name == folder + 1 || is_one_of(folder, strlen(folder), "/usr/src/app /go/src/app /opt/app");

    array_each (root, &search->roots)
        if (root->is_top && (container || (root->module && text_equal(name, path_base(root->module)))))
            try_file(search, xformat("%s/%s", root->folder, base));
    free(folder);
}

/* Longest first. A library's file keeps the folder that marks it, lest it be taken for the user's. */
static void try_suffixes(struct search *search, const char *library)
{
    const char *last = library ? library : strrchr(search->path, '/');

    if (!last)
        return;
    for (const char *at = search->path; !search->found && (at = strchr(at, '/')) && ++at <= last;)
        try_roots(search, at);
    if (!library && *search->path == '/' && last > search->path)
        try_base_name(search);
}

static void try_source_sets(struct search *search)
{
    text_join(search->places, ", ", "their src/ folders and modules");
    array_each (root, &search->roots)
        if (!search->found && !root->is_stray)
            search->found = jvm_find_source(root->folder, root->is_top, search->path, is_plain_file);
}

static void try_everywhere(struct search *search, const char *source_path)
{
    const char *path = search->path, *standard = standard_part(path), *library = origin_library(path);
    const char *registry = strstr(path, "/registry/src/");
    bool go = origin_is_go(path), relative = *path != '/';

    if (!relative) {
        text_join(search->places, ", ", "the recorded path");
        try_file(search, xstrdup(path));
    }
    /* Many projects have a log/log.go or an errors/errors.go of their own. */
    if (standard && !*source_path)
        try_goroot(search, standard);
    text_join(search->places, ", ", *source_path ? source_path : "the working folder");
    text_add(search->places, " and above");
    if (relative)
        try_roots(search, path);
    if (relative && jvm_is_source(path))
        try_source_sets(search);
    if (standard && *source_path) {
        try_roots(search, relative ? path : standard - strlen("src/"));
        try_goroot(search, standard);
    }
    if (go && origin_go_version(path)) {
        try_dependency(search, origin_go_version(path));
        return;
    }
    if (standard)
        return;
    if (registry)
        try_cargo(search, registry + strlen("/registry/src/"));
    if (go && !library)
        try_modules(search);
    if (go && (text_starts_with(path, "cmd/") || text_starts_with(path, "vendor/")))
        try_goroot(search, path);
    /* With -trimpath a path starts with its module, so one that go.mod does not name is someone else's. */
    if (!(go && relative && search->has_module) || library)
        try_suffixes(search, library);
}

char *source_search(const char *path, const char *source_path, text_buffer *places)
{
    struct search search = {.path = path, .places = places};
    string_list folders = text_split(source_path, ":");
    char *here = folders.count ? NULL : getcwd(NULL, 0);

    if (!folders.count)
        add_roots(&search, here ? here : ".");
    array_each (folder, &folders)
        add_roots(&search, *folder);
    if (*path && strlen(path) < PATH_MAX)
        try_everywhere(&search, source_path);
    array_each (root, &search.roots) {
        free(root->folder);
        free(root->module);
    }
    array_free(&search.roots);
    string_list_free(&folders);
    free(here);
    return search.found;
}
