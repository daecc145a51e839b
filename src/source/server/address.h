/* A source on a profiling server: pyroscope+https://host/prefix/cpu{service_name="shop"}?time=-1h.. */
#ifndef SOURCE_SERVER_ADDRESS_H
#define SOURCE_SERVER_ADDRESS_H

#include "base/error.h"
#include "source/http/url.h"

/* Owns its strings. A missing part is "". */
struct address {
    const struct server_api *api;
    struct url url; /* of the server: the path is its prefix, and the parameters are credentials */
    char *type, *time;
    char *selector; /* with its braces */
};

/* By the scheme alone. */
bool address_is_of_server(const char *source);
/* Free `address` in either case. Errors do not repeat the source. */
bool address_parse(const char *source, struct address *address, struct error *err);
void address_free(struct address *address);

/* A new string that parses to the same. */
char *address_spell(const struct address *address, bool with_credentials);
/* A new string, with percent-encoding undone. */
char *address_decode(const char *text);
/* Percent-encodes all but the unreserved characters. */
void address_add_encoded(text_buffer *out, const char *text);

#endif
