/* HTTP requests, through libcurl. */
#ifndef SOURCE_HTTP_HTTP_H
#define SOURCE_HTTP_HTTP_H

#include "source/http/fetch.h"
#include "source/http/url.h"

struct http_request {
    struct url url;
    int seconds; /* how long the server captures before it answers, or 0 */
    int timeout;
    const char *post;        /* the body to send, or NULL for a GET */
    struct fetched *fetched; /* has its name, and gets the body */
};

/* All at once; a failure leaves the others a little time to finish. Errors name the request. */
bool http_get_all(const struct http_request *requests, size_t count, const struct fetch_options *options,
                  const struct progress *progress, struct error *err);

#endif
