#include "source/load.h"

#include "source/expand.h"
#include "source/loader.h"

/* Where a fetched profile came from. */
struct origin_server {
    const struct loader *loader;
    const char *url;
};

static bool ask_server(void *context, const char *question, text_buffer *answer, struct error *err)
{
    const struct origin_server *server = context;

    return fetch_symbols(server->url, question, &server->loader->sources->fetch,
                         server->loader->load->progress, answer, err);
}

bool loader_add_part(struct loader *loader, struct profile *part, const char *url, enum side side,
                     struct error *err)
{
    struct symbol_server server = {ask_server, &(struct origin_server){loader, url}};

    if (!symbolize(&loader->symbolizer, part, side, url ? &server : NULL, err)) {
        profile_free(part);
        return false;
    }
    loader->part_count++;
    loader->two_sided |= profile_count_inputs(part, SIDE_BASE) > 0;
    if (!loader->merging && !loader->first && side == SIDE_NEW) {
        loader->first = part;
        return true;
    }

    bool ok = (!loader->first || merger_add(&loader->merger, loader->first, MERGE_KEEP_SIDES, err)) &&
              merger_add(&loader->merger, part, side == SIDE_BASE ? MERGE_AS_BASE : MERGE_KEEP_SIDES, err);

    profile_free(loader->first);
    profile_free(part);
    loader->first = NULL;
    loader->merging = true;
    return ok;
}

bool loader_offer(const struct loader *loader, choice_list *choices, enum side side)
{
    if (loader->load->choices && side == SIDE_NEW) {
        *loader->load->choices = *choices;
        *choices = (choice_list){0};
    }
    choices_free(choices);
    return false;
}

static bool add_source(struct loader *loader, const char *source, enum side side, struct error *err)
{
    struct named_bundle *bundle = loader_bundle_of(loader, source);

    if (bundle)
        return loader_add_members(loader, bundle, side, err);
    if (loader->next_fetched < loader->fetched.count && fetch_is_url(source))
        return loader_add_fetched(loader, source, side, err);
    return loader_add_files(loader, source, side, err);
}

static void add_comment(struct profile *profile, const char *comment)
{
    uint32_t text = intern_string(&profile->strings, comment);

    array_each (known, &profile->comments)
        if (*known == text)
            return;
    array_push(&profile->comments, text);
}

static bool prepare_symbolizer(struct loader *loader, struct error *err)
{
    const struct sources *sources = loader->sources;

    loader->symbolizer.search = (struct binary_search){sources->binary, sources->build_id};
    loader->symbolizer.progress = loader->load->progress;
    return !sources->symbolize || symbolize_parse_mode(sources->symbolize, &loader->symbolizer.mode, err);
}

static bool finish(struct loader *loader, bool ok, struct profile **out, struct error *err)
{
    ok = ok && loader_start_files(loader, err);
    loader_start_bundles(loader);
    ok = ok && prepare_symbolizer(loader, err) && loader_fetch(loader, err);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        array_each (source, &loader->sources->sides[side])
            ok = ok && add_source(loader, *source, side, err);
    loader_end_files(loader);
    loader_end_bundles(loader);
    if (loader->two_sided && loader->part_count > 1)
        array_push(&loader->notes, xstrdup("a file that has a base of its own was merged with others, so its "
                                           "base stands against them all"));
    if (ok) {
        char *warning = symbolizer_warning(&loader->symbolizer);

        if (warning)
            array_push(&loader->notes, warning);
        *out = loader->merging ? merger_finish(&loader->merger) : loader->first;
        (*out)->subtracted = loader->sources->subtract;
        if (loader->sources->comment)
            add_comment(*out, loader->sources->comment);
        array_each (note, &loader->notes)
            array_push(&(*out)->warnings, xstrdup(*note));
    } else {
        profile_free(loader->first);
    }
    if (ok && loader->load->unsaved)
        *loader->load->unsaved = loader->fetched;
    else
        fetched_list_free(&loader->fetched);
    merger_discard(&loader->merger);
    symbolizer_free(&loader->symbolizer);
    string_list_free(&loader->notes);
    return ok;
}

bool load_sources(const struct sources *sources, const struct load *load, struct profile **out,
                  struct error *err)
{
    struct loader loader = {.sources = sources, .load = load};
    char *spill = expand_find_spill(&sources->sides[SIDE_BASE], &sources->sides[SIDE_NEW]);

    merger_init(&loader.merger);
    if (spill)
        array_push(&loader.notes, fetch_redact(spill));
    free(spill);
    return finish(&loader, true, out, err);
}

bool load_with_base(const struct profile *profile, const struct sources *sources, bool add,
                    const struct load *load, struct profile **out, struct error *err)
{
    struct loader loader = {.sources = sources, .load = load, .merging = true};

    merger_init(&loader.merger);

    bool ok = merger_add(&loader.merger, profile, add ? MERGE_KEEP_SIDES : MERGE_NEW_ONLY, err);

    string_list_free(&loader.merger.builder.profile->warnings); /* they have been shown */
    return finish(&loader, ok, out, err);
}
