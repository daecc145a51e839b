#include "source/source.h"

#include <unistd.h>

#include "base/text.h"
#include "source/http/url.h"

/*
 * The first to claim a name has it: bundle.zip:2024/cpu.pb.gz has the form of host:port/path. They start in
 * this order too, so that a folder is listed before its files are queued.
 */
static const struct source_kind *const kinds[] = {&member_source, &folder_source, &url_source, &pipe_source,
                                                  &file_source};

const struct source_kind *source_kind_at(size_t index)
{
    return index < COUNT_OF(kinds) ? kinds[index] : NULL;
}

source_list source_list_parse(const string_list *names)
{
    source_list sources = {0};

    array_each (name, names) {
        struct source source = {.name = *name};

        for (size_t i = 0; i < COUNT_OF(kinds) && !source.kind; i++)
            if (kinds[i]->claims(&source, sources.count ? &array_last(&sources) : NULL))
                source.kind = kinds[i];
        array_push(&sources, source);
    }
    return sources;
}

void source_list_free(source_list *sources)
{
    array_each (source, sources) {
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
    source_list as_one = source_list_parse(&whole), as_many = source_list_parse(&words);
    bool is_one = as_one.count && as_one.items[0].kind == &member_source;

    for (size_t i = 1; i < as_many.count; i++)
        is_one = is_one && as_many.items[i].kind == &file_source && access(words.items[i], F_OK) != 0;
    is_one = is_one || access(text, F_OK) == 0;
    source_list_free(&as_one);
    source_list_free(&as_many);
    string_list_free(is_one ? &words : &whole);
    return is_one ? whole : words;
}
