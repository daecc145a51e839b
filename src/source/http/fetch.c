/* What to ask a server for, given what was typed. */
#include "source/http/fetch.h"

#include <limits.h>
#include <unistd.h>

#include "base/path.h"
#include "source/http/http.h"

/* The defaults are what Go's server assumes. */
enum { DEFAULT_CPU_SECONDS = 30, DEFAULT_TRACE_SECONDS = 1, SPARE_SECONDS = 60 };

bool fetch_is_url(const char *source)
{
    struct url url;

    if (!url_parse(source, &url))
        return false;

    bool is_url = *url.scheme || access(source, F_OK) != 0;

    url_free(&url);
    return is_url;
}

static void set_part(char **part, const char *text)
{
    free(*part);
    *part = xstrdup(text);
}

static int capture_seconds(const struct url *url)
{
    const char *text = url_parameter(url, "seconds");
    long seconds = text ? strtol(text, NULL, 10) : 0;

    if (seconds > 0)
        return (int)MIN(seconds, INT_MAX / 2);
    if (text_ends_with(url->path, "/pprof/trace"))
        return DEFAULT_TRACE_SECONDS;
    return text_ends_with(url->path, "/pprof/profile") ? DEFAULT_CPU_SECONDS : 0;
}

char *fetch_name(const struct url *url, const struct fetch_options *options)
{
    char *name = url_format_public(url);

    if (!options->ssh)
        return name;

    char *whole = xformat("%s via %s", name, ssh_host(options->ssh));

    free(name);
    return whole;
}

static bool plan(struct http_request *request, const char *source, const struct fetch_options *options,
                 struct error *err)
{
    struct url *url = &request->url;

    if (!url_parse(source, url))
        return error_set(err, "%s: not a URL", source);
    if (!*url->scheme)
        set_part(&url->scheme, options->tls_ca || options->tls_cert ? "https" : "http");
    if (!*url->host)
        set_part(&url->host, "localhost");
    if (!*url->path || text_equal(url->path, "/"))
        set_part(&url->path, "/debug/pprof/profile");
    if (options->seconds && !fetch_is_index(source))
        url_set_parameter(url, "seconds", options->seconds);
    request->seconds = capture_seconds(url);
    request->timeout = options->timeout ? options->timeout : request->seconds + SPARE_SECONDS;
    request->fetched->name = fetch_name(url, options);
    return true;
}

bool fetch_all(const string_list *urls, const struct fetch_options *options, const struct progress *progress,
               struct fetched *out, struct error *err)
{
    if (!urls->count)
        return true;

    struct http_request *requests = xcalloc(urls->count, sizeof *requests);
    bool ok = true;

    for (size_t i = 0; i < urls->count; i++) {
        requests[i].fetched = &out[i];
        ok = ok && plan(&requests[i], urls->items[i], options, err);
    }
    ok = ok && http_get_all(requests, urls->count, options, progress, err);
    for (size_t i = 0; i < urls->count; i++)
        url_free(&requests[i].url);
    free(requests);
    return ok;
}

bool fetch_symbols(const char *url, const char *question, const struct fetch_options *options,
                   const struct progress *progress, text_buffer *answer, struct error *err)
{
    struct fetched page = {0};
    struct http_request request = {.post = question, .fetched = &page};
    struct fetch_options untimed = *options;

    untimed.seconds = 0;
    if (!plan(&request, url, &untimed, err))
        return false;

    const char *path = request.url.path;
    char *beside = xformat("%.*ssymbol", (int)(path_base(path) - path), path);
    bool ok = text_ends_with(beside, "/pprof/symbol") ||
              error_set(err, "%s is not under /pprof/, so it has no symbol page", page.name);

    free(request.url.path);
    request.url.path = beside;
    request.seconds = 0;
    free(page.name);
    page.name = fetch_name(&request.url, options);
    ok = ok && http_get_all(&request, 1, options, progress, err);
    *answer = page.body;
    free(page.name);
    url_free(&request.url);
    return ok;
}

void fetched_free(struct fetched *fetched)
{
    free(fetched->name);
    free(fetched->path);
    free(fetched->save_failure);
    array_free(&fetched->body);
    *fetched = (struct fetched){0};
}
