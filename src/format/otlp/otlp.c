/* OpenTelemetry profiles: one bare message, messages behind their lengths, or JSON. */
#include "format/otlp/json.h"
#include "stream/gzip.h"
#include "stream/packing.h"

static struct wire take_bytes(struct stream *stream, size_t size)
{
    stream->at += size;
    return (struct wire){stream->at - size, stream->at};
}

/* The dictionary may come last, so a message must be in memory whole. The stream would keep it too long. */
static bool read_bare(struct otlp_messages *messages, struct stream *stream, struct error *err)
{
    text_buffer bytes = {0};
    bool ok;

    for (; (ok = stream_want(stream, 1, err)) && stream_available(stream); stream->at = stream->end)
        text_append(&bytes, (const char *)stream->at, stream_available(stream));

    const uint8_t *start = (const uint8_t *)text_of(&bytes);

    ok = ok && otlp_messages_add(messages, (struct wire){start, start + bytes.count}, err);
    array_free(&bytes);
    return ok;
}

static bool add_unpacked(struct otlp_messages *messages, struct wire message, struct error *err)
{
    if (!wire_size(message) || *message.at != '{')
        return otlp_messages_add(messages, message, err);
    if (otlp_json_add(messages, (const char *)message.at, wire_size(message), err))
        return true;
    err->kind = err->kind == ERROR_FOREIGN ? ERROR_FAULT : err->kind;
    return false;
}

static bool unpack(struct stream *stream, struct error *err)
{
    if (gzip_detect(stream))
        gzip_wrap(stream);
    else if (archive_detect(stream) && !archive_wrap(stream, err))
        return false;
    return stream_fill(stream, SIZE_MAX, err);
}

/* The Collector and gRPC compress each message by itself. `room` is what the limit on an input leaves. */
static bool add_framed(struct otlp_messages *messages, struct wire message, size_t *room, struct error *err)
{
    struct stream stream = stream_over_memory(message.at, wire_size(message));
    size_t limit = stream.limit = messages->reading->stream->limit;
    bool ok = unpack(&stream, err);
    size_t size = stream_available(&stream);

    ok = ok && (size <= *room || stream_refuse_size(limit, err)) &&
         add_unpacked(messages, take_bytes(&stream, size), err);
    *room -= MIN(size, *room);
    stream_close(&stream);
    return ok;
}

static bool read_framed(struct otlp_messages *messages, struct stream *stream, size_t head_size,
                        struct error *err)
{
    size_t room = stream->limit;

    for (size_t number = 1; stream_want_until_cut(stream, head_size, err); number++) {
        if (!stream_available(stream) && !stream->is_cut)
            return true;

        size_t size = stream_available(stream) < head_size ? 0 : otlp_framed_length(stream->at, head_size);

        if (!stream_want_until_cut(stream, head_size + size, err))
            return false;
        if (stream_available(stream) < head_size + size) {
            reading_warn(messages->reading, "cut off in message %zu; showing what came before it", number);
            return number > 1 || error_set(err, "cut off: its first message is incomplete");
        }
        stream->at += head_size;
        if (!add_framed(messages, take_bytes(stream, size), &room, err))
            return error_is_damage(err) ? error_wrap(err, "message %zu", number) : false;
    }
    return false;
}

static bool read_otlp(const struct reading *reading, struct error *err)
{
    struct stream *stream = reading->stream;
    struct otlp_messages messages = otlp_messages_begin(reading);
    enum otlp_form form =
        stream->preamble ? OTLP_JSON
                         : otlp_form_of((const char *)stream->at, MIN(stream_available(stream), READER_PEEK));
    bool ok = form == OTLP_FRAMED ? read_framed(&messages, stream, OTLP_LENGTH_SIZE, err)
              : form == OTLP_GRPC ? read_framed(&messages, stream, OTLP_GRPC_HEAD_SIZE, err)
              : form == OTLP_BARE ? read_bare(&messages, stream, err)
                                  : otlp_json_read(&messages, err);

    ok = ok && otlp_messages_finish(&messages, err);
    otlp_messages_free(&messages);
    return ok;
}

const struct reader otlp_reader = {"OTLP", otlp_detect, .read = read_otlp, .has_header = true,
                                   .preview = PREVIEW_WHOLE};
