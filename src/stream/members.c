#include "stream/members.h"

#include "base/library.h"
#include "base/text.h"

enum { TAR_BLOCK = 512, TAR_MAGIC_AT = 257 };

bool members_detect(const struct stream *stream)
{
    if (stream_starts_with(stream, "PK\3\4", 4) || stream_starts_with(stream, "PK\5\6", 4))
        return true;
    return stream_available(stream) >= TAR_MAGIC_AT + sizeof "ustar  " &&
           (memcmp(stream->at + TAR_MAGIC_AT, "ustar", sizeof "ustar") == 0 ||
            memcmp(stream->at + TAR_MAGIC_AT, "ustar  ", sizeof "ustar  ") == 0);
}

#ifdef HAVE_ARCHIVE

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <unistd.h>

#include "stream/libarchive.h"
#include "stream/limits.h"

#define SILENT_BYTES ((size_t)64 << 20)

struct walk {
    struct archive *archive;
    struct stream *stream; /* or NULL, and then the rest of this group is in use */
    int file;
    off_t size, offset;
    uint8_t *block;

    const struct progress *progress;
    size_t given;
    bool input_failed; /* as opposed to libarchive */
    struct error input_error;
};

static bool report(const struct walk *walk, struct error *err)
{
    return progress_report(walk->progress, "Reading",
                           walk->size ? (double)walk->offset / (double)walk->size : -1, err);
}

static la_ssize_t give_from_stream(struct archive *archive, void *context, const void **bytes)
{
    struct walk *walk = context;
    struct stream *stream = walk->stream;

    stream->progress = walk->progress;
    walk->input_failed = walk->input_failed || !stream_want(stream, 1, &walk->input_error) ||
                         (!stream->source.read && !report(walk, &walk->input_error));
    if (walk->input_failed)
        return ARCHIVE_FATAL;

    size_t size = MIN(stream_available(stream), STREAM_CHUNK);

    *bytes = stream->at;
    stream->at += size;
    return (la_ssize_t)size;
}

static la_ssize_t give_from_file(struct archive *archive, void *context, const void **bytes)
{
    struct walk *walk = context;

    walk->input_failed = walk->input_failed || !report(walk, &walk->input_error);
    if (walk->input_failed)
        return ARCHIVE_FATAL;

    ssize_t count = pread(walk->file, walk->block, STREAM_CHUNK, walk->offset);

    if (count < 0) {
        error_format(&walk->input_error, "%s", strerror(errno));
        walk->input_failed = true;
        return ARCHIVE_FATAL;
    }
    walk->offset += count;
    *bytes = walk->block;
    return count;
}

/* Never past the end, so that libarchive notices a file that is cut off. */
static la_int64_t skip_in_file(struct archive *archive, void *context, la_int64_t wanted)
{
    struct walk *walk = context;
    la_int64_t step = MAX(0, MIN(wanted, walk->size - walk->offset));

    walk->offset += step;
    return step;
}

static la_int64_t seek_in_file(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    struct walk *walk = context;
    off_t origin = whence == SEEK_END ? walk->size : whence == SEEK_CUR ? walk->offset : 0;

    if (offset < -origin || offset > walk->size - origin)
        return ARCHIVE_FATAL;
    return walk->offset = origin + offset;
}

static bool explain(const struct walk *walk, struct error *err)
{
    const char *reason = libarchive->archive_error_string(walk->archive);

    if (walk->input_failed)
        return error_set(err, "%s", walk->input_error.message);
    /* libarchive has no error code for an early end, only these wordings. */
    if (reason && (strcasestr(reason, "truncated") || strcasestr(reason, "premature")))
        return error_set(err, "cut off: the archive ends early");
    if (!reason || strstr(reason, "Unrecognized"))
        return error_set(err, "cut off or corrupt archive");
    return error_set(err, "corrupt archive: %.*s", (int)strcspn(reason, "\n"), reason);
}

static bool read_member(void *context, uint8_t *into, size_t *got, const struct progress *progress,
                        struct error *err)
{
    struct walk *walk = context;
    la_ssize_t count;

    walk->progress = progress;
    count = libarchive->archive_read_data(walk->archive, into, STREAM_CHUNK);
    if (count < 0)
        return explain(walk, err);
    *got = (size_t)count;
    /* A stream tells how far it is by itself, but only as it is read, and a sparse member takes no reading.
     */
    walk->given += *got;
    return (walk->stream && walk->given % SILENT_BYTES >= *got) || report(walk, err);
}

