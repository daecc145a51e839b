#include "source/server/grpc_web.h"

enum { HEAD_SIZE = 5, FRAME_MESSAGE = 0, FRAME_TRAILERS = 0x80 };

/* A new string. Each header has a line break before it. */
static char *find_header(const char *headers, const char *name)
{
    const char *found = strcasestr(headers, name), *value = found ? found + strlen(name) : "";

    value += strspn(value, " ");
    return xstrndup(value, strcspn(value, "\r\n"));
}

/* Trailers join the headers. */
static bool read_frames(struct call *call, unsigned field, text_buffer *bytes)
{
    const char *at = text_of(&call->answer.body), *end = at + call->answer.body.count, *found;

    for (size_t size, length; end - at >= HEAD_SIZE; at += size) {
        const unsigned char *head = (const unsigned char *)at;

        size = (size_t)head[1] << 24 | (size_t)head[2] << 16 | (size_t)head[3] << 8 | head[4];
        at += HEAD_SIZE;
        if (size > (size_t)(end - at))
            return false;
        if (*head == FRAME_TRAILERS)
            text_addf(&call->reply.headers, "\n%.*s", (int)size, at);
        else if (*head != FRAME_MESSAGE || !message_find(at, size, field, &found, &length))
            return false;
        else if (found)
            text_append(bytes, found, length);
    }
    return at == end;
}

static bool check_status(struct call *call, const struct server *server, struct error *err)
{
    char *status = find_header(text_of(&call->reply.headers), "\ngrpc-status:");
    char *encoded = find_header(text_of(&call->reply.headers), "\ngrpc-message:");
    char *message = address_decode(encoded), *name = xformat("status %ld", strtol(status, NULL, 10));
    bool ok = text_equal(status, "0") ||
              (*status ? call_refuse(server, name, message, err) : call_doubt(call, server, err));

    free(status);
    free(encoded);
    free(message);
    free(name);
    return ok;
}

bool grpc_web_call(const struct server *server, const char *path, const text_buffer *request, unsigned field,
                   text_buffer *bytes, struct error *err)
{
    struct call call = {path, .content_type = "application/grpc-web+proto"};

    array_push(&call.body, FRAME_MESSAGE);
    for (int shift = 24; shift >= 0; shift -= 8)
        array_push(&call.body, (char)(request->count >> shift));
    text_append(&call.body, request->items, request->count);

    bool ok = call_send(&call, server, err) && call_check(&call, server, err) &&
              (read_frames(&call, field, bytes) || call_doubt(&call, server, err)) &&
              check_status(&call, server, err);

    call_free(&call);
    return ok;
}
