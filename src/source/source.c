#include "source/source.h"

#include <unistd.h>

#include "base/text.h"
#include "source/http/url.h"
#include "source/load.h"
#include "source/remote/mirror.h"

/*
 * The first to claim a name has it: bundle.zip:2024/cpu.pb.gz has the form of host:port/path. They start in
 * this order too, so that a folder is listed before its files are queued.
 */
static const struct source_kind *const kinds[] = {&remote_source, &server_source, &member_source,
                                                  &folder_source, &url_source,    &command_source,
                                                  &pipe_source,   &file_source};

const struct source_kind *source_kind_at(size_t index)
{
    return index < COUNT_OF(kinds) ? kinds[index] : NULL;
}

/* What our own shell has opened cannot be elsewhere. */
static bool is_our_stream(const char *name)
{
    return text_equal(name, "-") || text_equal(name, "/dev/stdin") || text_starts_with(name, "/dev/fd/") ||
           text_starts_with(name, "/proc/self/fd/");
}

static void find_kind(struct source *source, const struct source *previous, bool has_ssh)
{
    bool is_marked = has_ssh && text_starts_with(source->name, LOCAL_PREFIX);
    bool is_far = has_ssh && !is_marked && !is_our_stream(source->name);

    source->name += is_marked ? strlen(LOCAL_PREFIX) : 0;
    for (size_t i = 0; i < COUNT_OF(kinds) && !source->kind; i++)
        if (kinds[i]->claims && (!has_ssh || kinds[i]->is_address == is_far) &&
            kinds[i]->claims(source, previous))
            source->kind = kinds[i];
    if (!source->kind)
        source->kind = &remote_source;
}

static source_list parse_names(const string_list *names, bool has_ssh)
{
    source_list sources = {0};

    array_each (name, names) {
        struct source source = {.name = *name};

        find_kind(&source, sources.count ? &array_last(&sources) : NULL, has_ssh);
        array_push(&sources, source);
    }
    return sources;
}

source_list source_list_parse(const struct sources *sources, enum side side)
{
    source_list list = parse_names(&sources->sides[side], sources->fetch.ssh != NULL);

    for (size_t i = 0; i < sources->commands[side].count; i++)
        array_push(&list, source_of_command(sources, side, i));
    return list;
}

void source_list_free(source_list *sources)
{
    array_each (source, sources) {
        free(source->made_name);
        free(source->archive);
        string_list_free(&source->files);
    }
    array_free(sources);
}

static string_list split_words(const char *text)
{
    string_list words = {0};

    while (*(text += strspn(text, " \t\r\n"))) {
        array_push(&words, xstrndup(text, url_word_length(text)));
        text += strlen(array_last(&words));
    }
    return words;
}

/* In an archive, a name goes on unless a later word is a source itself. */
string_list source_split_typed(const char *text)
{
    string_list whole = text_split(text, ""), words = split_words(text);
    source_list as_one = parse_names(&whole, false), as_many = parse_names(&words, false);
    bool is_one = as_one.count && as_one.items[0].kind == &member_source;

    for (size_t i = 1; i < as_many.count; i++)
        is_one = is_one && as_many.items[i].kind == &file_source && access(words.items[i], F_OK) != 0;
    is_one = is_one || access(text, F_OK) == 0;
    source_list_free(&as_one);
    source_list_free(&as_many);
    string_list_free(is_one ? &words : &whole);
    return is_one ? whole : words;
}

bool source_split_typed_for(const struct sources *sources, const char *text, const struct progress *progress,
                            string_list *names, struct error *err)
{
    struct source whole = {.name = text};
    bool is_one = false;

    *names = (string_list){0};
    if (!sources->fetch.ssh) {
        *names = source_split_typed(text);
        return true;
    }
    find_kind(&whole, NULL, true);
    free(whole.archive);
    if (whole.kind != &remote_source)
        is_one = whole.kind == &member_source || access(whole.name, F_OK) == 0;
    else if (strpbrk(text, " \t") && !mirror_probe(&sources->fetch, text, progress, &is_one, err))
        return false;
    *names = is_one ? text_split(text, "") : split_words(text);
    return true;
}
