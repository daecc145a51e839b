#include "source/server/address.h"

#include <ctype.h>
#include <strings.h>

#include "source/server/api.h"
#include "source/server/selector.h"

static const struct server_api *const apis[] = {&pyroscope_api, &parca_api};

enum part {
    PART_QUERY,
    PART_TYPE,
    PART_SELECTOR,
    PART_SERVICE,
    PART_TIME,
    PART_FROM,
    PART_UNTIL,
    PART_COUNT
};

/* Ours, and those of the servers' own pages and tools. Case does not count. */
static const char *const parameter_names[PART_COUNT][5] = {
    {"query", "q"},
    {"type", "profile_type", "profile-type", "profileType", "profileTypeID"},
    {"selector", "label_selector", "labelSelector"},
    {"service", "service_name"},
    {"time"},
    {"from", "start"},
    {"until", "to", "end"},
};

static bool is_scheme_at(const char *text, const struct server_api *api, const char *next)
{
    size_t length = strlen(api->scheme);

    return strncasecmp(text, api->scheme, length) == 0 && strncasecmp(text + length, next, strlen(next)) == 0;
}

/* Also near misses, to be told the spelling: parca://host, parca+host:7070 and https+parca://host. */
static const struct server_api *find_api(const char *source)
{
    const char *first_mark = source + strcspn(source, "+:/"), *colon = source + strcspn(source, ":/");

    for (size_t i = 0; *colon == ':' && i < COUNT_OF(apis); i++) {
        if (is_scheme_at(source, apis[i], "://") ||
            (is_scheme_at(source, apis[i], "+") &&
             (colon[1] == '/' || strchr(colon, '@') || isdigit((unsigned char)colon[1]))) ||
            (*first_mark == '+' && is_scheme_at(first_mark + 1, apis[i], "://")))
            return apis[i];
    }
    return NULL;
}

bool address_is_of_server(const char *source)
{
    return find_api(source) != NULL;
}

static void add_encoded(text_buffer *out, const char *text, size_t length, const char *spared)
{
    for (const unsigned char *at = (const unsigned char *)text; length--; at++)
        text_addf(out, (*at < 0x80 && isalnum(*at)) || strchr(spared, *at) ? "%c" : "%%%02X", *at);
}

void address_add_encoded(text_buffer *out, const char *text)
{
    add_encoded(out, text, strlen(text), "-._~");
}

/* A selector may hold any of the marks that divide a URL. */
static char *encode_selector(const char *text)
{
    const char *host = strstr(text, "://") + strlen("://");
    const char *login_end = memrchr(host, '@', strcspn(host, "/?\""));
    const char *brace = strchr(login_end ? login_end : host, '{');
    text_buffer out = {0};

    if (!brace)
        return xstrdup(text);

    size_t length = url_selector_length(brace);

    text_addf(&out, "%.*s%s", (int)(brace - text), text, host + strcspn(host, "/?") > brace ? "/" : "");
    add_encoded(&out, brace, length, "%");
    text_add(&out, brace + length);
    return text_take(&out);
}

/* A form's + is a space, but one in a value is more often a pattern's or a time zone's. */
static char *decode(const char *text, bool has_spaces)
{
    text_buffer out = {0};
    bool is_quoted = false;

    for (const char *at = text; *at; at++) {
        char byte = (char)(*at == '+' && has_spaces && !is_quoted ? ' ' : *at);

        if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]) &&
            !text_starts_with(at, "%00")) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        is_quoted ^= byte == '"';
        text_append(&out, &byte, 1);
    }
    return text_take(&out);
}

char *address_decode(const char *text)
{
    return decode(text, false);
}

static bool set_part(char *parts[PART_COUNT], enum part part, const char *encoded, struct error *err)
{
    if (parts[part])
        return error_set(err, "it has more than one %s", parameter_names[part][0]);
    parts[part] = decode(encoded, part == PART_QUERY || part == PART_SELECTOR);
    return true;
}

static bool looks_like_query(const char *text)
{
    char *plain = address_decode(text);
    bool is_query = strchr(":{", plain[strcspn(plain, ":{=")]) && strpbrk(plain, ":{");

    free(plain);
    return is_query;
}

static enum part find_part(const char *name, size_t length)
{
    for (enum part part = 0; part < PART_COUNT; part++)
        for (size_t i = 0; i < COUNT_OF(*parameter_names) && parameter_names[part][i]; i++)
            if (strlen(parameter_names[part][i]) == length &&
                strncasecmp(name, parameter_names[part][i], length) == 0)
                return part;
    return PART_COUNT;
}

