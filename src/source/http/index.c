/* The page on which net/http/pprof lists its profiles. */
#include "source/http/fetch.h"
#include "source/http/url.h"

/* In the order in which they are offered. Without a detail, it is no profile. */
static const struct {
    const char *name, *detail;
} endpoints[] = {
    {"profile", "CPU time, captured from now on"},
    {"heap", "Memory in use"},
    {"allocs", "All memory allocated since the start"},
    {"goroutine", "What each goroutine is doing"},
    {"goroutineleak", "Goroutines that can never wake"},
    {"block", "Time spent waiting on channels and locks"},
    {"mutex", "Who held the locks that others waited for"},
    {"threadcreate", "What started each thread"},
    {"trace", "Every wait of every goroutine, captured from now on"},
    {"cmdline", NULL},
    {"symbol", NULL},
};

bool fetch_is_index(const char *url)
{
    struct url parts;

    if (!url_parse(url, &parts))
        return false;

    bool is_index = text_ends_with(parts.path, "/debug/pprof/") || text_ends_with(parts.path, "/debug/pprof");

    url_free(&parts);
    return is_index;
}

/* Links that stay in the page's folder, each once. */
static string_list read_links(const text_buffer *body)
{
    char *page = xstrndup(body->count ? body->items : "", body->count);
    string_list names = {0};
    struct interner seen = {0};

    for (const char *at = page; (at = strstr(at, "<a href="));) {
        at += strlen("<a href=");
        at += strspn(at, "'\"");

        char *name = xstrndup(at, strcspn(at, "'\"?#> \r\n"));

        if (*name && *name != '/' && !strchr(name, ':') && !strstr(name, "..") &&
            intern_string(&seen, name) == names.count)
            array_push(&names, name);
        else
            free(name);
    }
    intern_free(&seen);
    free(page);
    return names;
}

static void offer(choice_list *choices, const struct url *index, const char *name, const char *detail)
{
    struct choice choice = {.name = xstrdup(name), .detail = xstrdup(detail)};
    struct url url = *index;

    url.path = xformat("%s%s%s", index->path, text_ends_with(index->path, "/") ? "" : "/", name);
    array_push(&choice.sources, url_format(&url));
    array_push(choices, choice);
    free(url.path);
}

static bool is_standard(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(endpoints); i++)
        if (text_equal(endpoints[i].name, name))
            return true;
    return false;
}

choice_list fetch_read_index(const char *url, const struct fetched *page)
{
    choice_list choices = {0};
    struct url index;

    if (!url_parse(url, &index))
        return choices;

    string_list names = read_links(&page->body);

    for (size_t i = 0; i < COUNT_OF(endpoints); i++)
        if (endpoints[i].detail && string_list_has(&names, endpoints[i].name))
            offer(&choices, &index, endpoints[i].name, endpoints[i].detail);
    array_each (name, &names)
        if (!is_standard(*name))
            offer(&choices, &index, *name, "A profile that the program defines");
    string_list_free(&names);
    url_free(&index);
    return choices;
}
