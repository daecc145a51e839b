#include "stream/packing.h"

#include "base/library.h"
#include "base/text.h"

#define ZSTD_MAGIC "\x28\xb5\x2f\xfd"

enum packing { PACKING_ZSTD, PACKING_LZ4, PACKING_XZ, PACKING_BZIP2 };

static const struct signature {
    const char *name, *magic;
    size_t size;
    enum packing packing;
} signatures[] = {
    {"zstd", ZSTD_MAGIC, 4, PACKING_ZSTD},
    {"zstd", "\x50\x2a\x4d\x18", 4, PACKING_ZSTD}, /* pzstd begins with a skippable frame */
    {"lz4", "\x04\x22\x4d\x18", 4, PACKING_LZ4},
    {"lz4", "\x02\x21\x4c\x18", 4, PACKING_LZ4}, /* lz4 -l */
    {"xz", "\xfd\x37\x7a\x58\x5a", 5, PACKING_XZ},
};
/* The block size, a digit, stands between the two parts of its signature. */
static const struct signature bzip2 = {"bzip2", "BZh", 3, PACKING_BZIP2};

static const struct signature *find_signature(const struct stream *stream)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (stream_starts_with(stream, signatures[i].magic, signatures[i].size))
            return &signatures[i];
    if (stream_starts_with(stream, bzip2.magic, bzip2.size) && stream_available(stream) >= 10 &&
        memcmp(stream->at + 4, "1AY&SY", 6) == 0)
        return &bzip2;
    return NULL;
}

bool archive_detect(const struct stream *stream)
{
    return find_signature(stream) != NULL;
}

#ifdef HAVE_ARCHIVE

#include "stream/libarchive.h"

/* libarchive refuses a larger zstd window, and has no option to allow more. */
#define MAX_WINDOW_LOG 27
#define MAX_WINDOW ((size_t)1 << MAX_WINDOW_LOG)

struct unpacker {
    struct stream packed;
    struct archive *archive;
    const char *name;
    size_t unpadded_size; /* of the packed bytes so far, without zeros at their end */
    size_t unpacked_size;
    uint8_t header[6]; /* of a zstd frame, up to its window */
    bool is_narrowed, started, input_failed, failed;
    struct error input_error, failure;
};

/* Not knowing the size of a pipe, zstd --long=31 asks for a window of 2 GiB. No match reaches back past the
 * start, so a smaller window gives the same bytes until it is full (RFC 8878, 3.1.1.1.2). */
static bool narrow_window(struct unpacker *unpacker)
{
    enum { FLAGS = 4, WINDOW = 5, HAS_NO_WINDOW = 0x20, LARGEST = (MAX_WINDOW_LOG - 10) << 3 };
    const struct stream *packed = &unpacker->packed;

    if (!stream_starts_with(packed, ZSTD_MAGIC, FLAGS) || stream_available(packed) <= WINDOW ||
        packed->at[FLAGS] & HAS_NO_WINDOW || packed->at[WINDOW] <= LARGEST)
        return false;
    memcpy(unpacker->header, packed->at, WINDOW);
    unpacker->header[WINDOW] = LARGEST;
    return true;
}

static la_ssize_t give_packed(struct archive *archive, void *context, const void **bytes)
{
    struct unpacker *unpacker = context;
    struct stream *packed = &unpacker->packed;

    if (!unpacker->unpadded_size && narrow_window(unpacker)) {
        unpacker->is_narrowed = true;
        unpacker->unpadded_size = sizeof unpacker->header;
        packed->at += sizeof unpacker->header;
        *bytes = unpacker->header;
        return sizeof unpacker->header;
    }
    if (!stream_want(packed, 1, &unpacker->input_error)) {
        unpacker->input_failed = true;
        return ARCHIVE_FATAL;
    }

    size_t size = stream_available(packed);
    size_t unpadded = size;

    while (unpadded && !packed->at[unpadded - 1])
        unpadded--;
    if (unpadded)
        unpacker->unpadded_size = stream_offset(packed) + unpadded;
    *bytes = packed->at;
    packed->at = packed->end;
    return (la_ssize_t)size;
}

static bool fail_as_cut(const struct unpacker *unpacker, struct error *err)
{
    return error_set_kind(err, ERROR_CUT, "cut off: the %s data ends early, after %zu bytes", unpacker->name,
                          unpacker->packed.total);
}

static bool refuse_window(struct error *err)
{
    return error_set_kind(err, ERROR_UNSUPPORTED,
                          "packed by zstd --long with a window past the limit of 128MB; "
                          "unpack it first with zstd -d --long=31");
}

