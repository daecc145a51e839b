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

    struct merger *merger = &loader->mergers[side];
    struct profile **first = &loader->first[side];

    if (!*first && !merger->builder.profile->inputs.count) {
        *first = part;
        return true;
    }

    bool ok = (!*first || merger_add(merger, *first, MERGE_KEEP_SIDES, err)) &&
              merger_add(merger, part, MERGE_KEEP_SIDES, err);

    profile_free(*first);
    profile_free(part);
    *first = NULL;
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

bool loader_blame(const char *name, struct error *err)
{
    char *harmless = fetch_redact(name); /* it may be a mistyped URL */

    error_prefix(err, "%s", harmless);
    free(harmless);
    return false;
}

struct reading loader_reading(const struct loader *loader, const char *name, struct stream *stream)
{
    return (struct reading){name, stream, .progress = loader->load->progress, .log = loader->sources->log};
}

bool loader_read_stream(struct loader *loader, const char *name, struct stream *stream, enum side side,
                        struct profile **part, struct error *err)
{
    if (!reader_unpack(stream, err))
        return loader_blame(name, err);
    if (members_detect(stream))
        return loader_add_archive(loader, name, stream, side, err);
    return reader_read(loader_reading(loader, name, stream), part, err) || loader_blame(name, err);
}

static bool add_source(struct loader *loader, const struct source *source, enum side side, struct error *err)
{
    array_push(
        &loader->lasting[side],
        (struct fetched){.name = source->is_remote ? xstrdup(source->name) : fetch_redact(source->name)});
    if (text_starts_with(source->name, "/dev/") &&
        !source->kind->is_used_up) /* a file that the shell opened */
        array_last(&loader->lasting[side]).path = realpath(source->name, NULL);
    else if (!source->kind->is_address && !source->command && !source->kind->is_used_up)
        array_last(&loader->lasting[side]).path = xstrdup(array_last(&loader->lasting[side]).name);
    return source->kind->add(loader, source, side, err);
}

static bool add_sources(struct loader *loader, struct error *err)
{
    const struct source_kind *kind;
    bool ok = true;

    for (size_t i = 0; (kind = source_kind_at(i)); i++)
        ok = ok && (!kind->start || kind->start(loader, err));
    for (enum side side = 0; side < SIDE_COUNT; side++)
        array_each (source, &loader->sides[side])
            ok = ok && add_source(loader, source, side, err);
    for (size_t i = 0; (kind = source_kind_at(i)); i++)
        if (kind->end)
            kind->end(loader);
    return ok;
}

static bool prepare_symbolizer(struct loader *loader, struct error *err)
{
    const struct sources *sources = loader->sources;

    loader->symbolizer.search = (struct binary_search){sources->binary, sources->build_id};
    loader->symbolizer.progress = loader->load->progress;
    return !sources->symbolize || symbolize_parse_mode(sources->symbolize, &loader->symbolizer.mode, err);
}

static void hand_over(struct loader *loader, struct loaded *out)
{
    char *warning = symbolizer_warning(&loader->symbolizer);

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct merger *merger = &loader->mergers[side];

        file_set_add_all(&out->files[side], &loader->files[side]);
        out->lasting[side] = loader->lasting[side];
        loader->lasting[side] = (fetched_list){0};
        if (loader->first[side])
            out->sides[side] = profile_retain(loader->first[side]);
        else if (merger->builder.profile->inputs.count)
            out->sides[side] = merger_finish(merger);
        else
            continue;
        array_each (text, &out->sides[side]->warnings)
            array_push(&out->notes, xstrdup(*text));
    }
    array_each (note, &loader->notes)
        array_push(&out->notes, xstrdup(*note));
    if (loader->two_sided && loader->part_count > 1)
        array_push(&out->notes, xstrdup("a file that has a base of its own was merged with others, so its "
                                        "base stands against them all"));
    if (warning)
        array_push(&out->notes, warning);
}

bool load_sources(const struct sources *sources, const struct load *load, struct loaded *out,
                  struct error *err)
{
    struct loader loader = {.sources = sources, .load = load};
    char *spill = expand_find_spill(&sources->sides[SIDE_BASE], &sources->sides[SIDE_NEW]);

    *out = (struct loaded){0};
    if (spill)
        array_push(&loader.notes, fetch_redact(spill));
    free(spill);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        loader.sides[side] = source_list_parse(sources, side);
        merger_init(&loader.mergers[side]);
    }

    bool ok = prepare_symbolizer(&loader, err) && add_sources(&loader, err);

    if (sources->binary && sources->sides[SIDE_NEW].count)
        file_set_add(&loader.files[SIDE_NEW], sources->binary);
    if (ok)
        hand_over(&loader, out);
    if (ok && load->unsaved)
        *load->unsaved = loader.fetched;
    else
        fetched_list_free(&loader.fetched);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        source_list_free(&loader.sides[side]);
        file_set_free(&loader.files[side]);
        fetched_list_free(&loader.lasting[side]);
        profile_free(loader.first[side]);
        merger_discard(&loader.mergers[side]);
    }
    mirror_free(&loader.mirror);
    symbolizer_free(&loader.symbolizer);
    string_list_free(&loader.notes);
    return ok;
}

void loaded_free(struct loaded *loaded)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        profile_free(loaded->sides[side]);
        file_set_free(&loaded->files[side]);
        fetched_list_free(&loaded->lasting[side]);
    }
    string_list_free(&loaded->notes);
    *loaded = (struct loaded){0};
}
