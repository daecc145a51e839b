#include "targets.h"

#include <ctype.h>

#include "base/text.h"
#include "format/reader.h"
#include "source/bundle/bundle.h"

/* Keeps a compression bomb within the fuzzer's time and memory. */
#define MAX_UNPACKED (2 * READER_PEEK)

static const struct {
    const char *name;
    bool (*run)(const char *text);
} text_targets[] = {
    {"prompt", fuzz_prompt}, {"flags", fuzz_flags}, {"server", fuzz_server}, {"names", fuzz_names}};

static bool fuzz_reader(const struct reader *reader, const uint8_t *bytes, size_t size)
{
    struct stream stream = stream_over_memory(bytes, size);
    struct builder builder;
    struct error err;

    builder_init(&builder);

    bool ok =
        reader->detect((const char *)bytes, MIN(size, READER_PEEK)) != CLAIM_NO &&
        reader_run(reader, &(struct reading){.name = "fuzz", .stream = &stream, .builder = &builder}, &err);

    if (ok)
        fuzz_run_script(builder_freeze(&builder), "top\nfindings\ntree\ntags\nstats\nslowest");
    builder_discard(&builder);
    stream_close(&stream);
    return ok;
}

static bool fuzz_file(const uint8_t *bytes, size_t size)
{
    struct stream stream = stream_over_memory(bytes, size);
    struct profile *profile = NULL;
    struct error err;

    stream.limit = MAX_UNPACKED;

    bool ok = reader_read((struct reading){.name = "fuzz", .stream = &stream}, &profile, &err);

    profile_free(profile);
    stream_close(&stream);
    return ok;
}

/* The base asks for the same archive by a glob, so that matching and copying run too. */
static bool fuzz_bundle(const uint8_t *bytes, size_t size)
{
    struct stream stream = stream_over_memory(bytes, size);
    struct bundle bundle = {.path = xstrdup("fuzz"), .stream = &stream, .max_input = MAX_UNPACKED};
    profile_list profiles = {0};
    string_list notes = {0};
    choice_list choices = {0};
    struct error err;

    stream.limit = MAX_UNPACKED;
    bundle_ask(&bundle, SIDE_NEW, "");
    bundle_ask(&bundle, SIDE_BASE, "*");

    bool ok = reader_unpack(&stream, &err) && members_detect(&stream) &&
              bundle_take(&bundle, SIDE_NEW, &profiles, &notes, &choices, &err) &&
              bundle_take(&bundle, SIDE_BASE, &profiles, &notes, &choices, &err);

    for (size_t i = 0; i < profiles.count; i++)
        profile_free(profiles.items[i]);
    array_free(&profiles);
    string_list_free(&notes);
    choices_free(&choices);
    bundle_free(&bundle);
    stream_close(&stream);
    return ok;
}

static bool fuzz_text(bool (*run)(const char *text), const uint8_t *bytes, size_t size)
{
    char *text = memcpy(xcalloc(size + 1, 1), bytes, size);
    bool ok = run(text);

    free(text);
    return ok;
}

static bool is_named(const struct reader *reader, const char *target)
{
    const unsigned char *name = (const unsigned char *)reader->name;

    for (; *name && *target == (isalnum(*name) ? tolower(*name) : '-'); name++)
        target++;
    return !*name && !*target;
}

bool fuzz_one(const char *target, const uint8_t *bytes, size_t size)
{
    if (text_equal(target, "file"))
        return fuzz_file(bytes, size);
    if (text_equal(target, "profilers"))
        return fuzz_profilers(bytes, size);
    if (text_equal(target, "go-table"))
        return fuzz_go_table(bytes, size);
    if (text_equal(target, "bundle"))
        return fuzz_bundle(bytes, size);
    for (size_t i = 0; i < COUNT_OF(text_targets); i++)
        if (text_equal(text_targets[i].name, target))
            return fuzz_text(text_targets[i].run, bytes, size);
    for (size_t i = 0; reader_at(i); i++)
        if (is_named(reader_at(i), target))
            return fuzz_reader(reader_at(i), bytes, size);
    fprintf(stderr, "there is no fuzz target \"%s\"\n", target);
    abort();
}
