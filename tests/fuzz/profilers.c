/* Sources on Pyroscope and Parca. The input stands in for the network, in all targets. */
#include "source/http/http.h"
#include "source/load.h"
#include "source/server/address.h"
#include "source/server/times.h"
#include "targets.h"

#define MARK "\n== "
#define MAX_ANSWER (2 * READER_PEEK)

static const char *next_answer, *answers_end;

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name */
bool __wrap_http_get_all(const struct http_request *requests, size_t count,
                         const struct fetch_options *options, const struct progress *progress,
                         struct error *err);

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
bool __wrap_http_get_all(const struct http_request *requests, size_t count,
                         const struct fetch_options *options, const struct progress *progress,
                         struct error *err)
{
    const char *line = next_answer ? next_answer + strlen(MARK) : NULL;
    const char *body = line ? memchr(line, '\n', (size_t)(answers_end - line)) : NULL;

    if (!body || !requests->reply)
        return error_set(err, "no answer");
    body++;
    next_answer = memmem(body, (size_t)(answers_end - body), MARK, strlen(MARK));
    requests->reply->status = strtol(line, NULL, 10);
    text_append(&requests->fetched->body, body, (size_t)((next_answer ? next_answer : answers_end) - body));
    return true;
}

bool fuzz_profilers(const uint8_t *bytes, size_t size)
{
    char *text = memcpy(xcalloc(size + 2, 1), bytes, size), *source = xstrndup(text, strcspn(text, "\n"));
    const char *second = text + strlen(source) + 1;
    char *base_time = xstrndup(second, strcspn(second, "\n"));
    string_list names = {&source, 1, 1};
    struct server_times times = {"", base_time, .makes_base = *base_time};
    struct sources sources = {
        {names, *base_time ? names : (string_list){0}}, .symbolize = "none", .fetch.max_input = MAX_ANSWER};
    choice_list choices = {0};
    struct loaded loaded = {0};
    struct error err;

    answers_end = text + size;
    next_answer = memmem(text, size, MARK, strlen(MARK));

    bool ok = address_is_of_server(source) &&
              load_sources(&sources, &(struct load){.choices = &choices, .times = &times}, &loaded, &err);

    if (ok)
        ok = fuzz_run_script(profile_retain(loaded.sides[SIDE_NEW]), "top\ntimeline");
    ok |= choices.count > 0;
    next_answer = NULL;
    free(fetch_redact(source));
    choices_free(&choices);
    loaded_free(&loaded);
    free(base_time);
    free(source);
    free(text);
    return ok;
}
