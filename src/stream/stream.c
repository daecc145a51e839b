#include "stream/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"

struct stream stream_over(struct stream_source source, size_t limit)
{
    static const uint8_t nothing[1];

    return (struct stream){.at = nothing, .end = nothing, .source = source, .limit = limit};
}

void stream_wrap(struct stream *stream, struct stream *inner, struct stream_source source)
{
    *inner = *stream;
    *stream = stream_over(source, inner->limit);
    stream->progress = inner->progress;
    stream->is_borrowed = inner->is_borrowed;
}

struct stream stream_over_memory(const void *bytes, size_t size)
{
    return (struct stream){
        .at = bytes, .end = (const uint8_t *)bytes + size, .total = size, .limit = SIZE_MAX, .ended = true};
}

bool stream_refuse_size(size_t limit, struct error *err)
{
    return error_set_kind(err, ERROR_UNSUPPORTED, "larger than the limit of %s; -max_input raises it",
                          units_format((double)limit, "B", "auto").text);
}

bool stream_fill(struct stream *stream, size_t size, struct error *err)
{
    bool ok = true;

    if (stream->ended)
        return true;
    stream->buffer.count = stream_available(stream);
    if (stream->buffer.count)
        memmove(stream->buffer.items, stream->at, stream->buffer.count);
    /* The buffer grows with the bytes that come, never with a size that the input merely claims. */
    while (ok && !stream->ended && stream->buffer.count < size) {
        size_t got = 0;

        /* Two at first, or the read that finds the end of a small input would copy it. */
        array_reserve(&stream->buffer, stream->buffer.items ? STREAM_CHUNK : 2 * STREAM_CHUNK);
        ok = stream->source.read(stream->source.context, stream->buffer.items + stream->buffer.count, &got,
                                 stream->progress, err);
        stream->buffer.count += got;
        stream->total += got;
        stream->ended = ok && got == 0;
        if (ok && stream->total > stream->limit)
            ok = stream->fixed_limit ? error_set(err, "larger than the limit of %s",
                                                 units_format((double)stream->limit, "B", "auto").text)
                                     : stream_refuse_size(stream->limit, err);
    }
    stream->at = stream->buffer.items;
    stream->end = stream->at + stream->buffer.count;
    stream->is_cut = !ok && err->kind == ERROR_CUT;
    stream->failed |= !ok && !stream->is_cut;
    return ok;
}

bool stream_starts_with(const struct stream *stream, const char *magic, size_t size)
{
    return stream_available(stream) >= size && memcmp(stream->at, magic, size) == 0;
}

void stream_close(struct stream *stream)
{
    if (stream->source.close)
        stream->source.close(stream->source.context);
    array_free(&stream->buffer);
    *stream = (struct stream){0};
}

struct file {
    int fd;
    size_t size, done; /* the size of a pipe is 0 */
};

static bool read_file(void *context, uint8_t *into, size_t *got, const struct progress *progress,
                      struct error *err)
{
    struct file *file = context;

    /* Polling keeps the wait for a slow pipe cancellable. */
    while (!file->size && poll(&(struct pollfd){.fd = file->fd, .events = POLLIN}, 1, 100) <= 0)
        if (file->done && !progress_report(progress, "Reading", -1, err))
            return false;

    ssize_t count = read(file->fd, into, STREAM_CHUNK);

    if (count < 0)
        return error_set(err, "%s", strerror(errno));
    *got = (size_t)count;
    file->done += *got;
    return progress_report(progress, "Reading", file->size ? (double)file->done / (double)file->size : -1,
                           err);
}

static void close_file(void *context)
{
    close(((struct file *)context)->fd);
    free(context);
}

bool stream_is_regular_file(const char *path)
{
    struct stat status;

    return !text_equal(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool stream_open_file(struct stream *stream, const char *path, size_t limit, const struct progress *progress,
                      struct error *err)
{
    int fd = text_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    struct stat status;

    if (fd < 0)
        return error_set(err, "%s", strerror(errno));

    struct file *file = xcalloc(1, sizeof *file);

    file->fd = fd;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        file->size = (size_t)status.st_size;
    *stream = stream_over((struct stream_source){read_file, close_file, file}, limit);
    stream->progress = progress;
    return true;
}
