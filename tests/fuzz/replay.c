/* Runs each file in seeds/TARGET/, which must be accepted, and in findings/TARGET/, which must not crash. */
#include <glob.h>

#include "base/text.h"
#include "stream/stream.h"
#include "targets.h"

static bool replay(const char *path, bool must_accept)
{
    string_list parts = text_split(path, "/");
    const char *target = parts.items[parts.count - 2];
    struct stream file = {0};
    struct error err;
    bool ok = stream_open_file(&file, path, SIZE_MAX, NULL, &err) && stream_fill(&file, SIZE_MAX, &err);

#ifndef HAVE_YAJL
    must_accept &= !text_starts_with(target, "json");
#endif
#ifndef HAVE_ARCHIVE
    must_accept &= !text_starts_with(array_last(&parts), "libarchive.");
#endif
    fprintf(stderr, "%s\n", path);
    ok = ok && (fuzz_one(target, file.at, stream_available(&file)) || !must_accept ||
                error_set(&err, "the seed was refused"));
    if (!ok)
        error_print(err.message);
    stream_close(&file);
    string_list_free(&parts);
    return ok;
}

static bool replay_folder(const char *folder, bool are_seeds)
{
    char *pattern = xformat("%s/tests/fuzz/%s/*/*", getenv("srcdir") ? getenv("srcdir") : ".", folder);
    glob_t found = {0};
    bool ok = glob(pattern, 0, NULL, &found) == 0 || !are_seeds;

    for (size_t i = 0; i < found.gl_pathc; i++)
        ok &= replay(found.gl_pathv[i], are_seeds);
    globfree(&found);
    free(pattern);
    return ok;
}

int main(void)
{
    return replay_folder("seeds", true) && replay_folder("findings", false) ? EXIT_SUCCESS : EXIT_FAILURE;
}
