#include "input/load.h"

#include <elf.h>
#include <sys/stat.h>

#include "input/expand.h"
#include "input/file_queue.h"
#include "input/kinds.h"
#include "profile/merge.h"

struct loader {
    const struct sources *sources;
    const struct load *load;
    fetched_list fetched; /* in the order of the URLs among the sources */
    size_t next_fetched;
    struct file_queue *queue;
    struct profile *first; /* waits outside the merger, since a single file needs no merging */
    struct merger merger;
    bool merging;
    size_t part_count;
    bool two_sided; /* some part has a base of its own */
    struct symbolizer symbolizer;
    string_list notes;
};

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

/* Takes the part. `url` is NULL for a file. */
static bool add_part(struct loader *loader, struct profile *part, const char *url, enum side side,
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

static bool read_alone(const void *context, const char *name, const struct progress *progress,
                       struct profile **part, struct error *err)
{
    const struct loader *loader = context;
    struct stream stream = {0};
    bool ok = stream_open_file(&stream, name, fetch_max_input(&loader->sources->fetch), progress, err) &&
              reader_read((struct reading){name, &stream, NULL, progress, loader->sources->log}, part, err);

    stream_close(&stream);
    return ok;
}

static bool read_file(const struct loader *loader, const char *name, struct profile **part, struct error *err)
{
    return file_queue_read(loader->queue, name, loader->load->progress, part, err);
}

/* The regular files among the sources, in the order in which they will be wanted. */
static string_list list_files(const struct sources *sources)
{
    string_list regular = {0};

    for (int side = 0; side < SIDE_COUNT; side++) {
        array_each (source, &sources->sides[side]) {
            string_list files = {0};
            struct stat status;
            struct error ignored; /* it will come up again */

            expand_source(*source, &files, &(bool){false}, &ignored);
            array_each (file, &files)
                if (stat(*file, &status) == 0 && S_ISREG(status.st_mode))
                    array_push(&regular, xstrdup(*file));
            string_list_free(&files);
        }
    }
    return regular;
}

static bool add_files(struct loader *loader, const string_list *files, enum side side, struct error *err)
{
    array_each (name, files) {
        struct profile *part;

        if (!read_file(loader, *name, &part, err) || !add_part(loader, part, NULL, side, err)) {
            char *harmless = fetch_redact(*name); /* it may be a mistyped URL */

            error_prefix(err, "%s", harmless);
            free(harmless);
            return false;
        }
    }
    return true;
}

static bool offer(const struct loader *loader, choice_list *choices, enum side side)
{
    if (loader->load->choices && side == SIDE_NEW) {
        *loader->load->choices = *choices;
        *choices = (choice_list){0};
    }
    choices_free(choices);
    return false;
}

/* A file that is no profile at all is passed over. A damaged profile never is. */
static bool add_folder(struct loader *loader, const char *folder, const string_list *files, enum side side,
                       struct error *err)
{
    choice_list kinds = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < files->count; i++) {
        struct profile *part;

        if (!read_file(loader, files->items[i], &part, err)) {
            ok = reader_found_no_profile(err);
            array_push(&loader->notes, xformat("%s: skipped, as it is not a profile", files->items[i]));
        } else if (kinds_add(&kinds, part, files->items[i]) == 1) {
            ok = add_part(loader, part, NULL, side, err);
        } else {
            profile_free(part);
        }
        ok = ok || error_wrap(err, "%s", files->items[i]);
    }
    if (ok && kinds.count > 1) {
        kinds_explain(&kinds, folder, err);
        return offer(loader, &kinds, side);
    }
    ok = ok && (kinds.count || error_set(err, "%s: no file in the folder is a profile", folder));
    choices_free(&kinds);
    return ok;
}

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
    return offer(loader, &endpoints, side);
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

