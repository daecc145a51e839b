/* A fetched profile is kept, since the moment that it shows will not come again. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "format/reader.h"
#include "source/http/fetch.h"
#include "stream/gzip.h"
#include "stream/packing.h"

enum { MAX_STEM = 200 };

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

/* A failure shows when the file is created. */
static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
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

bool fetch_save(const struct fetched *fetched, const struct profile *profile, char **path, struct error *err)
{
    const char *folder = getenv("PPROF_TMPDIR"), *home = getenv("HOME");
    const char *bytes = fetched->body.count ? fetched->body.items : "";
    size_t size = fetched->body.count;
    bool is_gzip = size > 1 && text_starts_with(bytes, "\x1f\x8b");
    struct stream stream = stream_over_memory(bytes, size);
    const struct reader *reader =
        reader_claiming(&(struct reading){.stream = &stream}, &(enum claim){CLAIM_NO});
    const char *extension = is_gzip                                                   ? "pb.gz"
                            : reader && reader->extension && !archive_detect(&stream) ? reader->extension
                            : memchr(bytes, '\0', MIN(size, READER_PEEK))             ? "bin"
                                                                                      : "txt";
    bool compress = !is_gzip && text_ends_with(extension, ".gz");

    *path = NULL;
    if ((!folder || !*folder) && (!home || !*home))
        return error_set(err, "cannot save the profile: neither PPROF_TMPDIR nor HOME is set");

    char *stem = make_stem(profile);
    char *prefix = folder && *folder ? xformat("%s/%s", folder, stem) : xformat("%s/pprof/%s", home, stem);

    make_folders(prefix);

    int file = create_numbered(prefix, extension, path);
    bool ok = file >= 0 && gzip_write_file(file, bytes, size, compress);

    if (!ok) {
        error_format(err, "cannot save %s: %s", *path, strerror(errno));
        if (file >= 0)
            unlink(*path);
        free(*path);
        *path = NULL;
    }
    free(prefix);
    free(stem);
    return ok;
}
