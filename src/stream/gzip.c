#include "stream/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "stream/gzip_fast.h"

enum { WITH_GZIP_HEADER = 16, DEFAULT_MEMORY_LEVEL = 8 };

struct gzip {
    struct stream packed;
    z_stream zlib;
    bool in_member;
};

bool gzip_detect(const struct stream *stream)
{
    return stream_starts_with(stream, "\x1f\x8b", 2);
}

static bool read_inflated(void *context, uint8_t *into, size_t *got, const struct progress *progress,
                          struct error *err)
{
    struct gzip *gzip = context;

    gzip->zlib.next_out = into;
    gzip->zlib.avail_out = STREAM_CHUNK;
    gzip->packed.progress = progress;
    while (gzip->zlib.avail_out == STREAM_CHUNK) {
        if (!stream_want(&gzip->packed, 2, err))
            return false;
        if (!gzip->in_member) {
            if (!stream_available(&gzip->packed))
                break;
            bool may_be_cut = stream_available(&gzip->packed) == 1 && *gzip->packed.at == 0x1f;

            if (!gzip_detect(&gzip->packed) && !may_be_cut)
                return error_set(err, "corrupt: other bytes follow the gzip data");
            inflateReset(&gzip->zlib);
        }
        gzip->zlib.next_in = gzip->packed.at;
        gzip->zlib.avail_in = (uInt)MIN(stream_available(&gzip->packed), UINT_MAX);

        int status = inflate(&gzip->zlib, Z_NO_FLUSH);

        gzip->packed.at = gzip->zlib.next_in;
        gzip->in_member = status != Z_STREAM_END;
        if (status == Z_MEM_ERROR)
            memory_exhausted();
        if (status == Z_BUF_ERROR)
            return error_set_kind(err, ERROR_CUT, "cut off: the gzip data ends early, after %zu bytes",
                                  gzip->packed.total);
        if (status != Z_OK && status != Z_STREAM_END)
            return error_set(err, "corrupt gzip data: %s", gzip->zlib.msg ? gzip->zlib.msg : "unreadable");
    }
    *got = STREAM_CHUNK - gzip->zlib.avail_out;
    return true;
}

static void close_inflated(void *context)
{
    struct gzip *gzip = context;

    inflateEnd(&gzip->zlib);
    stream_close(&gzip->packed);
    free(gzip);
}

void gzip_wrap(struct stream *stream)
{
    if (stream->is_unproven && gzip_fast_wrap(stream))
        return;

    struct gzip *gzip = xcalloc(1, sizeof *gzip);

    if (inflateInit2(&gzip->zlib, MAX_WBITS + WITH_GZIP_HEADER) != Z_OK)
        memory_exhausted();
    stream_wrap(stream, &gzip->packed, (struct stream_source){read_inflated, close_inflated, gzip});
}

bool gzip_write_file(int file, const char *bytes, size_t size, bool compress)
{
    gzFile out = gzdopen(file, compress ? "wb" : "wbT");

    if (!out)
        memory_exhausted();

    bool written = gzfwrite(bytes, 1, size, out) == size;

    return gzclose(out) == Z_OK && written;
}

struct gzip_writer {
    FILE *out;
    z_stream zlib;
    uint8_t packed[STREAM_CHUNK];
};

struct gzip_writer *gzip_writer_open(FILE *out)
{
    struct gzip_writer *writer = xcalloc(1, sizeof *writer);

    writer->out = out;
    if (deflateInit2(&writer->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER,
                     DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    return writer;
}

static void write_deflated(struct gzip_writer *writer, int flush)
{
    do {
        writer->zlib.next_out = writer->packed;
        writer->zlib.avail_out = sizeof writer->packed;
        deflate(&writer->zlib, flush);
        fwrite(writer->packed, 1, sizeof writer->packed - writer->zlib.avail_out, writer->out);
    } while (!writer->zlib.avail_out);
}

void gzip_writer_add(struct gzip_writer *writer, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += STREAM_CHUNK) {
        writer->zlib.next_in = bytes + done;
        writer->zlib.avail_in = (uInt)MIN(size - done, STREAM_CHUNK);
        write_deflated(writer, Z_NO_FLUSH);
    }
}

void gzip_writer_close(struct gzip_writer *writer)
{
    write_deflated(writer, Z_FINISH);
    deflateEnd(&writer->zlib);
    free(writer);
}