static bool take_parameter(struct url *url, char *parameter, char *parts[PART_COUNT], struct error *err)
{
    size_t length = strcspn(parameter, "=");
    enum part part = find_part(parameter, length);

    if (!parameter[length] || looks_like_query(parameter))
        return set_part(parts, PART_QUERY, parameter, err);
    if (part != PART_COUNT)
        return set_part(parts, part, parameter + length + 1, err);
    if (text_starts_with(parameter, "base_time="))
        return error_set(err, "base_time is an option, not a part of the source: give -base_time=...");
    if (!url_has_credentials(&(struct url){.login = "", .parameters = {&parameter, 1, 1}}))
        return error_set(
            err,
            "there is no parameter \"%.*s\", only query, type, selector, service, time, from and "
            "until; a tenant goes in -header='X-Scope-OrgID: NAME'",
            (int)MIN(length, 40), parameter);
    array_push(&url->parameters, xstrdup(parameter));
    return true;
}

/* Leaves the URL of the server. */
static bool take_parts(struct url *url, char *parts[PART_COUNT], struct error *err)
{
    string_list parameters = url->parameters;
    char *last = strrchr(url->path, '/');
    bool ok = true;

    if (last && looks_like_query(last + 1)) {
        ok = set_part(parts, PART_QUERY, last + 1, err);
        *last = '\0';
    }
    for (size_t length = strlen(url->path); length && url->path[length - 1] == '/';)
        url->path[--length] = '\0';
    url->parameters = (string_list){0};
    array_each (parameter, &parameters)
        ok = ok && take_parameter(url, *parameter, parts, err);
    string_list_free(&parameters);
    return ok;
}

static bool join_parts(struct address *address, char *parts[PART_COUNT], struct error *err)
{
    char *query = parts[PART_QUERY], *brace = query ? strchr(query, '{') : NULL;
    text_buffer matchers = {0};

    if (parts[PART_SERVICE])
        selector_add(&matchers, "service_name", parts[PART_SERVICE]);

    bool ok =
        (!brace || selector_parse(brace, &matchers, &parts[PART_TYPE], err)) &&
        (!parts[PART_SELECTOR] || selector_parse(parts[PART_SELECTOR], &matchers, &parts[PART_TYPE], err));

    if (brace)
        *brace = '\0';
    query = query ? text_trim(query) : "";
    address->type = xstrdup(parts[PART_TYPE] ? parts[PART_TYPE] : query);
    address->selector =
        brace || parts[PART_SELECTOR] || matchers.count ? xformat("{%s}", text_of(&matchers)) : xstrdup("");
    address->time = parts[PART_FROM] || parts[PART_UNTIL]
                        ? xformat("%s..%s", parts[PART_FROM] ? parts[PART_FROM] : "",
                                  parts[PART_UNTIL] ? parts[PART_UNTIL] : "")
                        : xstrdup(parts[PART_TIME] ? parts[PART_TIME] : "");
    array_free(&matchers);
    if (ok && *query && !text_equal(query, address->type))
        return error_set(err, "it has more than one type");
    if (ok && parts[PART_TIME] && !text_equal(parts[PART_TIME], address->time))
        return error_set(err, "it has time as well as from or until");
    return ok;
}

bool address_parse(const char *source, struct address *address, struct error *err)
{
    *address = (struct address){.api = find_api(source)};
    if (!address->api)
        return error_set(err, "it is not on a profiling server");

    const char *scheme = address->api->scheme;
    bool has_scheme = is_scheme_at(source, address->api, "+http") && strstr(source, "://");
    char *text = has_scheme ? encode_selector(source) : NULL, *parts[PART_COUNT] = {0};
    bool ok = (text && url_parse(text + strlen(scheme) + 1, &address->url) && *address->url.scheme &&
               *address->url.host) ||
              error_set(err, "it must begin with %s+http://HOST or %s+https://HOST", scheme, scheme);

    ok = ok && take_parts(&address->url, parts, err) && join_parts(address, parts, err);
    for (enum part part = 0; part < PART_COUNT; part++)
        free(parts[part]);
    free(text);
    return ok;
}

void address_free(struct address *address)
{
    url_free(&address->url);
    free(address->type);
    free(address->time);
    free(address->selector);
    *address = (struct address){0};
}

char *address_spell(const struct address *address, bool with_credentials)
{
    struct url url = address->url;
    text_buffer text = {0}, parameters = {0};

    url.parameters = (string_list){0};

    char *server = with_credentials ? url_format(&url) : url_format_public(&url);

    text_addf(&text, "%s+%s/", address->api->scheme, server);
    if (!*address->selector && *address->type)
        text_add(&parameters, "type=");
    add_encoded(*address->selector ? &text : &parameters, address->type, strlen(address->type), "-._:");
    for (const char *at = address->selector; *at; at++)
        text_addf(&text, *at == '%' ? "%%25" : "%c", *at);
    if (*address->time)
        text_join(&parameters, "&", "time=");
    add_encoded(&parameters, address->time, strlen(address->time), "-._:+");
    for (size_t i = 0; with_credentials && i < address->url.parameters.count; i++)
        text_join(&parameters, "&", address->url.parameters.items[i]);
    if (parameters.count)
        text_addf(&text, "?%s", text_of(&parameters));
    array_free(&parameters);
    free(server);
    return text_take(&text);
}
