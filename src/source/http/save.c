/* A fetched profile is kept, since the moment that it shows will not come again. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/folders.h"
#include "base/path.h"
#include "format/reader.h"
#include "source/http/fetch.h"
#include "stream/gzip.h"
#include "stream/packing.h"

enum { MAX_STEM = 200 };

/* Until the copy has been read. */
#define FIRST_STEM "pprof.download"

static void add_name_part(text_buffer *name, const char *part)
{
    if (*part)
        text_add(name, ".");
    for (; *part; part++)
        text_append(name, isalnum((unsigned char)*part) || strchr("-.", *part) ? part : "_", 1);
}

/* Such as pprof.server.samples.cpu */
static char *make_stem(const struct profile *profile)
{
    text_buffer name = {0};

    text_add(&name, "pprof");
    if (profile->mappings.count)
        add_name_part(&name, path_base(profile_string(profile, profile->mappings.items[0].file)));
    for (uint32_t type = 0; type < profile->types.count; type++)
        add_name_part(&name, profile_type_name(profile, type));
    name.count = MIN(name.count, MAX_STEM);
    return text_take(&name);
}

static int create_numbered(const char *prefix, const char *extension, char **path)
{
    for (unsigned number = 1;; number++) {
        *path = xformat("%s.%03u.%s", prefix, number, extension);

        int file = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);

        if (file >= 0 || errno != EEXIST)
            return file;
        free(*path);
    }
}

static const char *choose_extension(struct stream *stream)
{
    if (gzip_detect(stream))
        return "pb.gz";

    const struct reader *reader =
        reader_claiming(&(struct reading){.stream = stream}, &(enum claim){CLAIM_NO});

    if (reader && reader->extension && !archive_detect(stream))
        return reader->extension;
    return memchr(stream->at, '\0', MIN(stream_available(stream), READER_PEEK)) ? "bin" : "txt";
}

/* A new string: the path for that name. The folders that lead to it are made. */
static bool find_place(const char *name, char **path, struct error *err)
{
    const char *folder = getenv("PPROF_TMPDIR"), *home = getenv("HOME");

    if ((!folder || !*folder) && (!home || !*home))
        return error_set(err, "cannot save the profile: neither PPROF_TMPDIR nor HOME is set");
    *path = folder && *folder ? xformat("%s/%s", folder, name) : xformat("%s/pprof/%s", home, name);
    folders_make_above(*path);
    return true;
}

bool fetch_make_folder(char **path, struct error *err)
{
    if (!find_place("captures.XXXXXX", path, err))
        return false;
    if (mkdtemp(*path))
        return true;
    error_format(err, "cannot save %s: %s", *path, strerror(errno));
    free(*path);
    *path = NULL;
    return false;
}

static bool write_copy(struct fetched *fetched, struct error *err)
{
    const char *bytes = text_of(&fetched->body);
    struct stream stream = stream_over_memory(bytes, fetched->body.count);
    const char *extension = choose_extension(&stream);
    bool compress = !gzip_detect(&stream) && text_ends_with(extension, ".gz");
    char *prefix, *path;

    if (!find_place(FIRST_STEM, &prefix, err))
        return false;

    int file = create_numbered(prefix, extension, &path);
    bool ok = file >= 0 && gzip_write_file(file, bytes, fetched->body.count, compress);

    if (ok) {
        fetched->path = path;
    } else {
        error_format(err, "cannot save %s: %s", path, strerror(errno));
        if (file >= 0)
            unlink(path);
        free(path);
    }
    free(prefix);
    return ok;
}

void fetch_save(struct fetched *fetched)
{
    struct error err;

    free(fetched->path);
    free(fetched->save_failure);
    fetched->path = NULL;
    fetched->save_failure = write_copy(fetched, &err) ? NULL : xstrdup(err.message);
}

void fetch_rename_copy(struct fetched *fetched, const struct profile *profile)
{
    if (!fetched->path)
        return;

    const char *old = fetched->path, *name = path_base(old), *number = name + strlen(FIRST_STEM ".");
    char *stem = make_stem(profile), *prefix = xformat("%.*s%s", (int)(name - old), old, stem), *path;
    int reserved = create_numbered(prefix, strchr(number, '.') + 1, &path);

    if (reserved >= 0 && close(reserved) == 0 && rename(old, path) == 0) {
        free(fetched->path);
        fetched->path = path;
    } else { /* the first name will do */
        if (reserved >= 0)
            unlink(path);
        free(path);
    }
    free(prefix);
    free(stem);
}

char *fetch_describe_copy(const struct fetched *fetched)
{
    return fetched->path ? xformat("saved %s", fetched->path)
                         : xformat("%s was not saved: %s", fetched->name, fetched->save_failure);
}