static bool add_fetched(struct loader *loader, const char *url, enum side side, struct error *err)
{
    const struct fetched *fetched = &loader->fetched.items[loader->next_fetched++];
    struct stream stream =
        stream_over_memory(fetched->body.items ? fetched->body.items : "", fetched->body.count);
    struct profile *part;
    char *path = NULL;

    if (fetch_is_index(url))
        return offer_endpoints(loader, url, fetched, side, err);
    stream.limit = fetch_max_input(&loader->sources->fetch);
    stream.progress = loader->load->progress;

    bool ok = reader_read(
        (struct reading){fetched->name, &stream, NULL, loader->load->progress, loader->sources->log}, &part,
        err);

    stream_close(&stream);
    if (!ok)
        drop_quotation(loader, url, err);
    if (ok && !loader->load->unsaved)
        array_push(&loader->notes, fetch_save(fetched, part, &path, err)
                                       ? xformat("saved %s", path)
                                       : xformat("%s was not saved: %s", fetched->name, err->message));
    free(path);
    return (ok && add_part(loader, part, url, side, err)) || error_wrap(err, "%s", fetched->name);
}

static bool add_source(struct loader *loader, const char *source, enum side side, struct error *err)
{
    string_list files = {0};
    bool is_folder;

    if (loader->next_fetched < loader->fetched.count && fetch_is_url(source))
        return add_fetched(loader, source, side, err);

    bool ok =
        (expand_source(source, &files, &is_folder, err) || error_wrap(err, "%s", source)) &&
        (is_folder ? add_folder(loader, source, &files, side, err) : add_files(loader, &files, side, err));

    string_list_free(&files);
    return ok;
}

static bool fetch_urls(struct loader *loader, struct error *err)
{
    string_list urls = {0};

    for (int side = 0; side < SIDE_COUNT; side++) {
        array_each (source, &loader->sources->sides[side]) {
            if (fetch_is_url(*source)) {
                array_push(&urls, xstrdup(*source));
                array_push(&loader->fetched, (struct fetched){0});
            }
        }
    }

    bool ok = !urls.count ||
              fetch_all(&urls, &loader->sources->fetch, loader->load->progress, loader->fetched.items, err);

    string_list_free(&urls);
    return ok;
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
    loader->queue = file_queue_start(list_files(loader->sources), read_alone, loader);
    ok = ok && prepare_symbolizer(loader, err) && fetch_urls(loader, err);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        array_each (source, &loader->sources->sides[side])
            ok = ok && add_source(loader, *source, side, err);
    file_queue_free(loader->queue);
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

bool load_is_executable(const char *path)
{
    struct stat status;
    struct stream stream = {0};
    struct error ignored;
    /* A look into a pipe would use up its bytes. */
    bool found = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                 stream_open_file(&stream, path, SIZE_MAX, NULL, &ignored) &&
                 stream_want(&stream, SELFMAG, &ignored) && stream_starts_with(&stream, ELFMAG, SELFMAG);

    stream_close(&stream);
    return found;
}

bool load_can_repeat(const struct sources *sources, struct error *err)
{
    struct stat status;

    for (int side = 0; side < SIDE_COUNT; side++)
        array_each (source, &sources->sides[side])
            if (text_equal(*source, "-") ||
                (stat(*source, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
                return error_set(err, "%s: a pipe can be read only once, at the start", *source);
    return true;
}

struct sources sources_with(const struct sources *sources, enum side side, const string_list *names)
{
    struct sources copy = *sources;

    copy.sides[SIDE_NEW] = copy.sides[SIDE_BASE] = (string_list){0};
    copy.sides[side] = string_list_copy(names);
    copy.binary = sources->binary ? xstrdup(sources->binary) : NULL;
    copy.fetch.headers = string_list_copy(&sources->fetch.headers);
    return copy;
}

void sources_free(struct sources *sources)
{
    string_list_free(&sources->sides[SIDE_NEW]);
    string_list_free(&sources->sides[SIDE_BASE]);
    string_list_free(&sources->fetch.headers);
    free(sources->binary);
    *sources = (struct sources){0};
}

void fetched_list_free(fetched_list *list)
{
    array_each (fetched, list)
        fetched_free(fetched);
    array_free(list);
}
