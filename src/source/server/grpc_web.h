/* gRPC over HTTP/1.1: messages in frames, and the status in a header or in the last frame. */
#ifndef SOURCE_SERVER_GRPC_WEB_H
#define SOURCE_SERVER_GRPC_WEB_H

#include "source/server/api.h"

/* Adds the bytes of one field of the response. */
bool grpc_web_call(const struct server *server, const char *path, const text_buffer *request, unsigned field,
                   text_buffer *bytes, struct error *err);

#endif