static bool explain(const struct unpacker *unpacker, struct error *err)
{
    const char *reason = libarchive->archive_error_string(unpacker->archive);

    if (unpacker->input_failed)
        return error_set_kind(err, unpacker->input_error.kind, "%s", unpacker->input_error.message);
    /* libarchive has no error code for an early end, only these wordings. */
    if (reason && (strcasestr(reason, "truncated") || strstr(reason, "No progress")))
        return fail_as_cut(unpacker, err);
    if (reason && strstr(reason, "requires too much memory"))
        return refuse_window(err);
    if (!reason)
        return error_set(err, "cut off or corrupt %s data", unpacker->name);
    return error_set(err, "corrupt %s data: %s", unpacker->name, reason);
}

static bool start(struct unpacker *unpacker, bool *empty, struct error *err)
{
    struct archive_entry *entry;

    unpacker->started = true;
    /* With a header that it does not accept, libarchive would pass the bytes on as they are. */
    if (libarchive->archive_read_open(unpacker->archive, unpacker, NULL, give_packed, NULL) != ARCHIVE_OK ||
        libarchive->archive_filter_code(unpacker->archive, 0) == ARCHIVE_FILTER_NONE)
        return explain(unpacker, err);

    int status = libarchive->archive_read_next_header(unpacker->archive, &entry);

    *empty = status == ARCHIVE_EOF;
    return *empty || status == ARCHIVE_OK || explain(unpacker, err);
}

/* After a bzip2 or lz4 stream, libarchive takes whatever is not the whole header of another for the end. */
static bool check_end(struct unpacker *unpacker, struct error *err)
{
    enum { LONGEST_HEADER = 14 };
    size_t used = (size_t)libarchive->archive_filter_bytes(unpacker->archive, -1);
    const void *rest;

    while (unpacker->unpadded_size <= used + LONGEST_HEADER &&
           give_packed(unpacker->archive, unpacker, &rest) > 0)
        continue;
    if (unpacker->input_failed)
        return explain(unpacker, err);
    if (unpacker->unpadded_size <= used) /* tar may fill its last block with zeros */
        return true;
    return unpacker->packed.total < used + LONGEST_HEADER
               ? fail_as_cut(unpacker, err)
               : error_set(err, "corrupt: other bytes follow the %s data", unpacker->name);
}

static bool unpack(struct unpacker *unpacker, uint8_t *into, size_t *got, struct error *err)
{
    bool empty = false;

    if (!unpacker->started && !start(unpacker, &empty, err))
        return false;

    la_ssize_t count = empty ? 0 : libarchive->archive_read_data(unpacker->archive, into, STREAM_CHUNK);

    if (count < 0 || unpacker->input_failed)
        return explain(unpacker, err);
    unpacker->unpacked_size += (size_t)count;
    if (unpacker->is_narrowed && unpacker->unpacked_size > MAX_WINDOW)
        return refuse_window(err);
    *got = (size_t)count;
    return count || check_end(unpacker, err);
}

/* A reader may come again after a cut, and libarchive would then answer differently. */
static bool read_unpacked(void *context, uint8_t *into, size_t *got, const struct progress *progress,
                          struct error *err)
{
    struct unpacker *unpacker = context;

    unpacker->packed.progress = progress;
    unpacker->failed = unpacker->failed || !unpack(unpacker, into, got, &unpacker->failure);
    if (unpacker->failed)
        *err = unpacker->failure;
    return !unpacker->failed;
}

static void close_unpacked(void *context)
{
    struct unpacker *unpacker = context;

    libarchive->archive_read_free(unpacker->archive);
    stream_close(&unpacker->packed);
    free(unpacker);
}

bool archive_wrap(struct stream *stream, struct error *err)
{
    const struct signature *signature = find_signature(stream);
    struct archive *archive;

    if (!libarchive_new_reader(&archive, err))
        return false;

    int (*const enable[])(struct archive *) = {[PACKING_ZSTD] = libarchive->archive_read_support_filter_zstd,
                                               [PACKING_LZ4] = libarchive->archive_read_support_filter_lz4,
                                               [PACKING_XZ] = libarchive->archive_read_support_filter_xz,
                                               [PACKING_BZIP2] =
                                                   libarchive->archive_read_support_filter_bzip2};

    /* A mere warning here means that libarchive would run an external program. */
    if (enable[signature->packing](archive) != ARCHIVE_OK) {
        libarchive->archive_read_free(archive);
        return error_set(err, "this system's libarchive was built without %s", signature->name);
    }
    libarchive->archive_read_support_format_raw(archive);
    libarchive->archive_read_support_format_empty(archive);

    struct unpacker *unpacker = xcalloc(1, sizeof *unpacker);

    unpacker->archive = archive;
    unpacker->name = signature->name;
    stream_wrap(stream, &unpacker->packed, (struct stream_source){read_unpacked, close_unpacked, unpacker});
    return true;
}

#else

bool archive_wrap(struct stream *stream, struct error *err)
{
    return library_absent("unpack zstd, lz4, xz or bzip2", HEADERS_OF_ARCHIVE, err);
}

#endif
