#include "source/http/url.h"

#include <strings.h>

#define DIGITS "0123456789"

static const char *read_scheme(const char *text)
{
    static const char *const schemes[] = {"http", "https", "https+insecure"};

    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        size_t length = strlen(schemes[i]);

        if (strncasecmp(text, schemes[i], length) == 0 && text_starts_with(text + length, "://"))
            return schemes[i];
    }
    return "";
}

static const char *skip_host(const char *text)
{
    return *text == '[' && strchr(text, ']') ? strchr(text, ']') + 1 : text + strcspn(text, ":/?#");
}

static bool is_port(const char *text)
{
    return *text == ':' && strspn(text + 1, DIGITS) && strchr("/?#", text[1 + strspn(text + 1, DIGITS)]);
}

static const char *skip_login(const char *text)
{
    const char *at = memrchr(text, '@', strcspn(text, "/?#")), *host_end = skip_host(text);

    /* What follows the colon is no port, so it is a password with a slash that was not escaped. */
    if (!at && *host_end == ':' && !is_port(host_end) && !text_starts_with(host_end, "://"))
        at = strchr(host_end, '@');
    return at ? at + 1 : text;
}

bool url_parse(const char *text, struct url *url)
{
    const char *scheme = read_scheme(text);
    const char *login = *scheme ? text + strlen(scheme) + strlen("://") : text;
    const char *host = skip_login(login), *colon = skip_host(host);
    const char *port = colon + (*colon == ':'), *path = port + strcspn(port, "/?#");
    const char *path_end = path + strcspn(path, "?#");

    if (!*scheme && !is_port(colon))
        return false;

    char *query = *path_end == '?' ? xstrndup(path_end + 1, strcspn(path_end + 1, "#")) : xstrdup("");

    *url = (struct url){.scheme = xstrdup(scheme),
                        .login = xstrndup(login, host > login ? (size_t)(host - login) - 1 : 0),
                        .host = xstrndup(host, (size_t)(colon - host)),
                        .port = xstrndup(port, (size_t)(path - port)),
                        .path = xstrndup(path, (size_t)(path_end - path)),
                        .parameters = text_split(query, "&")};
    free(query);
    return true;
}

static const char *value_of(const char *parameter)
{
    const char *equals = strchr(parameter, '=');

    return equals ? equals + 1 : "";
}

static bool is_secret(const char *parameter)
{
    static const char *const hints[] = {"token", "key",        "secret", "pass",    "pwd",   "auth",
                                        "sig",   "credential", "jwt",    "session", "bearer"};
    char *name = xstrndup(parameter, strcspn(parameter, "="));
    bool found = false;

    for (size_t i = 0; i < COUNT_OF(hints); i++)
        found |= strcasestr(name, hints[i]) != NULL;
    free(name);
    return found;
}

static char *format(const struct url *url, bool with_credentials)
{
    text_buffer text = {0};
    const char *separator = "?";

    text_addf(&text, "%s%s", url->scheme, *url->scheme ? "://" : "");
    if (with_credentials && *url->login) {
        for (const char *at = url->login; *at; at++)
            text_addf(&text, strchr("/?#@ ", *at) ? "%%%02X" : "%c", *at);
        text_add(&text, "@");
    }
    text_addf(&text, "%s%s%s%s", url->host, *url->port ? ":" : "", url->port, url->path);
    array_each (parameter, &url->parameters) {
        if (with_credentials || !is_secret(*parameter)) {
            text_addf(&text, "%s%s", separator, *parameter);
            separator = "&";
        }
    }
    return text_take(&text);
}

char *url_format(const struct url *url)
{
    return format(url, true);
}

char *url_format_public(const struct url *url)
{
    return format(url, false);
}

void url_free(struct url *url)
{
    free(url->scheme);
    free(url->login);
    free(url->host);
    free(url->port);
    free(url->path);
    string_list_free(&url->parameters);
    *url = (struct url){0};
}

size_t url_selector_length(const char *text)
{
    const char *at = text;

    for (char quote = 0; *at && (quote || *at != '}'); at++) {
        if (*at == '\\' && quote && quote != '`' && at[1])
            at++;
        else if (quote ? *at == quote : strchr("\"'`", *at) != NULL)
            quote = (char)(quote ? 0 : *at);
    }
    return (size_t)(at - text) + (*at != '\0');
}

size_t url_word_length(const char *text)
{
    static const char blank[] = " \t\r\n";
    size_t length = strcspn(text, blank);
    const char *brace = memmem(text, length, "://", 3) ? memchr(text, '{', length) : NULL;
    const char *end = brace ? brace + url_selector_length(brace) : text;

    return (size_t)(end - text) + strcspn(end, blank);
}

bool url_is_secure(const struct url *url)
{
    return text_starts_with(url->scheme, "https");
}

bool url_is_loopback(const struct url *url)
{
    return strcasecmp(url->host, "localhost") == 0 || text_equal(url->host, "[::1]") ||
           (text_starts_with(url->host, "127.") && !url->host[strspn(url->host, DIGITS ".")]);
}

const char *url_port(const struct url *url)
{
    if (*url->port)
        return url->port;
    return url_is_secure(url) ? "443" : "80";
}

bool url_same_origin(const struct url *left, const struct url *right)
{
    return url_is_secure(left) == url_is_secure(right) && strcasecmp(left->host, right->host) == 0 &&
           text_equal(url_port(left), url_port(right));
}

static char **find_parameter(const struct url *url, const char *name)
{
    array_each (parameter, &url->parameters)
        if (text_starts_with(*parameter, name) && (*parameter)[strlen(name)] == '=')
            return parameter;
    return NULL;
}

const char *url_parameter(const struct url *url, const char *name)
{
    char **parameter = find_parameter(url, name);

    return parameter ? value_of(*parameter) : NULL;
}

void url_set_parameter(struct url *url, const char *name, int value)
{
    char **old = find_parameter(url, name), *parameter = xformat("%s=%d", name, value);

    if (old) {
        free(*old);
        *old = parameter;
    } else {
        array_push(&url->parameters, parameter);
    }
}

void url_list_secrets(const struct url *url, string_list *secrets)
{
    const char *colon = strchr(url->login, ':');

    /* A login without a password is a token. */
    if (*url->login)
        array_push(secrets, colon && !colon[1] ? xstrndup(url->login, (size_t)(colon - url->login))
                                               : xstrdup(colon ? colon + 1 : url->login));
    array_each (parameter, &url->parameters)
        if (is_secret(*parameter) && *value_of(*parameter))
            array_push(secrets, xstrdup(value_of(*parameter)));
}

void url_drop_secrets(struct url *url, const string_list *secrets)
{
    size_t kept = 0;

    *url->login = '\0';
    array_each (parameter, &url->parameters) {
        if (string_list_has(secrets, value_of(*parameter)))
            free(*parameter);
        else
            url->parameters.items[kept++] = *parameter;
    }
    url->parameters.count = kept;
}

bool url_has_credentials(const struct url *url)
{
    array_each (parameter, &url->parameters)
        if (is_secret(*parameter))
            return true;
    return *url->login != '\0';
}
