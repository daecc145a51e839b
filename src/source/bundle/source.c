#include "source/bundle/source.h"

#include <fnmatch.h>
#include <glob.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "format/reader.h"
#include "stream/members.h"

/* `if_unknown` is the answer for a file that cannot be unpacked far enough to tell. */
static bool holds_archive(const char *path, bool if_unknown)
{
    struct stream stream = {0};
    struct error ignored;

    if (!stream_is_regular_file(path))
        return false;

    bool unpacked =
        stream_open_file(&stream, path, SIZE_MAX, NULL, &ignored) && reader_unpack(&stream, &ignored);
    bool found = members_detect(&stream) || (!unpacked && if_unknown);

    stream_close(&stream);
    return found;
}

bool bundle_is_archive(const char *path)
{
    return holds_archive(path, false);
}

bool bundle_may_be_archive(const char *path)
{
    return holds_archive(path, true);
}

static char *expand_home(char *path)
{
    glob_t found = {0};

    if (*path == '~' && glob(path, GLOB_TILDE, NULL, &found) == 0 && found.gl_pathc == 1) {
        free(path);
        path = xstrdup(found.gl_pathv[0]);
    }
    globfree(&found);
    return path;
}

char *bundle_split_source(const char *source, const char **inside)
{
    struct stat status;

    if (!strchr(source, ':') || stat(source, &status) == 0)
        return NULL;
    /* The archive's own name may have colons, as a time of day does. */
    for (const char *colon = source; (colon = strchr(colon, ':')); colon++) {
        char *path = expand_home(xstrndup(source, (size_t)(colon - source)));

        if (!text_starts_with(colon, "://") && bundle_may_be_archive(path)) {
            if (inside)
                *inside = colon + 1;
            return path;
        }
        free(path);
    }
    return NULL;
}

char *bundle_clean_name(const char *name)
{
    char *safe = text_escaped(name), *clean = path_clean(safe + strspn(safe, "/"));

    if (text_equal(clean, "."))
        *clean = '\0';
    free(safe);
    return clean;
}

enum fit bundle_fit(const char *pattern, const char *name)
{
    size_t length = strlen(pattern);

    if (text_equal(pattern, name))
        return FIT_EXACT;
    if (!length || (strncmp(name, pattern, length) == 0 && name[length] == '/'))
        return FIT_FOLDER;
    if (!strpbrk(pattern, "*?[") || fnmatch(pattern, name, FNM_LEADING_DIR) != 0)
        return FIT_NONE;
    return fnmatch(pattern, name, FNM_PATHNAME | FNM_LEADING_DIR) == 0 ? FIT_GLOB : FIT_ACROSS_FOLDERS;
}
