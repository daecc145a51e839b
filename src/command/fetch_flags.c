#include "command/fetch_flags.h"

#include <limits.h>

#include "base/units.h"
#include "stream/lines.h"

#define MAX_HEADER_FILE ((size_t)1 << 20)

bool fetch_flag_duration(struct invocation *invocation, const char *name, const char *value,
                         struct error *err)
{
    struct fetch_options *fetch = &invocation->session->sources.fetch;
    char *end;
    long seconds = strtol(value, &end, 10);

    if (end == value || (*end && !text_equal(end, "s")) || seconds < -1 || seconds > INT_MAX)
        return error_set(err, "-%s needs a whole number of seconds, not \"%s\"", name, value);
    /* pprof spells the default as -1. */
    *(text_equal(name, "seconds") ? &fetch->seconds : &fetch->timeout) = (int)MAX(seconds, 0);
    return true;
}

bool fetch_flag_max_input(struct invocation *invocation, const char *name, const char *value,
                          struct error *err)
{
    char *unit;
    double size = strtod(value, &unit), bytes_each = 1;

    if ((*unit && !units_ratio(unit, "B", &bytes_each)) ||
        !(size * bytes_each >= 1 && size * bytes_each <= 0x1p62))
        return error_set(err, "-%s needs a size such as 500MB or 8GB, not \"%s\"", name, value);
    invocation->session->sources.fetch.max_input = (size_t)(size * bytes_each);
    return true;
}

bool fetch_flag_path(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    struct fetch_options *fetch = &invocation->session->sources.fetch;
    const char *path = *value ? pool_keep(&invocation->session->pool, value) : NULL;

    if (text_equal(name, "tls_ca"))
        fetch->tls_ca = path;
    else if (text_equal(name, "tls_cert"))
        fetch->tls_cert = path;
    else if (text_equal(name, "tls_key"))
        fetch->tls_key = path;
    else
        fetch->unix_socket = path;
    return true;
}

bool fetch_flag_ssh(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    struct ssh **ssh = &invocation->session->sources.fetch.ssh;

    if (*ssh)
        return text_equal(ssh_host(*ssh), value) ||
               error_set(err, "-ssh takes one host; for several, give a -command for each");
    return ssh_new(value, ssh, err) || error_wrap(err, "-ssh");
}

static bool add_header(string_list *headers, const char *header, struct error *err)
{
    size_t name_length = strcspn(header, ": \t");

    if (!name_length || header[name_length] != ':' || strpbrk(header, "\r\n"))
        return error_set(err, "expected \"Name: value\" on one line");
    array_push(headers, xstrdup(header));
    return true;
}

static bool read_headers(string_list *headers, const char *path, struct error *err)
{
    struct stream stream = {0};
    struct lines lines = {.stream = &stream};
    bool ok = stream_open_file(&stream, path, MAX_HEADER_FILE, NULL, err);

    stream.fixed_limit = true;
    for (char *line; ok && (line = lines_next(&lines, err));) {
        line = text_trim(line);
        if (*line && *line != '#')
            ok = add_header(headers, line, err) || lines_blame(&lines, err);
    }
    ok = ok && !lines.failed;
    if (ok && lines.strays)
        ok = error_set(err, "%s", lines.first_stray.message);
    lines_free(&lines);
    stream_close(&stream);
    return ok || error_wrap(err, "%s", path);
}

bool fetch_flag_header(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    string_list *headers = &invocation->session->sources.fetch.headers;

    return (*value == '@' ? read_headers(headers, value + 1, err) : add_header(headers, value, err)) ||
           error_wrap(err, "-header");
}
