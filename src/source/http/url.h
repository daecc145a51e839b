/* URLs as people type them, and the credentials in them. This works without libcurl. */
#ifndef SOURCE_HTTP_URL_H
#define SOURCE_HTTP_URL_H

#include "base/text.h"

/* Owns its strings. A missing part is "". */
struct url {
    char *scheme, *login, *host, *port, *path;
    string_list parameters; /* "name=value", still encoded */
};

/* Takes http, https, https+insecure and host:port. There is nothing to free after a failure. */
bool url_parse(const char *text, struct url *url);
/* A new string. */
char *url_format(const struct url *url);
void url_free(struct url *url);

/* From a brace to past its partner outside quotes, or to the end. */
size_t url_selector_length(const char *text);
/* Up to the first blank, or in a URL the first outside the braces of a selector. */
size_t url_word_length(const char *text);

/* The scheme's, if it has none. */
const char *url_port(const struct url *url);
bool url_is_secure(const struct url *url);
bool url_is_loopback(const struct url *url);
bool url_same_origin(const struct url *left, const struct url *right);

/* The value, or NULL. */
const char *url_parameter(const struct url *url, const char *name);
void url_set_parameter(struct url *url, const char *name, int value);

bool url_has_credentials(const struct url *url);
/* Adds the password and the values of token-like parameters. */
void url_list_secrets(const struct url *url, string_list *secrets);
/* Drops the login, and the parameters that have one of these values. */
void url_drop_secrets(struct url *url, const string_list *secrets);
/* A new string, without credentials. */
char *url_format_public(const struct url *url);

#endif