static struct member describe(struct walk *walk, struct archive_entry *entry)
{
    const char *name = libarchive->archive_entry_pathname(entry);
    mode_t type = libarchive->archive_entry_filetype(entry);

    return (struct member){
        .name = name ? name : "",
        .type = type == AE_IFDIR                                                ? MEMBER_FOLDER
                : type != AE_IFREG || libarchive->archive_entry_hardlink(entry) ? MEMBER_SPECIAL
                : libarchive->archive_entry_is_encrypted(entry)                 ? MEMBER_ENCRYPTED
                                                                                : MEMBER_FILE,
        .size = libarchive->archive_entry_size_is_set(entry) ? libarchive->archive_entry_size(entry) : -1,
        .source = {.read = read_member, .context = walk}};
}

static bool check_end(struct walk *walk, struct error *err)
{
    bool is_tar =
        (libarchive->archive_format(walk->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
    const void *rest;

    /* libarchive is content with a tar that stops between two members, without its closing block. */
    if (is_tar && libarchive->archive_filter_bytes(walk->archive, 0) -
                          libarchive->archive_read_header_position(walk->archive) <
                      TAR_BLOCK)
        return error_set(err, "cut off: the archive ends early");
    /* The checksum of the compression comes last. */
    while (walk->stream && give_from_stream(walk->archive, walk, &rest) > 0)
        continue;
    return !walk->input_failed || explain(walk, err);
}

static bool visit_all(struct walk *walk, member_visitor *visit, void *context, struct error *err)
{
    const struct progress *progress = walk->progress;

    for (size_t count = 0;; count++) {
        struct archive_entry *entry;

        walk->progress = progress;

        int status = libarchive->archive_read_next_header(walk->archive, &entry);

        if (status == ARCHIVE_EOF)
            return check_end(walk, err);
        if (walk->input_failed || (status != ARCHIVE_OK && status != ARCHIVE_WARN))
            return explain(walk, err);
        if (count == MAX_MEMBERS)
            return error_set(err, "the archive has more members than the limit of %d", MAX_MEMBERS);

        struct member member = describe(walk, entry);

        if (!visit(context, &member, err))
            return false;
    }
}

static bool run(struct walk *walk, member_visitor *visit, void *context, struct error *err)
{
    if (!libarchive_new_reader(&walk->archive, err))
        return false;
    libarchive->archive_read_support_format_tar(walk->archive);
    libarchive->archive_read_support_format_zip(walk->archive);
    if (!walk->stream)
        libarchive->archive_read_set_seek_callback(walk->archive, seek_in_file);

    /* libarchive drops a name that the locale cannot spell. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, SYSTEM_UTF8_LOCALE, (locale_t)0), usual = uselocale(utf8);
    bool ok = (libarchive->archive_read_open2(walk->archive, walk, NULL,
                                              walk->stream ? give_from_stream : give_from_file,
                                              walk->stream ? NULL : skip_in_file, NULL) == ARCHIVE_OK ||
               explain(walk, err)) &&
              visit_all(walk, visit, context, err);

    libarchive->archive_read_free(walk->archive);
    uselocale(usual);
    if (utf8)
        freelocale(utf8);
    return ok;
}

bool members_walk_stream(struct stream *stream, member_visitor *visit, void *context, struct error *err)
{
    const struct progress *progress = stream->progress;
    bool ok = run(&(struct walk){.stream = stream, .progress = progress}, visit, context, err);

    stream->progress = progress;
    return ok;
}

bool members_walk_file(const char *path, const struct progress *progress, member_visitor *visit,
                       void *context, struct error *err)
{
    struct walk walk = {.file = open(path, O_RDONLY | O_CLOEXEC), .progress = progress};

    if (walk.file < 0)
        return error_set(err, "%s", strerror(errno));
    walk.size = lseek(walk.file, 0, SEEK_END);
    walk.block = xreallocarray(NULL, STREAM_CHUNK, 1);

    bool ok = run(&walk, visit, context, err);

    free(walk.block);
    close(walk.file);
    return ok;
}

#else

bool members_walk_stream(struct stream *stream, member_visitor *visit, void *context, struct error *err)
{
    return members_walk_file("", NULL, visit, context, err);
}

bool members_walk_file(const char *path, const struct progress *progress, member_visitor *visit,
                       void *context, struct error *err)
{
    return library_absent("open tar and zip archives", HEADERS_OF_ARCHIVE, err);
}

#endif
