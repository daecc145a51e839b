/* URLs and what a server answers. Only the parsers run. */
#include "profile/builder.h"
#include "source/http/fetch.h"
#include "source/http/url.h"
#include "symbol/native/symbolize.h"
#include "targets.h"

static bool parse_url(const char *text)
{
    struct url url;
    string_list secrets = {0};

    if (!url_parse(text, &url))
        return false;
    url_is_loopback(&url);
    if (!url_same_origin(&url, &url))
        abort();
    url_set_parameter(&url, "seconds", 5);
    if (!text_equal(url_parameter(&url, "seconds"), "5"))
        abort();
    free(url_format(&url));
    free(url_format_public(&url));
    url_list_secrets(&url, &secrets);
    url_drop_secrets(&url, &secrets);
    string_list_free(&secrets);
    url_free(&url);
    return true;
}

static bool give_answer(void *body, const char *question, text_buffer *answer, struct error *err)
{
    text_add(answer, text_of(body));
    return true;
}

static bool read_symbols(text_buffer *body)
{
    struct symbolizer symbolizer = {.mode.skip_binaries = true};
    struct builder builder;
    struct error err;

    builder_init(&builder);
    for (uint64_t address = 0x10; address <= 0x30; address += 0x10)
        builder_location(&builder, NONE, address, NULL, 0);

    struct profile *profile = builder_freeze(&builder);
    bool ok = symbolize(&symbolizer, profile, SIDE_NEW, &(struct symbol_server){give_answer, body}, &err);

    symbolizer_free(&symbolizer);
    profile_free(profile);
    return ok;
}

bool fuzz_server(const char *text)
{
    char *url = xstrndup(text, strcspn(text, "\n"));
    struct fetched page = {0};

    text_add(&page.body, text + strlen(url));

    choice_list choices = fetch_read_index(url, &page);
    bool ok = parse_url(url) && read_symbols(&page.body) && (choices.count || !fetch_is_index(url));

    free(fetch_redact(text));
    choices_free(&choices);
    fetched_free(&page);
    free(url);
    return ok;
}
