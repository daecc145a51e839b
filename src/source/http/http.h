/* HTTP requests, through libcurl. */
#ifndef SOURCE_HTTP_HTTP_H
#define SOURCE_HTTP_HTTP_H

#include "source/http/fetch.h"
#include "source/http/url.h"

struct http_reply {
    long status;
    text_buffer headers; /* as they came */
};

struct http_request {
    struct url url;
    int seconds; /* how long the server captures before it answers, or 0 */
    int timeout;
    const char *post;        /* the body to send, or NULL for a GET */
    struct fetched *fetched; /* has its name, and gets the body */
    /* The rest is optional. */
    const char *content_type; /* of `post`, which then has `post_size` bytes */
    size_t post_size;
    struct http_reply *reply; /* with it, no status is a failure */
};

/* A new string for `fetched`: the URL without credentials, and the host that it is reached from. */
char *fetch_name(const struct url *url, const struct fetch_options *options);

/* All at once; a failure leaves the others a little time to finish. Errors name the request. */
bool http_get_all(const struct http_request *requests, size_t count, const struct fetch_options *options,
                  const struct progress *progress, struct error *err);
/* A new string: what the server said to this request, on one line, without markup or credentials. */
char *http_quote(const struct http_request *request, const struct fetch_options *options, const char *text);

#endif
