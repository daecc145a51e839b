/* The sources that are fetched. */
#include "source/loader.h"

static bool offer_endpoints(const struct loader *loader, const char *url, const struct fetched *page,
                            enum side side, struct error *err)
{
    choice_list endpoints = fetch_read_index(url, page);
    text_buffer names = {0};

    array_each (endpoint, &endpoints)
        text_join(&names, ", ", endpoint->name);
    error_format(err, "%s: this is the server's index; add one of its profiles to the URL: %s", page->name,
                 text_of(&names));
    array_free(&names);
    return loader_offer(loader, &endpoints, side);
}

/* A reader's error may quote the answer, and an answer may echo the request. */
static void drop_quotation(const struct loader *loader, const char *url, struct error *err)
{
    char *harmless = fetch_redact(url), *quote = strpbrk(err->message, "\"'");

    if (quote && (loader->sources->fetch.headers.count || !text_equal(harmless, url)))
        snprintf(quote, sizeof err->message - (size_t)(quote - err->message),
                 "(not quoted, as it may repeat credentials)");
    free(harmless);
}

static void note_copy(struct loader *loader, const struct fetched *fetched, enum side side)
{
    struct fetched *lasting = &array_last(&loader->lasting[side]);

    free(lasting->name);
    lasting->name = xstrdup(fetched->name);
    if (fetched->path) {
        file_set_add(&loader->files[side], fetched->path);
        lasting->path = xstrdup(fetched->path);
    } else if (fetched->body.count) {
        text_append(&lasting->body, fetched->body.items, fetched->body.count);
    }
}

bool loader_add_fetched(struct loader *loader, struct fetched *fetched, const char *url, enum side side,
                        struct error *err)
{
    struct stream stream =
        stream_over_memory(fetched->body.items ? fetched->body.items : "", fetched->body.count);
    struct profile *part = NULL;

    stream.limit = fetch_max_input(&loader->sources->fetch);
    stream.progress = loader->load->progress;

    bool ok = loader_read_stream(loader, fetched->name, &stream, side, &part, err);

    stream_close(&stream);
    if (!ok && url)
        drop_quotation(loader, url, err);
    if (part)
        fetch_rename_copy(fetched, part);
    note_copy(loader, fetched, side);
    if (!part)
        return ok;
    return loader_add_part(loader, part, url, side, err) || loader_blame(fetched->name, err);
}

static bool add_url(struct loader *loader, const struct source *source, enum side side, struct error *err)
{
    struct fetched *fetched = &loader->fetched.items[loader->next_fetched++];

    return fetch_is_index(source->name) ? offer_endpoints(loader, source->name, fetched, side, err)
                                        : loader_add_fetched(loader, fetched, source->name, side, err);
}

/* All at once, so that captures cover the same time. */
static bool fetch_urls(struct loader *loader, struct error *err)
{
    string_list urls = {0};

    for (int side = 0; side < SIDE_COUNT; side++) {
        array_each (source, &loader->sides[side]) {
            if (source->kind == &url_source) {
                array_push(&urls, xstrdup(source->name));
                array_push(&loader->fetched,
                           (struct fetched){.is_wanted_on_disk =
                                                !loader->load->unsaved && !fetch_is_index(source->name)});
            }
        }
    }

    bool ok = !urls.count ||
              fetch_all(&urls, &loader->sources->fetch, loader->load->progress, loader->fetched.items, err);

    string_list_free(&urls);
    return ok;
}

static void list_copies(struct loader *loader)
{
    array_each (fetched, &loader->fetched)
        if (loader->load->copies && (fetched->path || fetched->save_failure))
            array_push(loader->load->copies, fetch_describe_copy(fetched));
}

static bool names_url(struct source *source, const struct source *previous)
{
    return fetch_is_url(source->name);
}

const struct source_kind url_source = {names_url, add_url, .start = fetch_urls, .end = list_copies,
                                       .is_address = true};
